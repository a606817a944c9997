"""A scrolling grid of digits. It paints only those in view, so that thousands cost no more than ten."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from digitpad.basics import SIDE, Bytes
from digitpad.ui.theme import current_theme
from digitpad.ui.widgets.kit import to_image, write


class Gallery(QAbstractScrollArea):
    chosen = Signal(int)

    def __init__(self, name: str, when_empty: str = "") -> None:
        super().__init__()
        self.images: Bytes = np.empty((0, SIDE, SIDE), np.uint8)
        self.current = -1
        self.when_empty = when_empty
        self._caption: Callable[[int], str] = str
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def set_images(self, images: Bytes, caption: Callable[[int], str]) -> None:
        self.images, self._caption, self.current = images, caption, -1
        self.resizeEvent(None)

    def cell(self, index: int) -> QRectF:
        columns, width, height = self._grid()
        row, column = divmod(index, columns)
        return QRectF(column * width, row * height - self.verticalScrollBar().value(), width, height)

    def choose(self, index: int) -> None:
        if 0 <= index < len(self.images):
            self.current, cell, bar = index, self.cell(index), self.verticalScrollBar()
            bar.setValue(
                int(bar.value() + min(0, cell.top()) + max(0, cell.bottom() - self.viewport().height()))
            )
            self.viewport().update()
            self.chosen.emit(index)

    def resizeEvent(self, _: object) -> None:
        columns, _, height = self._grid()
        bar = self.verticalScrollBar()
        bar.setRange(0, max(0, -(-len(self.images) // columns) * height - self.viewport().height()))
        bar.setSingleStep(height // 3)
        bar.setPageStep(self.viewport().height())
        self.viewport().update()

    def paintEvent(self, _: object) -> None:
        theme, (columns, _, height), line = current_theme(), self._grid(), self.fontMetrics().height()
        first = self.verticalScrollBar().value() // height * columns
        last = min(len(self.images), first + (self.viewport().height() // height + 2) * columns)
        with QPainter(self.viewport()) as painter:
            if not len(self.images):
                write(painter, QRectF(self.viewport().rect()), self.when_empty, theme.muted)
            for index in range(first, last):
                cell, side = self.cell(index), height - line - 8
                square = QRectF(int(cell.center().x() - side / 2), cell.top() + 4, side, side)
                painter.drawImage(square, to_image(self.images[index]))
                write(
                    painter,
                    QRectF(cell.left(), square.bottom(), cell.width(), line),
                    self._caption(index),
                    theme.muted,
                )
                if index == self.current:
                    painter.setPen(QPen(QColor(theme.accent), 3))
                    painter.drawRect(square.adjusted(-1, -1, 1, 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        columns, width, height = self._grid()
        row = int(event.position().y() + self.verticalScrollBar().value()) // height
        self.choose(row * columns + min(int(event.position().x() / width), columns - 1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        columns = self._grid()[0]
        moves: dict[int, int] = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_Up: -columns,
            Qt.Key.Key_Down: columns,
        }
        if event.key() in moves:
            self.choose(self.current + moves[event.key()] if self.current >= 0 else 0)
        else:
            super().keyPressEvent(event)

    def _grid(self) -> tuple[int, float, int]:
        """The number of columns, and a cell's width and height."""
        side = SIDE * max(2, self.viewport().width() // 400)
        columns = max(1, self.viewport().width() // (side + 10))
        return columns, self.viewport().width() / columns, side + self.fontMetrics().height() + 8
