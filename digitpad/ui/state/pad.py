"""The drawing, its history, and the two models' answers to it."""

import random
from collections import deque
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from digitpad.basics import Bytes, Progress
from digitpad.ink.drawing import Drawing, Point
from digitpad.learn.answer import Answer
from digitpad.learn.data import Digits
from digitpad.ui.state.jobs import Jobs
from digitpad.ui.state.runs import Runs
from digitpad.ui.state.teacher import Teacher

FRAME_MS = 6  # a mouse may report a thousand times a second; no screen shows that many answers
SETTLE_MS = 1000  # how long the pen must rest before a mark is called no digit


class Pad(QObject):
    changed = Signal()

    def __init__(self, runs: Runs, teacher: Teacher, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.drawing = Drawing()
        self.pen_at: Point | None = None  # while it is down
        self.normalise = True
        self.reader_speaks = True  # rather than the selected run
        self.reader_answer: Answer | None = None
        self.run_answer: Answer | None = None
        self.taught_as: int | None = None  # if teaching this drawing was the last thing done
        self._runs, self._teacher, self._jobs = runs, teacher, jobs
        self._past: deque[Drawing] = deque(maxlen=200)
        self._future: list[Drawing] = []
        self._rival: int | None = None
        self._erasing = False
        self._lesson_given = teacher.last_change
        self._answered = self.drawing
        self._frame = QTimer(self, singleShot=True, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._settling = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._frame.timeout.connect(self._answer_if_stale)
        self._settling.timeout.connect(self.changed)
        runs.changed.connect(self._follow_run)
        runs.chosen.connect(lambda: self.set_reader_speaks(False))
        teacher.changed.connect(self._answer)

    @property
    def answer(self) -> Answer | None:
        return self.reader_answer if self.reader_speaks or not self._runs.model else self.run_answer

    @property
    def rival(self) -> int:
        """The digit that the answer is explained against: the user's choice, or the runner-up."""
        assert self.answer
        if self._rival is None or self._rival == self.answer.digit:
            return self.answer.ranking[1]
        return self._rival

    @property
    def settled(self) -> bool:
        return self.pen_at is None and not self._settling.isActive()

    @property
    def can_undo(self) -> bool:
        return bool(self._past) or self.taught_as is not None

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    @property
    def can_teach(self) -> bool:
        return self.drawing.label is None and not self.drawing.blank

    def press(self, point: Point, erasing: bool = False) -> None:
        self._jobs.cancel("picture")  # it must not land on top of what the user does next
        self._remember()
        self.pen_at, self._erasing = point, erasing
        self.move(point)

    def move(self, point: Point) -> None:
        if self.pen_at is not None:
            self.drawing = (self.drawing.erased if self._erasing else self.drawing.inked)(self.pen_at, point)
            self.pen_at = point
            if not self._frame.isActive():
                self._answer_if_stale()

    def release(self) -> None:
        self.pen_at = None
        if self.drawing.blank:
            self.drawing = Drawing()  # a dataset's digit that is rubbed out is gone, label and all
        self._settling.start()
        self._answer()

    def put(self, drawing: Drawing) -> None:
        if not (drawing.blank and self.drawing.blank):
            self._remember()
        self._rival = None
        self._show(drawing)

    def clear(self) -> None:
        self.put(Drawing())

    def put_digit(self, digits: Digits, index: int | None = None) -> None:
        """By default, a random one."""
        index = random.randrange(len(digits)) if index is None else index
        self.put(Drawing(digits.images[index].copy(), int(digits.labels[index])))

    def open_picture(self, picture: Any) -> None:
        def read(_: Progress) -> Bytes:
            from digitpad.storage.pictures import read_picture  # Pillow would slow the launch

            return read_picture(picture() if callable(picture) else picture)

        self._jobs.start("picture", read, lambda image: self.put(Drawing(image)), "Reading the picture")

    def undo(self) -> None:
        if self.taught_as is not None:
            self.taught_as = None
            self._teacher.undo()
        elif self._past:
            self._future.append(self.drawing)
            self._show(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self.drawing)
            self._show(self._future.pop())

    def teach(self, digit: int) -> None:
        if self.can_teach:
            before = self._teacher.last_change
            self._teacher.teach(self.drawing.framed, digit)
            self._lesson_given = self._teacher.last_change
            self.taught_as = digit if self._lesson_given is not before else None
            self.reader_speaks = True
            self.set_normalise(True)  # that is how it has learned the drawing

    def set_reader_speaks(self, reader_speaks: bool) -> None:
        self.reader_speaks = reader_speaks
        self.changed.emit()

    def set_normalise(self, normalise: bool) -> None:
        self.normalise = normalise
        self._answer()

    def set_rival(self, digit: int) -> None:
        self._rival = digit
        self.changed.emit()

    def _remember(self) -> None:
        self._past.append(self.drawing)
        self._future.clear()
        self.taught_as = None

    def _show(self, drawing: Drawing) -> None:
        self._jobs.cancel("picture")
        self.drawing, self.pen_at, self.taught_as = drawing, None, None
        self._settling.stop()
        self._answer()

    def _answer_if_stale(self) -> None:
        if self.drawing is not self._answered:
            self._frame.start()
            self._answer()

    def _answer(self) -> None:
        drawing = self._answered = self.drawing
        if self.taught_as is not None and self._teacher.last_change is not self._lesson_given:
            self.taught_as = None
        self.reader_answer = None
        if not drawing.blank:
            reader, image = self._teacher.reader, drawing.framed if self.normalise else drawing.cells
            known_digit = drawing.label is not None and not drawing.touched
            self.reader_answer = Answer(reader.model, image) if known_digit else reader.answer(image)
        self._ask_run()

    def _follow_run(self) -> None:
        if self.reader_answer and self._runs.model is not (self.run_answer and self.run_answer.model):
            self._ask_run()

    def _ask_run(self) -> None:
        answer, model = self.reader_answer, self._runs.model
        self.run_answer = answer.by(model, answer.strange) if answer and model else None
        self.changed.emit()
