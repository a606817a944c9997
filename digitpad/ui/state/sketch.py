"""The drawing on the canvas, and the pen that changes it."""

import random

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from digitpad.ink.drawing import Drawing, Point
from digitpad.model.examples import Examples
from digitpad.ui.state.undo import UndoStack

FRAME_MS = 6  # a mouse may report a thousand times a second; no screen shows that many answers
SETTLE_MS = 1000  # how long the pen must rest before a mark is called strange


class Sketch(QObject):
    """The current drawing. Each stroke, and each replacement of the whole, can be undone."""

    changed = Signal()
    pen_changed = Signal(bool)  # it went down, or came up
    settled = Signal()

    def __init__(self, undo: UndoStack) -> None:
        super().__init__(undo)
        self.drawing = Drawing()
        self.pen_at: Point | None = None  # while it is down
        self._undo = undo
        self._before = self._announced = self.drawing
        self._finished: Drawing | None = None  # the next stroke replaces this drawing
        self._erasing = False
        self._frame = QTimer(self, singleShot=True, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._frame.timeout.connect(self._announce_if_new)
        self._settling.timeout.connect(self.settled)

    @property
    def is_settled(self) -> bool:
        return self.pen_at is None and not self._settling.isActive()

    def press(self, point: Point, erasing: bool = False) -> None:
        self.release()  # in case the other button is down
        self._before, self.pen_at, self._erasing = self.drawing, point, erasing
        if erasing:
            self.drawing = self.drawing.erased(point, point)
        else:
            self.drawing = (Drawing() if self.drawing is self._finished else self.drawing).started(point)
        self.pen_changed.emit(True)
        self._announce_if_new()

    def move(self, point: Point) -> None:
        if self.pen_at is not None and point != self.pen_at:
            self.drawing = (
                self.drawing.erased(self.pen_at, point) if self._erasing else self.drawing.extended(point)
            )
            self.pen_at = point
            if not self._frame.isActive():
                self._announce_if_new()

    def release(self) -> None:
        if self.pen_at is not None:
            self._settling.start()
            # A dataset's image that is rubbed out is gone, label and all.
            self._record("stroke", self._before, Drawing() if self.drawing.blank else self.drawing)

    def put(self, drawing: Drawing, undoable: bool = True) -> None:
        self._settling.stop()
        if not undoable:
            self._show(drawing)
        elif not (drawing.blank and self.drawing.blank):
            self._record("clearing" if drawing.blank else "new image", self.drawing, drawing)

    def clear(self) -> None:
        self.put(Drawing())

    def put_example(self, examples: Examples, index: int | None = None) -> None:
        """By default, a random one."""
        index = random.randrange(len(examples)) if index is None else index
        self.put(Drawing(examples.images[index].copy(), examples.classes[examples.labels[index]]))

    def finish(self) -> None:
        """Leave the drawing on show, but start afresh with the next stroke."""
        self._finished = self.drawing

    def _record(self, text: str, before: Drawing, after: Drawing) -> None:
        self._undo.do(text, lambda: self._show(after), lambda: self._show(before))

    def _show(self, drawing: Drawing) -> None:
        was_down, self.pen_at = self.pen_at is not None, None
        self.drawing = self._announced = drawing
        if was_down:
            self.pen_changed.emit(False)
        self.changed.emit()

    def _announce_if_new(self) -> None:
        if self.drawing is not self._announced:
            self._announced = self.drawing
            self._frame.start()
            self.changed.emit()
