"""Where the selected run goes wrong: its confusion matrix, and the test images that it misreads."""

import numpy as np

from digitpad.common.arrays import SIDE
from digitpad.common.wording import counted
from digitpad.model.evaluation import Evaluation
from digitpad.ui.charts.confusion import Cell, ConfusionChart
from digitpad.ui.glossary import explain
from digitpad.ui.panels.tab import Tab
from digitpad.ui.state.session import Session
from digitpad.ui.state.testing import Result
from digitpad.ui.widgets.chart_view import ChartView
from digitpad.ui.widgets.controls import Line
from digitpad.ui.widgets.gallery import Gallery
from digitpad.ui.widgets.layout import column, row


class MistakesPanel(Tab):
    """The matrix, whose cells filter the gallery beside it."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.runs.changed, session.data.changed, session.testing.tested)
        self.confusion, self.gallery = (
            ChartView("Confusion matrix", lines=11.5),
            Gallery("Misread test images"),
        )
        self.summary = Line()
        self.confusion.setToolTip(f"<p>Click a cell to see its images.</p>{explain('recall', 'precision')}")
        self.gallery.setToolTip("The true class → the answer. Click one to put it on the canvas.")
        self._result: Result | None = None
        self._cell: Cell | None = None
        self.setLayout(
            column(
                self.summary,
                (row((self.confusion, 6), (self.gallery, 5), spacing=12), 1),
                spacing=2,
                margin=4,
            )
        )
        self.confusion.clicked.connect(self._filter)
        self.gallery.chosen.connect(self._put_on_canvas)

    @property
    def evaluation(self) -> Evaluation | None:
        return self._result.evaluation if self._result else None

    def _refresh(self) -> None:
        entry, model = self._session.runs.selected, self._session.runs.model
        result = self._session.testing.result(entry, model) if entry and model else None
        if result is not self._result:
            before, self._result = self.evaluation, result
            if not (before and self.evaluation and before.classes == self.evaluation.classes):
                self._cell = None
            self._show()
        if not self.evaluation:
            self.confusion.set_chart(
                None, result.problem if result else "Testing…" if entry else "Train a run first."
            )
        self.gallery.setVisible(bool(self.evaluation))

    def _filter(self, cell: Cell) -> None:
        self._cell = None if cell == self._cell else cell
        self.gallery.scrollToTop()
        self._show()

    def _show(self) -> None:
        if not self._result or not (result := self.evaluation):
            self.gallery.set_images(np.empty((0, SIDE, SIDE), np.uint8), str)
            self.summary.set_text("")
            return
        self.confusion.set_chart(ConfusionChart(result, self._cell))
        indices, names = result.mistakes(self._cell), result.classes
        truth, answers = result.examples.labels[indices], result.answers[indices]
        lines = 1 if max(map(len, names)) <= 2 else 2
        arrow = " → " if lines == 1 else "\n→ "
        self.gallery.set_images(
            result.examples.images[indices], lambda i: names[truth[i]] + arrow + names[answers[i]], lines
        )
        if self._cell:
            found = (
                f"{counted(len(indices), 'image')} of {names[self._cell[0]]} read as {names[self._cell[1]]}."
            )
            self.summary.set_text(f"{found} Click again for all mistakes.")
            return
        source = f" of {self._result.source}" if self._result.source else ""
        seen = f" Left out {self._result.left_out:,} that it was trained on." if self._result.left_out else ""
        self.summary.set_text(
            f"{len(indices):,} of {result.count:,} test images{source} misread, most confident first.{seen}"
        )

    def _put_on_canvas(self, index: int) -> None:
        if self.evaluation and index >= 0:
            self._session.answers.prefer_reader(False)
            self._session.sketch.put_example(
                self.evaluation.examples, int(self.evaluation.mistakes(self._cell)[index])
            )
