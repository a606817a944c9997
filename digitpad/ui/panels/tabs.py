"""The views of the model, as tabs."""

from PySide6.QtWidgets import QTabWidget

from digitpad.ui.charts.first_ideas import NumbersChart, ScoreChart
from digitpad.ui.charts.why import WhyChart
from digitpad.ui.glossary import explain
from digitpad.ui.panels.mistakes import MistakesPanel
from digitpad.ui.panels.step import StepPanel
from digitpad.ui.panels.tab import Tab
from digitpad.ui.panels.weights import WeightsPanel
from digitpad.ui.panels.why import AnswerTab
from digitpad.ui.state.session import Session
from digitpad.ui.widgets.controls import described
from digitpad.ui.widgets.layout import Card, column

ONLY_IN_LESSONS = ("numbers", "score")


class TabsPanel(Card):
    """The tabs, by the names that lessons use for them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.weights, self.mistakes, self.step = (
            WeightsPanel(session),
            MistakesPanel(session),
            StepPanel(session),
        )
        self.why = AnswerTab(session, "The evidence for the answer", WhyChart)
        self.why.setToolTip(f"<p>Click a row to make that class the rival.</p>{explain('score', 'softmax')}")
        self.pages: dict[str, Tab] = {
            "weights": self.weights,
            "mistakes": self.mistakes,
            "why": self.why,
            "step": self.step,
            "numbers": AnswerTab(session, "The image as numbers", lambda answer, *_: NumbersChart(answer)),
            "score": AnswerTab(
                session, "How a score is made", lambda answer, rival, _: ScoreChart(answer, rival)
            ),
        }
        self.tabs = described(QTabWidget(), name="Views of the model")
        for name, page in self.pages.items():
            self.tabs.addTab(page, name.capitalize())
        self.tabs.setCornerWidget(self.weights.tools)
        self.tabs.currentChanged.connect(lambda index: self.weights.tools.setVisible(index == 0))
        self.setLayout(column(self.tabs, margin=6))
        self.turn_to("weights")

    def turn_to(self, name: str) -> None:
        for index, each in enumerate(self.pages):
            self.tabs.setTabVisible(index, each == name or each not in ONLY_IN_LESSONS)
        self.tabs.setCurrentWidget(self.pages[name])

    def refresh(self) -> None:
        for page in self.pages.values():
            page.refresh()
