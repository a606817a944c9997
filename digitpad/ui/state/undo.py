"""One history of all that can be undone: strokes, teaching, examples, runs and a page's corrections."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtGui import QUndoCommand, QUndoStack

from digitpad.common.errors import InputError
from digitpad.ui.state.messages import Messages

MOST_CHANGES = 500

Act = Callable[[], object]


class _Change(QUndoCommand):
    """A change, as the two functions that make it and take it back."""

    def __init__(self, text: str, make: Act, take_back: Act, messages: Messages) -> None:
        super().__init__(text)
        self._make, self._take_back, self._messages = make, take_back, messages

    def redo(self) -> None:
        self._attempt(self._make)

    def undo(self) -> None:
        self._attempt(self._take_back)

    def _attempt(self, act: Act) -> None:
        try:
            act()
        except InputError as error:  # such as a full disk
            self.setObsolete(True)
            self._messages.report(error)


class UndoStack(QUndoStack):
    """Qt's stack, with changes given as functions."""

    def __init__(self, messages: Messages, parent: QObject | None = None) -> None:
        super().__init__(parent, undoLimit=MOST_CHANGES)
        self._messages = messages

    @property
    def last(self) -> object:
        """The change that Undo would take back, as `do` returned it."""
        return self.command(self.index() - 1)

    def do(self, text: str, make: Act, take_back: Act) -> object:
        self.push(change := _Change(text, make, take_back, self._messages))
        return change
