"""The digits that the user has taught the reader."""

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QWidget

from digitpad.common.arrays import SIDE
from digitpad.common.wording import counted
from digitpad.storage import taught
from digitpad.ui.state.session import Session
from digitpad.ui.widgets.controls import button, label
from digitpad.ui.widgets.gallery import Gallery
from digitpad.ui.widgets.layout import STRETCH, column, row


class TaughtDialog(QDialog):
    """A gallery of them, newest first. Each removal can be undone, in a later launch too."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Taught digits")
        self._teacher = teacher = session.teacher
        self.summary, self.gallery = label(wrap=True), Gallery("Taught digits", several=True)
        self.remove = button("Remove", self._remove)
        self.remove_all = button("Remove all", lambda: teacher.remove(teacher.examples))
        self.undo = button("Undo", teacher.restore)
        buttons = row(self.remove, self.remove_all, self.undo, STRETCH, button("Close", self.close))
        self.setLayout(column(self.summary, (self.gallery, 1), buttons, spacing=10, margin=14))
        self.resize(QSize(31, 22) * self.fontMetrics().height())
        self.gallery.deleting.connect(self._remove)
        QShortcut(QKeySequence.StandardKey.Undo, self, teacher.restore)
        self.gallery.chosen.connect(lambda index: self.remove.setEnabled(index >= 0))
        teacher.changed.connect(self.refresh)
        self.refresh()

    def showEvent(self, _: object) -> None:
        self._teacher.refit()  # another window may have taught it more

    def refresh(self) -> None:
        examples = self._shown = self._teacher.examples[::-1]
        images = np.array([example.image for example in examples], np.uint8).reshape(-1, SIDE, SIDE)
        self.gallery.set_images(images, lambda index: str(examples[index].digit))
        self.summary.setText(
            f"You have taught the reader {counted(len(examples), 'drawing')}. The newest is first."
            if examples
            else "The reader is as it shipped. When it is wrong, press “Wrong? It is a…”."
        )
        removed = len(taught.last_removed())
        self.remove.setEnabled(False)
        self.remove_all.setEnabled(bool(examples))
        self.undo.setEnabled(bool(removed))
        self.undo.setText(f"Undo removal of {removed:,}" if removed else "Undo")

    def _remove(self) -> None:
        if self.gallery.selected:
            self._teacher.remove([self._shown[index] for index in self.gallery.selected])
