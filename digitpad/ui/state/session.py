"""All the state of one window, and the actions that touch several parts of it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject

from digitpad.common.errors import InputError
from digitpad.ink.framing import FINE_PEN
from digitpad.model.classes import Classes
from digitpad.storage import models, preferences
from digitpad.storage.lessons import read_lesson
from digitpad.storage.sniffing import is_picture_name
from digitpad.training.run import Run
from digitpad.ui.state.answers import Answers
from digitpad.ui.state.controls import Controls, Order
from digitpad.ui.state.data import Data
from digitpad.ui.state.editor import Editor
from digitpad.ui.state.keeper import Keeper
from digitpad.ui.state.lesson import LessonPlayer
from digitpad.ui.state.messages import Messages
from digitpad.ui.state.page import OpenPage
from digitpad.ui.state.runs import Entry, Runs
from digitpad.ui.state.sketch import Sketch
from digitpad.ui.state.teacher import Teacher
from digitpad.ui.state.testing import Testing
from digitpad.ui.state.turns import Turns
from digitpad.ui.state.undo import UndoStack
from digitpad.ui.workers.jobs import Jobs


class Session(QObject):
    """It makes the state objects and connects them. It needs no window."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.messages = messages = Messages(self)
        self.jobs = jobs = Jobs(self)
        self.undo = undo = UndoStack(messages, self)
        self.data = data = Data(jobs)
        self.runs = runs = Runs(self)
        self.keeper = Keeper(runs, jobs, undo, messages)
        self.controls = Controls(runs, data, messages)
        self.testing = Testing(data, jobs)
        self.teacher = Teacher(jobs, undo, messages)
        self.sketch = Sketch(undo)
        self.answers = Answers(self.sketch, runs, self.teacher)
        self.editor = Editor(runs, self.keeper, data, jobs, undo, messages)
        self.page = OpenPage(self.sketch, self.answers, self.teacher, jobs, undo)
        self.lesson = LessonPlayer(runs, self.keeper, self.controls, data, self.sketch, self.answers, jobs)
        self.turns = Turns(self.sketch)

        jobs.failed.connect(messages.report)
        runs.unreadable.connect(messages.report)
        self.controls.worth_keeping.connect(self.keeper.keep)
        self.sketch.pen_changed.connect(self.controls.spare_a_core)
        self.lesson.picture_wanted.connect(self.page.open)
        data.opened.connect(self.editor.close)

        self.launch_problem = ""
        try:
            self.preferences = preferences.read()
        except InputError as error:
            self.preferences, self.launch_problem = (
                preferences.Preferences(),
                f"Using the default settings. {error}",
            )

    def remember(self, **changes: Any) -> None:
        self.preferences = replace(self.preferences, **changes)
        try:
            preferences.update(**changes)
        except InputError as error:
            self.messages.report(error)

    @property
    def teachable(self) -> Classes:
        """What the drawing can be taught as: the classes of the model that answers, if that can learn."""
        drawing, speaker = self.sketch.drawing, self.answers.speaker
        if drawing.blank:
            return ()
        if self.editor.folder and speaker is self.editor.entry:
            return self.editor.classes
        return self.answers.model.classes if speaker is None and drawing.label is None else ()

    def teach(self, label: str) -> None:
        if label not in self.teachable:
            return
        if self.editor.folder and self.answers.speaker is self.editor.entry:
            self.add_example(label)
        else:
            self.teacher.teach(self.answers.marks[self.answers.focus].framed(FINE_PEN), int(label))
            self.answers.set_normalise(True)  # that is how it has learned the drawing

    def add_example(self, label: str) -> None:
        if not self.sketch.drawing.blank:
            self.editor.add(self.sketch.drawing.framed(), label)
            self.sketch.finish()
            self.answers.set_normalise(True)

    def train_at_launch(self) -> None:
        self.controls.train([Order(self.controls.recipe, keep=False)])

    def train(self) -> None:
        self._turn_to_training()
        self.controls.train()

    def step(self) -> None:
        if not self.controls.busy:
            self._turn_to_training()
        self.controls.step()

    def remove_runs(self, entries: list[Entry]) -> None:
        if self.controls.active in entries:
            self.controls.stop()
        self.keeper.remove(entries)

    def open(self, path: str) -> None:
        """Open whatever was dropped on the window."""
        if is_picture_name(Path(path)):
            self.page.open(path)
        elif Path(path).suffix.lower() == ".toml":
            self.open_lesson(path)
        elif models.is_model(path):
            self.open_model(path)
        else:
            self.data.open(path)

    def open_model(self, path: str) -> None:
        def add(run: Run) -> None:
            self.runs.select(self.runs.add(run, run.title or Path(path).stem))

        self.jobs.start(Path(path), lambda _: models.load(path), add)

    def open_lesson(self, path: str) -> None:
        self.jobs.start(Path(path), lambda _: read_lesson(path), self.lesson.start)

    def save(self, path: str, write: Callable[[], object], then: Callable[[], object] = lambda: None) -> None:
        def done() -> None:
            self.messages.told.emit(f"Saved {path}")
            then()

        self.jobs.write(write, done)

    def close(self) -> None:
        self.editor.close()
        self.controls.close()
        self.jobs.close()
        self.undo.blockSignals(True)  # Qt's stack would announce its own destruction to widgets that are gone

    def _turn_to_training(self) -> None:
        self.lesson.end()  # its words would no longer be about what is on the screen
        self.editor.finish()
        self.answers.prefer_reader(False)
