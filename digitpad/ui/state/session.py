"""All the state of one window, and the actions that touch several parts of it."""

from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from digitpad.basics import InputError
from digitpad.ink.drawing import Drawing
from digitpad.learn.data import Digits
from digitpad.learn.run import Run
from digitpad.storage import models, user
from digitpad.storage.lessons import Lesson, read_lesson
from digitpad.ui.state.controls import WATCH_SECONDS, Controls, Order
from digitpad.ui.state.data import Data
from digitpad.ui.state.jobs import Jobs
from digitpad.ui.state.pad import Pad
from digitpad.ui.state.runs import Entry, Runs
from digitpad.ui.state.teacher import Teacher
from digitpad.ui.state.turns import Turns

Value = TypeVar("Value")

_JPEG_SUFFIXES = (".jpg", ".jpeg", ".jpe", ".jfif")
PICTURE_SUFFIXES = (".png", *_JPEG_SUFFIXES, ".webp", ".bmp", ".gif", ".tif", ".tiff", ".heic", ".heif")


class Session(QObject):
    lesson_changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.data = Data(self.jobs)
        self.runs = Runs(self)
        self.teacher = Teacher(self.jobs)
        self.controls = Controls(self.runs, self.data, self.jobs)
        self.pad = Pad(self.runs, self.teacher, self.jobs)
        self.turns = Turns(self.pad)
        self.lesson: Lesson | None = None
        self.launch_problem = ""
        try:
            self._preferences = user.read_preferences()
        except InputError as error:
            self._preferences, self.launch_problem = {}, f"Using the default settings. {error}"
        self.controls.started.connect(self._compare_for_lesson)

    def preference(self, name: str, default: Value) -> Value:
        value = self._preferences.get(name)
        return value if isinstance(value, type(default)) else default

    def remember(self, **preferences: Any) -> None:
        self._preferences |= preferences
        try:
            user.update_preferences(**preferences)
        except InputError as error:
            self.jobs.report(error)

    def test_digits(self, entry: Entry) -> Digits | None:
        """The run's own test images, or else the open dataset's, if there are any."""
        return (self.data.test if entry.test is None else entry.test) or None

    def train(self) -> None:
        self.pad.set_reader_speaks(False)
        self.controls.train()

    def open(self, path: str) -> None:
        """Open whatever was dropped on the window."""
        suffix = Path(path).suffix.lower()
        if suffix in PICTURE_SUFFIXES:
            self.pad.open_picture(path)
        elif suffix == ".toml":
            self.open_lesson(path)
        elif models.is_model(path):
            self.open_model(path)
        else:
            self.data.open(path)

    def open_model(self, path: str) -> None:
        def add(run: Run) -> None:
            self.runs.select(self.runs.add(run, run.title or Path(path).stem))

        self.jobs.start(f"model {path}", lambda _: models.load(path), add)

    def save_model(self, entry: Entry, path: str) -> None:
        run = replace(entry.run, title=entry.title)
        self.jobs.write(path, lambda: models.save(run, path))

    def open_lesson(self, path: str) -> None:
        self.jobs.start("lesson", lambda _: read_lesson(path), self.start_lesson)

    def start_lesson(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.runs.set_visible(self.runs.entries, False)
        self.runs.compare(None)
        self.pad.set_normalise(lesson.normalise)
        self.pad.set_reader_speaks(False)
        if lesson.drawing:
            self.pad.put(Drawing.through(lesson.drawing))
        seconds = WATCH_SECONDS / len(lesson.runs)
        self.controls.train([Order(recipe, title, True, seconds) for title, recipe in lesson.runs])
        self.lesson_changed.emit()

    def end_lesson(self) -> None:
        self.lesson = None
        self.runs.compare(None)
        self.pad.set_normalise(True)
        self.lesson_changed.emit()

    def close(self) -> None:
        self.controls.close()
        self.jobs.close()

    def _compare_for_lesson(self, entry: Entry) -> None:
        if self.lesson and self.lesson.compare and entry.run.recipe is self.lesson.runs[0][1]:
            self.runs.compare(entry)
