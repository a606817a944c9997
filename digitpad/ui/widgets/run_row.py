"""One row of the list of runs: a tick box in its colour, its title and result, and its details below."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from digitpad.ui.charts.chart import LEFT, RIGHT, Surface, cut_top
from digitpad.ui.theme import current_theme

Index = QModelIndex | QPersistentModelIndex
PADDING = 5


class Facts(NamedTuple):
    colour: str
    result: str
    details: str


class RunRow(QStyledItemDelegate):
    """Paints the facts of a row, which it gets from a function."""

    def __init__(self, view: QListView, facts: Callable[[int], Facts]) -> None:
        super().__init__(view)
        self._view, self._facts = view, facts

    def sizeHint(self, _: QStyleOptionViewItem, index: Index) -> QSize:
        metrics = self._view.fontMetrics()
        room = self._view.viewport().width() - round(1.4 * metrics.height()) - PADDING
        details = metrics.boundingRect(
            0, 0, room, 0, Qt.TextFlag.TextWordWrap, self._facts(index.row()).details
        )
        return QSize(1, metrics.height() + details.height() + 2 * PADDING)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if not editor.property("modified"):  # a run that is training must not wipe out what is being typed
            super().setEditorData(editor, index)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        surface, facts = Surface(painter, theme := current_theme()), self._facts(index.row())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QColor(theme.accent if self._view.hasFocus() else theme.tint))
            painter.setBrush(QColor(theme.tint))
            painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)

        # The box lies where the style has its tick box, so that Qt's own clicks and keys work on it.
        ticked = Qt.CheckState(index.data(Qt.ItemDataRole.CheckStateRole)) == Qt.CheckState.Checked
        box = QRectF(
            PADDING, QRectF(option.rect).center().y() - 6 * theme.zoom, 12 * theme.zoom, 12 * theme.zoom
        )
        painter.setPen(QPen(QColor(facts.colour if ticked else theme.muted), 1.5))
        painter.setBrush(QColor(facts.colour if ticked else theme.card))
        painter.drawRoundedRect(box, 3, 3)
        surface.text(box, "✓" if ticked else "", theme.card)

        text = QRectF(option.rect).adjusted(round(1.4 * surface.line), PADDING, -PADDING, -PADDING)
        top = cut_top(text, surface.line)
        surface.text(
            top.adjusted(0, 0, -surface.width_of(facts.result) - PADDING, 0), index.data(), align=LEFT
        )
        surface.text(top, facts.result, align=RIGHT)
        surface.paragraph(text, facts.details, theme.muted, LEFT)
        painter.restore()
