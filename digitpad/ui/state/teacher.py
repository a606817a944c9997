"""The digits that the user has taught, and the reader that has learned them."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from digitpad.basics import Array, Bytes, InputError, Progress
from digitpad.learn.reader import Reader
from digitpad.storage import bundled, user
from digitpad.storage.user import Example
from digitpad.ui.state.jobs import Jobs


class Change(NamedTuple):
    added: list[Example]
    removed: list[Example]


class Teacher(QObject):
    """The folder is the truth: every change is written first, and then the reader is refitted to it."""

    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.reader = bundled.reader()
        self.examples: list[Example] = []
        self.last_change: Change | None = None
        self._jobs = jobs
        self._known: dict[str, tuple[Example, Array] | InputError] = {}  # by name: files never change
        self._reported: set[InputError] = set()
        self.refit()

    def teach(self, image: Bytes, digit: int) -> None:
        self._apply(Change([Example.new(image, digit)], []))

    def forget(self, examples: list[Example]) -> None:
        self._apply(Change([], examples))

    def undo(self) -> None:
        if self.last_change:
            self._apply(Change(self.last_change.removed, self.last_change.added))
            self.last_change = None
            self.changed.emit()

    def refit(self) -> None:
        self._jobs.start("teaching", self._fit, self._take)

    def _apply(self, change: Change) -> None:
        try:
            for example in change.added:
                user.write_example(example)
            for example in change.removed:
                user.remove_example(example)
            self.last_change = change
        except InputError as error:
            self._jobs.report(error)
        self.refit()

    def _fit(self, progress: Progress) -> tuple[Reader, list[Example], list[InputError]]:
        shipped, names = bundled.reader(), user.taught_names()
        for name in set(names) - set(self._known):
            progress(0)
            try:
                example = user.read_example(name)
                self._known[name] = example, shipped.model.feature_map.rows(example.image[None])[0]
            except InputError as error:
                self._known[name] = error
        found = [self._known[name] for name in names]
        good = [item for item in found if not isinstance(item, InputError)]
        examples, labels = [example for example, _ in good], [example.digit for example, _ in good]
        reader = shipped.taught(np.array([row for _, row in good]), np.array(labels, np.uint8))
        return reader, examples, [item for item in found if isinstance(item, InputError)]

    def _take(self, result: tuple[Reader, list[Example], list[InputError]]) -> None:
        self.reader, self.examples, errors = result
        if new := [error for error in errors if error not in self._reported]:
            self._reported.update(new)
            self._jobs.failed.emit(f"Passed over {len(new)} of your taught digits; none is deleted. {new[0]}")
        self.changed.emit()
