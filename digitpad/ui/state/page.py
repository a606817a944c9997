"""The page that is open, and the user's corrections to it."""

from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from digitpad.common.arrays import Bytes
from digitpad.common.errors import InputError
from digitpad.common.progress import Progress
from digitpad.ink.drawing import Drawing
from digitpad.ink.framing import MNIST_FRAMING
from digitpad.model.model import Model
from digitpad.reader import correcting
from digitpad.reader.reader import Reader
from digitpad.reader.transcript import Box, Mark, Transcript
from digitpad.storage.files import blaming
from digitpad.ui.state.answers import Answers
from digitpad.ui.state.sketch import Sketch
from digitpad.ui.state.teacher import Teacher
from digitpad.ui.state.undo import UndoStack
from digitpad.ui.workers.jobs import Jobs


class Picture(NamedTuple):
    name: str
    pixels: Bytes  # turned so that the writing is upright


class OpenPage(QObject):
    """A picture of several digits, what was read in it, and the mark that is chosen.

    A picture of a single mark is not kept here: it goes straight onto the canvas.
    """

    opened = Signal()  # or closed
    changed = Signal()
    discarding = Signal(object)  # corrections would be lost; it carries the function that goes on regardless

    def __init__(
        self, sketch: Sketch, answers: Answers, teacher: Teacher, jobs: Jobs, undo: UndoStack
    ) -> None:
        super().__init__(jobs)
        self.picture: Picture | None = None
        self.transcript = self._saved = Transcript()
        self.chosen: int | None = None
        self._sketch, self._answers, self._teacher, self._jobs, self._undo = (
            sketch,
            answers,
            teacher,
            jobs,
            undo,
        )
        self._as_read = self.transcript
        # A picture must not land on what is being drawn.
        sketch.pen_changed.connect(lambda: jobs.cancel(self))

    @property
    def has_unsaved_corrections(self) -> bool:
        return self.transcript is not self._saved and self.transcript is not self._as_read

    @property
    def mark(self) -> Mark | None:
        return None if self.chosen is None else self.transcript.marks[self.chosen]

    @property
    def doubts(self) -> list[int]:
        return [index for index, mark in enumerate(self.transcript.marks) if mark.doubt]

    def open(self, source: Any) -> None:
        """`source` is a path, or a function that gives pixels."""
        read = partial(_read, source, self._teacher.reader, self._answers.model)
        self._jobs.start(self, read, self._take, "Reading the picture")

    def close(self) -> None:
        self._replace(None, Transcript())

    def mark_saved(self, transcript: Transcript) -> None:
        self._saved = transcript

    def choose(self, index: int | None) -> None:
        self.chosen = index
        if self.mark and self.mark.image is not None:
            self._answers.prefer_reader(True)
            self._sketch.put(Drawing(self.mark.image), undoable=self._sketch.drawing.touched)
        self.changed.emit()

    def choose_next(self, step: int, among: list[int] | None = None) -> None:
        """The next mark, or with a step of −1 the one before. It wraps round."""
        places = list(range(len(self.transcript.marks))) if among is None else among
        now = -1 if self.chosen is None else self.chosen
        if places:
            self.choose(
                min(places, key=lambda place: (step * (place - now) - 1) % (len(self.transcript.marks) + 1))
            )

    def correct(self, digit: int | None = None) -> None:
        """With no digit, confirm the one that was read. Then go on to the next doubt."""
        if self.chosen is not None and self.mark and self.mark.is_digit:
            digit = int(self.mark.text) if digit is None else digit
            self._change(
                correcting.corrected(self.transcript, self.chosen, digit, self._teacher.reader), self.chosen
            )
            self.choose_next(1, self.doubts)

    def remove(self) -> None:
        if self.chosen is not None:
            self._change(correcting.without(self.transcript, self.chosen), None)

    def add(self, box: Box) -> None:
        from digitpad.ink.picture import frame_picture

        if self.picture:
            x, y, width, height = box
            image = frame_picture(self.picture.pixels[y : y + height, x : x + width], MNIST_FRAMING)
            transcript, index = correcting.with_added(self.transcript, box, image, self._teacher.reader)
            self._change(transcript, index)
            self.choose(index)

    def _change(self, transcript: Transcript, chosen: int | None) -> None:
        show = partial(self._show, self.picture)
        self._undo.do(
            "correction", partial(show, transcript, chosen), partial(show, self.transcript, self.chosen)
        )

    def _show(self, picture: Picture | None, transcript: Transcript, chosen: int | None) -> None:
        if picture is self.picture:  # or this undoes a correction to a page that is gone
            self.transcript, self.chosen = transcript, chosen
            self.changed.emit()

    def _take(self, result: Bytes | tuple[Picture, Transcript]) -> None:
        if isinstance(result, tuple):
            self._replace(*result)
        else:
            self._sketch.put(Drawing(result))

    def _replace(self, picture: Picture | None, transcript: Transcript) -> None:
        def go_on() -> None:
            self.picture, self.chosen = picture, None
            self.transcript = self._saved = self._as_read = transcript
            self.opened.emit()
            if picture:
                self._sketch.clear()  # so that Undo can bring the drawing back
            self.choose_next(
                1, self.doubts or [i for i, mark in enumerate(transcript.marks) if mark.is_digit]
            )
            self.changed.emit()

        if self.has_unsaved_corrections:
            self.discarding.emit(go_on)
        else:
            go_on()


def _read(
    source: Any, reader: Reader, model: Model, progress: Progress
) -> Bytes | tuple[Picture, Transcript]:
    # These would slow the launch.
    from digitpad.ink.picture import NO_INK, frame_picture
    from digitpad.reader.page import read_page
    from digitpad.storage.pictures import read_picture

    pixels = read_picture(source() if callable(source) else source).pixels
    with nullcontext() if callable(source) else blaming(source):
        if not model.reads_digits:
            return frame_picture(pixels, model.framing)
        transcript = read_page(pixels, reader, progress=progress)
        if not transcript.marks:
            raise InputError(NO_INK)
        if len(transcript.marks) == 1:
            image = transcript.marks[0].image
            return frame_picture(pixels, MNIST_FRAMING) if image is None else image
    name = "The pasted picture" if callable(source) else Path(source).name
    return Picture(name, np.ascontiguousarray(np.rot90(pixels, transcript.turns))), transcript
