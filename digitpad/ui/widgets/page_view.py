"""A picture of a page, with a box on each mark."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPen, QTransform, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad.reader.transcript import Mark
from digitpad.ui.charts.chart import Surface
from digitpad.ui.theme import current_theme

# They lie on paper, so they are the same in every theme.
SURE, DOUBTED, CHECKED, UNREAD = "#2563d6", "#e0560b", "#13915c", "#7b8494"
SMALLEST_DRAG = 8  # pixels on the screen
SMALLEST_LABELLED = 9  # a box that is lower than this on the screen gets no label
MOST_ZOOM = 16

Key = Qt.Key
DIGIT_KEYS = range(Key.Key_0, Key.Key_9 + 1)
KEYS = (
    *(Key.Key_Tab, Key.Key_Backtab, Key.Key_Left, Key.Key_Right),
    *(Key.Key_Return, Key.Key_Enter, Key.Key_Delete, Key.Key_Backspace),
    *DIGIT_KEYS,
)


class PageView(QWidget):
    """It says what the user clicks, drags and types. The wheel zooms."""

    clicked = Signal(int)
    dragged = Signal(object)  # a box on the page
    typed = Signal(int)  # one of KEYS

    def __init__(self) -> None:
        super().__init__()
        self.marks: tuple[Mark, ...] = ()
        self._image, self._fitted = QImage(), QImage()
        self._chosen: int | None = None
        self._zoom, self._centre = 1.0, QPointF()
        self._drag: tuple[QPointF, QPointF] | None = None
        self.setAccessibleName("Page")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(200, 150)

    def set_image(self, image: QImage) -> None:
        self._image, self._fitted, self._zoom, self._centre = (
            image,
            QImage(),
            1.0,
            QRectF(image.rect()).center(),
        )
        self.update()

    def set_marks(self, marks: tuple[Mark, ...], chosen: int | None) -> None:
        self.marks, self._chosen = marks, chosen
        if chosen is not None and not QRectF(self.rect()).contains(self.box(chosen)) and self._zoom > 1:
            self._centre = QRectF(*marks[chosen].box).center()
        self.update()

    def box(self, index: int) -> QRectF:
        """Where a mark is on the screen."""
        return self._to_screen().mapRect(QRectF(*self.marks[index].box)).adjusted(-2, -2, 2, 2)

    def paintEvent(self, _: object) -> None:
        with QPainter(self) as painter:
            surface, to_screen = Surface(painter, current_theme()), self._to_screen()
            area = to_screen.mapRect(QRectF(self._image.rect()))
            # Qt's painter would drop thin strokes when it shrinks a large photo, so a smooth copy is kept.
            size = (area.size() * self.devicePixelRatioF()).toSize().boundedTo(self._image.size())
            if self._fitted.size() != size and not self._image.isNull():
                self._fitted = self._image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(area, self._fitted)
            line = surface.line
            for index, mark in enumerate(self.marks):
                box = to_screen.mapRect(QRectF(*mark.box)).adjusted(-2, -2, 2, 2)
                colour = (
                    DOUBTED if mark.doubt else CHECKED if mark.checked else SURE if mark.is_digit else UNREAD
                )
                painter.setPen(QPen(QColor(colour), 4 if index == self._chosen else 2 if mark.doubt else 1))
                painter.drawRect(box)
                if mark.is_digit and box.height() > SMALLEST_LABELLED + 4:
                    surface.fit_text(min(line, 0.55 * box.height()))
                    tag = QRectF(
                        box.topLeft() - QPointF(0, surface.line), QSizeF(0.8 * surface.line, surface.line)
                    )
                    surface.fill(tag, colour)
                    surface.text(tag, mark.text, "#ffffff")
            if self._drag:
                surface.outline(QRectF(*self._drag).normalized(), CHECKED)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag = event.position(), event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            self._drag = self._drag[0], event.position()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._drag:
            return
        dragged, self._drag = QRectF(self._drag[0], event.position()).normalized(), None
        self.update()
        if max(dragged.width(), dragged.height()) >= SMALLEST_DRAG:
            box = self._to_screen().inverted()[0].mapRect(dragged).toRect().intersected(self._image.rect())
            if not box.isEmpty():
                self.dragged.emit((box.x(), box.y(), box.width(), box.height()))
        elif under := [
            index for index in range(len(self.marks)) if self.box(index).contains(event.position())
        ]:
            self.clicked.emit(
                min(under, key=lambda index: abs(self.box(index).center().x() - event.position().x()))
            )

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The place under the pointer stays where it is."""
        under = self._to_screen().inverted()[0].map(event.position())
        zoom = min(max(self._zoom * 1.2 ** (event.angleDelta().y() / 120), 1), MOST_ZOOM)
        self._centre = (
            under + (self._centre - under) * self._zoom / zoom
            if zoom > 1
            else QRectF(self._image.rect()).center()
        )
        self._zoom = zoom
        self.update()

    def event(self, event: QEvent) -> bool:
        """These keys are the page's own, though elsewhere Tab moves the focus and Del clears the canvas."""
        if (
            isinstance(event, QKeyEvent)
            and event.key() in KEYS
            and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        ):
            if event.type() == QEvent.Type.KeyPress:
                self.typed.emit(event.key())
            event.accept()
            return True
        return super().event(event)

    def _to_screen(self) -> QTransform:
        scale = self._zoom * min(
            self.width() / max(self._image.width(), 1), self.height() / max(self._image.height(), 1)
        )
        middle = QRectF(self.rect()).center() - self._centre * scale
        return QTransform(scale, 0, 0, scale, middle.x(), middle.y())
