"""The 28×28 canvas, and the small picture of what a model sees."""

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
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
            self.pixels, self._image = pixels, QImage() if pixels is None else to_image(pixels)
            self.update()

    def paintEvent(self, _: object) -> None:
        with QPainter(self) as painter:
            self.paint(painter, self.square)

    def paint(self, painter: QPainter, square: QRectF) -> None:
        if self.pixels is None:
            painter.fillRect(square, self.palette().alternateBase())
        else:
            painter.drawImage(square, self._image)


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
        left, top, right, bottom = square.left(), square.top(), square.right(), square.bottom()
        cell = square.width() / SIDE
        painter.setPen(QPen(Qt.GlobalColor.gray, 0))
        painter.setOpacity(0.16)
        painter.drawLines([QLineF(left + cell * n, top, left + cell * n, bottom - 1) for n in range(1, SIDE)])
        painter.drawLines([QLineF(left, top + cell * n, right - 1, top + cell * n) for n in range(1, SIDE)])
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
