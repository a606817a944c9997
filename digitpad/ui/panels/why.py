"""The tabs that explain the answer on the canvas."""

from collections.abc import Callable

from digitpad.model.answer import Answer
from digitpad.ui.charts.chart import Chart
from digitpad.ui.panels.tab import Tab
from digitpad.ui.state.session import Session
from digitpad.ui.widgets.chart_view import ChartView
from digitpad.ui.widgets.layout import column


class AnswerTab(Tab):
    """One chart, made from the answer, its rival class and the name of the model that answers."""

    def __init__(self, session: Session, name: str, chart: Callable[[Answer, int, str], Chart]) -> None:
        super().__init__(session, session.answers.changed)
        self.view, self._chart = ChartView(name, lines=9), chart
        self.setLayout(column(self.view, margin=4))
        self.view.clicked.connect(session.answers.set_rival)

    def figure(self) -> Chart | None:
        answers = self._session.answers
        speaker = answers.speaker.title if answers.speaker else "Reader"
        return self._chart(answers.answer, answers.rival, speaker) if answers.answer else None

    def _refresh(self) -> None:
        self.view.set_chart(self.figure(), "Draw on the canvas, and this shows why it gets its answer.")
