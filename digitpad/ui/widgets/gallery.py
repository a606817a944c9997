"""A scrolling grid of images with captions."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractListModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from digitpad.common.arrays import SIDE, Bytes
from digitpad.ui.charts.chart import Surface, cut_bottom, square_in
from digitpad.ui.theme import current_theme

Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()


class _Images(QAbstractListModel):
    """A caption is made only when its image is in view."""

    images: Bytes = np.empty((0, SIDE, SIDE), np.uint8)
    caption: Callable[[int], str] = str

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.images)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        return self.caption(index.row()) if role == Qt.ItemDataRole.DisplayRole else None


class _Tile(QStyledItemDelegate):
    """Paints one image over its caption."""

    def __init__(self, view: QListView, images: _Images) -> None:
        super().__init__(view)
        self._view, self._images = view, images
        self.caption_lines = 1

    def sizeHint(self, *_: object) -> QSize:
        line = self._view.fontMetrics().height()
        side = SIDE * round(3.3 * line / SIDE)
        return QSize(side + (8 if self.caption_lines == 1 else line), side + self.caption_lines * line + 6)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        surface, box = Surface(painter, current_theme()), QRectF(option.rect)
        for text in reversed(index.data().split("\n", self.caption_lines - 1)):
            surface.text(cut_bottom(box, surface.line), text, surface.theme.muted)
        square = square_in(box.adjusted(0, 4, 0, -2))
        surface.image(square, self._images.images[index.row()])
        if option.state & QStyle.StateFlag.State_Selected:
            surface.outline(square.adjusted(-1, -1, 1, 1), surface.theme.accent)


class Gallery(QListView):
    """Qt paints only the images in view, so thousands cost little more than ten."""

    chosen = Signal(int)
    deleting = Signal()

    def __init__(self, name: str, several: bool = False) -> None:
        super().__init__(uniformItemSizes=True, isWrapping=True, flow=QListView.Flow.LeftToRight)
        self._images = _Images(self)
        self._tile = _Tile(self, self._images)
        self.setModel(self._images)
        self.setItemDelegate(self._tile)
        self.setAccessibleName(name)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        if several:
            self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.selectionModel().selectionChanged.connect(self._announce)

    @property
    def images(self) -> Bytes:
        return self._images.images

    @property
    def selected(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())

    def set_images(self, images: Bytes, caption: Callable[[int], str], caption_lines: int = 1) -> None:
        scrolled = self.verticalScrollBar().value()
        self._images.beginResetModel()
        self._images.images, self._images.caption, self._tile.caption_lines = images, caption, caption_lines
        self._images.endResetModel()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def minimumSizeHint(self) -> QSize:
        return self._tile.sizeHint() + QSize(20, 0)

    def event(self, event: QEvent) -> bool:
        """Where several can be selected, Del is the gallery's own, though elsewhere it clears the canvas."""
        is_delete = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
        if not is_delete or self.selectionMode() != QListView.SelectionMode.ExtendedSelection:
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            self.deleting.emit()
        event.accept()
        return True

    def _announce(self) -> None:
        self.chosen.emit(self.selected[-1] if self.selected else -1)
