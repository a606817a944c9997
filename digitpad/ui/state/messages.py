"""The one channel for telling the user something."""

import traceback
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from digitpad.common.errors import OUT_OF_MEMORY, InputError


class Messages(QObject):
    """The window shows what its signals carry."""

    told = Signal(str)
    undoable = Signal(str)  # news of a change that Undo takes back
    failed = Signal(str)
    retrying = Signal()  # the user tries something new, so the last error is out of date

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._reported: set[InputError] = set()

    def report_new(self, errors: list[InputError], summary: Callable[[int], str]) -> None:
        """Sum up those errors that have not been reported yet, and give the first of them."""
        if new := [error for error in errors if error not in self._reported]:
            self._reported.update(new)
            self.failed.emit(f"{summary(len(new))} {new[0]}")

    def report(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self.failed.emit(str(error))
        elif isinstance(error, MemoryError):
            self.failed.emit(OUT_OF_MEMORY)
        else:
            traceback.print_exception(error)
            self.failed.emit(f"Something went wrong inside digitpad: {type(error).__name__}: {error}")
