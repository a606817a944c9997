"""The digits that the user has taught, and the reader that has learned them."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from digitpad.common.arrays import Array, Bytes
from digitpad.common.errors import InputError
from digitpad.common.progress import Progress
from digitpad.reader.reader import Reader
from digitpad.storage import bundled, taught, user_files
from digitpad.storage.taught import TaughtDigit
from digitpad.ui.state.messages import Messages
from digitpad.ui.state.undo import UndoStack
from digitpad.ui.workers.jobs import Jobs


class Teacher(QObject):
    """Every change is first made in the folder of taught digits, and then the reader is fitted to that."""

    changed = Signal()

    def __init__(self, jobs: Jobs, undo: UndoStack, messages: Messages) -> None:
        super().__init__(jobs)
        self.reader = bundled.reader()
        self.examples: list[TaughtDigit] = []
        self._jobs, self._undo, self._messages = jobs, undo, messages
        self._known: dict[str, tuple[TaughtDigit, Array] | InputError] = {}  # by name: files never change
        self._teaching: object = None  # the latest change that taught a digit
        self.refit()

    @property
    def has_just_taught(self) -> bool:
        return self._teaching is not None and self._undo.last is self._teaching

    def teach(self, image: Bytes, digit: int) -> None:
        example = TaughtDigit(user_files.new_name(".json"), image, digit)
        write, delete = partial(taught.write, example), partial(taught.delete, example.name)
        self._teaching = self._undo.do(
            "teaching", partial(self._change, write), partial(self._change, delete)
        )

    def remove(self, examples: list[TaughtDigit]) -> None:
        removal = user_files.new_name("")
        remove = partial(taught.remove, [example.name for example in examples], removal)
        restore = partial(taught.restore, removal)
        self._undo.do(
            "removal of taught digits", partial(self._change, remove), partial(self._change, restore)
        )

    def restore(self) -> None:
        self._change(taught.restore)

    def refit(self) -> None:
        self._jobs.start(self, self._fit, self._take)

    def _change(self, change: Callable[[], None]) -> None:
        try:
            change()
        finally:
            self.refit()

    def _fit(self, progress: Progress) -> tuple[Reader, list[TaughtDigit], list[InputError]]:
        shipped, names = bundled.reader(), taught.names()
        for name in set(names) - set(self._known):
            progress(0)
            try:
                example = taught.read(name)
                self._known[name] = example, shipped.model.feature_map.rows(example.image[None])[0]
            except InputError as error:
                self._known[name] = error
        found = [self._known[name] for name in names]
        good = [item for item in found if not isinstance(item, InputError)]
        examples, labels = [example for example, _ in good], [example.digit for example, _ in good]
        reader = shipped.taught(np.array([row for _, row in good]), np.array(labels, np.uint8))
        return reader, examples, [item for item in found if isinstance(item, InputError)]

    def _take(self, result: tuple[Reader, list[TaughtDigit], list[InputError]]) -> None:
        self.reader, self.examples, errors = result
        self._messages.report_new(
            errors, lambda count: f"Passed over {count} of your taught digits; none is deleted."
        )
        self.changed.emit()
