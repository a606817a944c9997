"""A menu of classes."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from digitpad.model.classes import Classes
from digitpad.ui.widgets.controls import literal


class ClassMenu(QMenu):
    """Typing a class's first letter chooses it, if no other starts so. macOS ignores & mnemonics."""

    chosen = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._classes: Classes = ()

    def set_classes(self, classes: Classes) -> None:
        if classes and classes != self._classes:
            self._classes = classes
            self.clear()
            for name in classes:
                self.addAction(literal(name), partial(self.chosen.emit, name))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        typed = event.text()
        matches = [name for name in self._classes if typed and name.lower().startswith(typed.lower())]
        if typed in self._classes or len(matches) == 1:
            self.close()
            self.chosen.emit(typed if typed in self._classes else matches[0])
        else:
            super().keyPressEvent(event)
