"""The one channel for telling the user something."""

import traceback

from PySide6.QtCore import QObject, Signal

from digitpad.common.errors import OUT_OF_MEMORY, InputError


class Messages(QObject):
    """It holds nothing: the window shows what its signals carry."""

    told = Signal(str)
    undoable = Signal(str)  # news of a change that Undo takes back
    failed = Signal(str)
    retrying = Signal()  # the user tries something new, so the last error is out of date

    def report(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self.failed.emit(str(error))
        elif isinstance(error, MemoryError):
            self.failed.emit(OUT_OF_MEMORY)
        else:
            traceback.print_exception(error)
            self.failed.emit(f"Something went wrong inside digitpad: {type(error).__name__}: {error}")
