"""The 28×28 canvas, and the small picture of what a model sees."""

from functools import lru_cache

import cv2
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen, QPointingDevice, QTabletEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad.common.arrays import SIDE, Bytes
from digitpad.ink.drawing import Point
from digitpad.ui.charts.chart import CENTRE, square_in, to_image

HINT_COLOUR, HIGHLIGHT_COLOUR = "#9aa3b2", "#6ea4ff"  # the canvas is black in every theme


class Picture(QWidget):
    """An image, square and with sharp pixels."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.pixels: Bytes | None = None
        self._image = QImage()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    @property
    def square(self) -> QRectF:
        return square_in(QRectF(self.rect()))

    def sizeHint(self) -> QSize:
        side = SIDE * round(5.4 * self.fontMetrics().height() / SIDE)
        return QSize(side, side)

    def set_pixels(self, pixels: Bytes | None) -> None:
        if pixels is not self.pixels:
            self.update(self._changed_area(self.pixels, pixels))
            self.pixels, self._image = pixels, QImage() if pixels is None else to_image(pixels)

    def paintEvent(self, _: object) -> None:
        with QPainter(self) as painter:
            self.paint(painter, self.square)

    def paint(self, painter: QPainter, square: QRectF) -> None:
        if self.pixels is None:
            painter.fillRect(square, self.palette().alternateBase())
        else:
            painter.drawImage(square, self._image)

    def _changed_area(self, before: Bytes | None, after: Bytes | None) -> QRect:
        """A move of the pen changes only a few cells. A blank image may have a hint written across it."""
        if before is None or after is None or not (before.any() and after.any()):
            return self.rect()
        square = self.square
        left, top, width, height = (
            cells * square.width() / SIDE for cells in cv2.boundingRect(before ^ after)
        )
        return QRectF(square.left() + left - 1, square.top() + top - 1, width + 2, height + 2).toAlignedRect()


class Canvas(Picture):
    """Qt turns a pen and a finger into mouse events, so that the mouse's handlers serve all three."""

    pressed = Signal(object, bool)  # where, in cells, and whether to erase
    moved = Signal(object)
    released = Signal()

    def __init__(self) -> None:
        super().__init__("Canvas")
        self.erasing = False
        self._hint, self._underline = "", (0.0, 0.0)
        self._pen_is_turned_over = False
        self._button = Qt.MouseButton.NoButton
        self.setObjectName("canvas")
        self.setAccessibleDescription("Draw here. The right button erases.")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # so that keys no longer go to a settings field
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(5 * SIDE, 5 * SIDE)

    def set_guides(self, hint: str, underline: tuple[float, float]) -> None:
        """What to say while it is blank, and which stretch of it, in cells, the bars are about."""
        if (hint, underline) != (self._hint, self._underline):
            self._hint, self._underline = hint, underline
            self.update()

    def paint(self, painter: QPainter, square: QRectF) -> None:
        super().paint(painter, square)
        left, bottom, cell = square.left(), square.bottom(), square.width() / SIDE
        painter.setPen(QPen(Qt.GlobalColor.gray, 0))
        painter.setOpacity(0.16)
        painter.drawLines(_grid_lines(left, square.top(), square.width()))
        painter.setOpacity(1)
        if self.pixels is not None and not self.pixels.any():
            painter.setPen(HINT_COLOUR)
            painter.drawText(square, CENTRE, self._hint)
        start, end = self._underline
        painter.fillRect(
            QRectF(left + start * cell, bottom - 4, (end - start) * cell, 4), QColor(HIGHLIGHT_COLOUR)
        )

    def tabletEvent(self, event: QTabletEvent) -> None:
        is_eraser = event.pointerType() == QPointingDevice.PointerType.Eraser
        self._pen_is_turned_over = is_eraser and event.type() != QTabletEvent.Type.TabletRelease
        event.ignore()  # so that it comes again as a mouse event

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton):
            self._button = event.button()
            erasing = self.erasing or self._pen_is_turned_over or self._button == Qt.MouseButton.RightButton
            self.pressed.emit(self._in_cells(event.position()), erasing)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.moved.emit(self._in_cells(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == self._button:
            self.moved.emit(self._in_cells(event.position()))
            self.released.emit()

    def _in_cells(self, position: QPointF) -> Point:
        square = self.square
        cells = (position - square.topLeft()) * SIDE / square.width()
        return cells.x(), cells.y()


@lru_cache(1)
def _grid_lines(left: float, top: float, side: float) -> list[QLineF]:
    offsets = [side * cell / SIDE for cell in range(1, SIDE)]
    upright = [QLineF(left + offset, top, left + offset, top + side - 1) for offset in offsets]
    return upright + [QLineF(left, top + offset, left + side - 1, top + offset) for offset in offsets]
