"""Two small windows: the open dataset, and the taught digits. Neither blocks the main one."""

import numpy as np
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QGridLayout, QPlainTextEdit, QPushButton, QWidget

from digitpad.basics import DIGITS, SIDE, counted
from digitpad.ui.actions import Actions
from digitpad.ui.state.session import Session
from digitpad.ui.widgets.canvas import Picture
from digitpad.ui.widgets.gallery import Gallery
from digitpad.ui.widgets.kit import CENTRE, RIGHT, STRETCH, column, label, row

SAMPLES = 6


def _button(text: str, slot: object) -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    button.clicked.connect(slot)
    return button


class DataDialog(QDialog):
    """Counts and samples of each digit, so that a misread file is plain at once."""

    def __init__(self, parent: QWidget, session: Session, actions: Actions) -> None:
        super().__init__(parent)
        self.setWindowTitle("Dataset")
        self._data = session.data
        self.summary, self.notes = label(role="heading", wrap=True), QPlainTextEdit(readOnly=True)
        self.notes.setAccessibleName("Notes on how the data was read")
        self.notes.setMaximumHeight(5 * self.fontMetrics().height())
        self.samples = [Picture(f"Sample of {digit}") for digit in range(DIGITS) for _ in range(SAMPLES)]
        self.counts = [[label() for _ in range(DIGITS)] for _ in range(2)]
        grid = QGridLayout()
        grid.setSpacing(2)
        for digit in range(DIGITS):
            for index, widget in enumerate(
                [label(str(digit), "heading"), *(part[digit] for part in self.counts)]
            ):
                widget.setAlignment(CENTRE)
                grid.addWidget(widget, index, digit + 1)
            for index, picture in enumerate(self.samples[digit * SAMPLES :][:SAMPLES]):
                picture.setFixedSize(2 * SIDE, 2 * SIDE)
                grid.addWidget(picture, index + 3, digit + 1)
        for index, title in enumerate(["label ", "training ", "test ", "samples "]):
            grid.addWidget(label(title, "muted"), index, 0, RIGHT)
        buttons = row(
            _button("Open a file…", actions.open_data.trigger),
            _button("Open a folder…", actions.open_folder.trigger),
            _button("Use MNIST", self._data.use_mnist),
            STRETCH,
            _button("Close", self.close),
        )
        self.setLayout(
            column(self.summary, row(STRETCH, grid, STRETCH), self.notes, buttons, spacing=10, margin=14)
        )
        self._data.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        if not (dataset := self._data.dataset):
            return
        train, test = dataset.parts
        self.summary.setText(
            f"{dataset.name}: {len(train):,} images to train on, and {len(test):,} to test on"
        )
        self.notes.setPlainText("\n".join(filter(None, [dataset.split_note, *dataset.notes])))
        self.notes.setVisible(bool(self.notes.toPlainText()))
        for labels, part in zip(self.counts, dataset.parts, strict=True):
            for count_label, count in zip(labels, part.counts, strict=True):
                count_label.setText(f"{count:,}")
        for digit in range(DIGITS):
            found = np.flatnonzero(train.labels == digit)
            for index, picture in enumerate(self.samples[digit * SAMPLES :][:SAMPLES]):
                picture.set_pixels(train.images[found[index]].copy() if index < len(found) else None)


class TaughtDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Taught digits")
        self._teacher = teacher = session.teacher
        self.summary = label(wrap=True)
        self.gallery = Gallery("Taught digits", "When the reader is wrong, press “Wrong? It is a…”.")
        self.remove = _button("Remove", self._remove)
        self.remove_all = _button("Remove all", lambda: teacher.forget(teacher.examples))
        self.undo = _button("Undo", teacher.undo)
        buttons = row(self.remove, self.remove_all, self.undo, STRETCH, _button("Close", self.close))
        self.setLayout(column(self.summary, (self.gallery, 1), buttons, spacing=10, margin=14))
        self.resize(520, 380)
        QShortcut(QKeySequence.StandardKey.Delete, self, self._remove)
        self.gallery.chosen.connect(lambda: self.remove.setEnabled(True))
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
            else "The reader is as it shipped."
        )
        self.remove.setEnabled(False)
        self.remove_all.setEnabled(bool(examples))
        self.undo.setEnabled(bool(self._teacher.last_change))

    def _remove(self) -> None:
        if self.gallery.current >= 0:
            self._teacher.forget([self._shown[self.gallery.current]])
