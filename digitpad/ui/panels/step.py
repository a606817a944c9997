"""The step that training has just taken."""

from digitpad.training.step_report import StepReport
from digitpad.ui.charts.step import StepChart
from digitpad.ui.panels.tab import Tab
from digitpad.ui.state.session import Session
from digitpad.ui.widgets.chart_view import ChartView
from digitpad.ui.widgets.layout import column

INVITATION = (
    "Press Step to take one step of training, and see it here.\n"
    "It is plainest with a batch size of 1, which you can choose under Settings."
)


class StepPanel(Tab):
    """The selected run's last step, and the image of its batch that the user has picked."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.runs.changed)
        self.view = ChartView("The last step", lines=10)
        self.view.setObjectName("step_view")
        self._picked: tuple[StepReport, int] | None = None
        self.setLayout(column(self.view, margin=4))
        self.view.clicked.connect(self._pick)

    def figure(self) -> StepChart | None:
        runs = self._session.runs
        if not runs.selected or runs.moment or not (report := runs.selected.last_step):
            return None
        return StepChart(report, self._picked[1] if self._picked and self._picked[0] is report else None)

    def _refresh(self) -> None:
        rewound = "Only the latest step can be shown. Drag Rewind to its end."
        self.view.set_chart(self.figure(), rewound if self._session.runs.moment else INVITATION)

    def _pick(self, index: int) -> None:
        if (chart := self.figure()) and index < len(chart.report.images):
            self._picked = None if index == chart.picked else (chart.report, index)
            self._refresh()
