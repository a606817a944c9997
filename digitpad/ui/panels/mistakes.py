"""Where the selected run goes wrong: its confusion matrix, and the test images that it misreads."""

import numpy as np
from PySide6.QtWidgets import QWidget

from digitpad.basics import SIDE
from digitpad.learn.evaluation import Evaluation
from digitpad.ui.state.session import Session
from digitpad.ui.widgets.confusion import Cell, Confusion
from digitpad.ui.widgets.gallery import Gallery
from digitpad.ui.widgets.kit import Line, column, row


class MistakesPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.confusion, self.gallery, self.summary = Confusion(), Gallery("Misread test images"), Line()
        self.gallery.setToolTip("The true digit → the answer. Click one to put it on the canvas.")
        self.evaluation: Evaluation | None = None
        self._cell: Cell | None = None
        self.setLayout(
            column(
                self.summary,
                (row((self.confusion, 1), (self.gallery, 1), spacing=12), 1),
                spacing=2,
                margin=4,
            )
        )
        self.confusion.clicked.connect(self._filter)
        self.gallery.chosen.connect(self._put_on_canvas)
        for signal in session.runs.changed, session.data.changed, session.data.evaluated:
            signal.connect(lambda: session.turns.take(self.refresh))

    def showEvent(self, _: object) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        entry, model = self._session.runs.selected, self._session.runs.model
        digits = self._session.test_digits(entry) if entry else None
        evaluation = self._session.data.evaluation(entry, model, digits) if model and digits else None
        if evaluation is not self.evaluation:
            self.evaluation = evaluation
            self._show()
        if not evaluation:
            self.summary.set_text(
                "Testing…" if digits else "There are no test images." if entry else "Train a run first."
            )

    def _filter(self, cell: Cell | None) -> None:
        self._cell = cell
        self.gallery.verticalScrollBar().setValue(0)
        self._show()

    def _show(self) -> None:
        self.confusion.set_evaluation(result := self.evaluation, self._cell)
        if not result:
            self.gallery.set_images(np.empty((0, SIDE, SIDE), np.uint8), str)
            return
        indices = self._indices = result.mistakes(self._cell)
        truth, answers = result.digits.labels[indices], result.answers[indices]
        self.gallery.set_images(
            result.digits.images[indices], lambda index: f"{truth[index]} → {answers[index]}"
        )
        entry, dataset = self._session.runs.selected, self._session.data.dataset
        source = f" of {dataset.name}" if entry and dataset and entry.test is None else ""  # not its own
        if self._cell:
            found = f"images of {self._cell[0]} read as {self._cell[1]}. Click again for all mistakes."
        else:
            found = f"of {result.count:,} test images{source} misread, most confident first."
        self.summary.set_text(f"{len(indices):,} {found}")

    def _put_on_canvas(self, index: int) -> None:
        if self.evaluation:
            self._session.pad.set_reader_speaks(False)
            self._session.pad.put_digit(self.evaluation.digits, int(self._indices[index]))
