"""What the two models make of the drawing, and which of them answers."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from digitpad.common.arrays import Bytes
from digitpad.ink.drawing import Drawing
from digitpad.model.answer import Answer
from digitpad.model.model import Model
from digitpad.reader.strokes import split_number
from digitpad.ui.state.runs import Entry, Runs
from digitpad.ui.state.sketch import Sketch
from digitpad.ui.state.teacher import Teacher


class Answers(QObject):
    """An answer for each mark on the canvas from the reader, and another from the selected run.

    Each model is asked only when its answers are wanted, so a moving pen waits for just one of them.
    """

    changed = Signal()

    def __init__(self, sketch: Sketch, runs: Runs, teacher: Teacher) -> None:
        super().__init__(sketch)
        self.normalise = True
        self.marks: list[Drawing] = []  # the digits of a number, from left to right; or the whole drawing
        self._by_reader: list[Answer] = []
        self._by_run: list[Answer] = []
        self._sketch, self._runs, self._teacher = sketch, runs, teacher
        self._prefers_reader = True
        self._followed: Model | None = None  # the run's model when `changed` was last sent for it
        self._picked: int | None = None
        self._rival: int | None = None
        sketch.changed.connect(self._read_new_drawing)
        sketch.settled.connect(self.changed)
        teacher.changed.connect(self._read)
        runs.changed.connect(self._follow_run)
        runs.chosen.connect(lambda: self.prefer_reader(False))

    @property
    def run_model(self) -> Model | None:
        """The shipped reader is listed as a run too, but only its earlier moments are another model."""
        return None if self._runs.model is self._runs.reader.run.model else self._runs.model

    @property
    def speaker(self) -> Entry | None:
        """The run that answers, or None if the reader does. This is the one place that decides."""
        return self._runs.selected if self.run_model and not self._prefers_reader else None

    @property
    def model(self) -> Model:
        return (self.speaker and self.run_model) or self._teacher.reader.model

    @property
    def by_reader(self) -> list[Answer]:
        if not self._by_reader:
            self._by_reader = [self._ask(self._teacher.reader.model, mark) for mark in self.marks]
        return self._by_reader

    @property
    def by_run(self) -> list[Answer]:
        if not (model := self.run_model):
            return []
        if not self._by_run or self._by_run[0].model is not model:
            self._by_run = self._ask_run(model)
        return self._by_run

    @property
    def spoken(self) -> list[Answer]:
        return self.by_run if self.speaker else self.by_reader

    @property
    def focus(self) -> int:
        """Which mark the bars and Why are about: the one that the user picked, or else the newest."""
        if len(self.spoken) < 2:
            return 0
        if self._picked is not None and self._picked < len(self.marks):
            return self._picked
        newest = self._sketch.drawing.strokes[-1]
        return next(
            (i for i, mark in enumerate(self.marks) if any(each is newest for each in mark.strokes)), 0
        )

    @property
    def answer(self) -> Answer | None:
        return self.spoken[self.focus] if self.spoken else None

    @property
    def rival(self) -> int:
        """The class that the answer is explained against: the user's choice, or the runner-up."""
        assert self.answer
        return self._rival if self._rival in self.answer.ranking[1:] else self.answer.ranking[1]

    def text(self, answers: list[Answer]) -> str:
        """A mark that is still being drawn is not doubted."""
        doubt = self._sketch.pen_at is None and any(answer.doubt for answer in answers)
        return "".join(answer.label for answer in answers) + ("?" if doubt else "")

    def prefer_reader(self, prefer: bool) -> None:
        self._prefers_reader = prefer
        self.changed.emit()

    def set_normalise(self, normalise: bool) -> None:
        self.normalise = normalise
        self._read()

    def pick(self, mark: int) -> None:
        self._picked = mark
        self.changed.emit()

    def set_rival(self, index: int) -> None:
        self._rival = index
        self.changed.emit()

    def _read_new_drawing(self) -> None:
        self._picked = None
        if self._sketch.drawing.blank or not self._sketch.drawing.touched:
            self._rival = None
        self._read()

    def _read(self) -> None:
        drawing = self._sketch.drawing
        self.marks = [] if drawing.blank else [drawing]
        if self.normalise and drawing.is_freehand and len(drawing.strokes) > 1:
            groups = split_number(
                drawing.strokes, self._teacher.reader, writing=self._sketch.pen_at is not None
            )
            self.marks = [replace(drawing, strokes=group, base=None) for group in groups]
        self._by_reader, self._by_run = [], []
        self.changed.emit()

    def _follow_run(self) -> None:
        if self.run_model is not self._followed:
            self._followed = self.run_model
            self.changed.emit()

    def _ask_run(self, model: Model) -> list[Answer]:
        if self._by_run and _see_alike(model, self._by_run[0].model):
            return [answer.by(model) for answer in self._by_run]  # most of the work is done
        if not model.reads_digits:
            return [self._ask(model, self._sketch.drawing)] if self.marks else []
        answers = [Answer.of(model, self._image(model, mark)) for mark in self.marks]
        if self._sketch.pen_at is not None:
            return answers  # nothing is doubted yet
        # The reader says what is novel.
        return [replace(own, novel=other.novel) for own, other in zip(answers, self.by_reader, strict=True)]

    def _ask(self, model: Model, mark: Drawing) -> Answer:
        image = self._image(model, mark)
        if mark.label in model.classes and not mark.touched:
            return Answer.of(model, image)  # it is known to be one of the classes
        return self._teacher.reader.answer(image, model)

    def _image(self, model: Model, mark: Drawing) -> Bytes:
        return mark.framed(model.framing) if self.normalise else mark.cells


def _see_alike(one: Model, other: Model) -> bool:
    """Whether two models get the same images of a drawing, and doubt them for the same reasons."""
    return one.framing == other.framing and one.novelty is other.novelty
