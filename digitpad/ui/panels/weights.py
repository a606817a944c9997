"""The selected run's heatmaps, and perhaps another run's beside them."""

from dataclasses import replace
from functools import lru_cache

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QBoxLayout, QComboBox, QScrollArea, QWidget

from digitpad.model import heatmaps
from digitpad.model.examples import Examples
from digitpad.model.heatmaps import Heatmaps
from digitpad.model.model import Model
from digitpad.ui.charts.chart import CENTRE
from digitpad.ui.charts.heatmaps import GAP, MANY, CaptionedHeatmaps, HeatmapChart
from digitpad.ui.panels.tab import Tab
from digitpad.ui.state.runs import Entry
from digitpad.ui.state.session import Session
from digitpad.ui.widgets.chart_view import ChartView
from digitpad.ui.widgets.controls import choice, choose, label
from digitpad.ui.widgets.layout import column, row

LEAST_LIVE_LIMIT = 0.3  # so that the first weights grow out of a blank, instead of starting at full colour
LEAST_SIDE = 2.6  # of one of many classes' maps, in lines of text. If they do not fit, they scroll.
SHARED_SCALE = 8  # two runs share a colour scale unless one's weights are this many times the other's
VIEWS = {"weights": "Weights", "signs": "Signs only", "shapes": "Class shapes"}


class WeightsPanel(Tab):
    """One or two grids of heatmaps, their caption, and the drop-downs that choose what they show."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.runs.changed, session.data.changed, session.editor.changed)
        self.grid, self.other_grid = ChartView("Weight heatmaps"), ChartView("The compared run's heatmaps")
        self.grid.setObjectName("weights")
        self.view = choice(
            "Heatmap view", "The weights, only their signs, or the image that each class responds to", VIEWS
        )
        self.beside = choice("Run to compare with", "Show another run's heatmaps beside these", {})
        self.beside.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.beside.setMinimumContentsLength(7)
        self.tools = QWidget()
        self.tools.setLayout(row(self.beside, self.view))
        self.caption = label(role="muted", wrap=True)
        self.caption.setAlignment(CENTRE)
        self._grids, page = row(self.other_grid, self.grid, spacing=20), QWidget()
        page.setObjectName("form")
        page.setLayout(self._grids)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setWidget(page)
        self.setLayout(column((self._scroller, 1), self.caption, spacing=2, margin=4))
        self._listed: list[tuple[Entry, str]] = []
        self._maps = lru_cache(4)(_heatmaps)
        # The view for features that are an image, and for others, whose weights show no shapes.
        self._views = {True: "weights", False: "shapes"}

        for grid in self.grid, self.other_grid:
            grid.hovered.connect(self._refresh_caption)
        self.view.activated.connect(self._choose_view)
        self.beside.activated.connect(
            lambda index: session.runs.compare(self._listed[index - 1][0] if index else None)
        )

    def reset_view(self) -> None:
        self._views = {True: "weights", False: "shapes"}
        self.refresh()

    def figure(self) -> CaptionedHeatmaps:
        return CaptionedHeatmaps(tuple(replace(chart, least_side=1) for chart in self._charts(titled=True)))

    def resizeEvent(self, _: object) -> None:
        tall = self.height() > 0.6 * self.width()
        self._grids.setDirection(
            QBoxLayout.Direction.TopToBottom if tall else QBoxLayout.Direction.LeftToRight
        )
        self.refresh()

    def _refresh(self) -> None:
        *others, chart = self._charts()
        self.grid.set_chart(chart)
        self.other_grid.set_chart(others[0] if others else None)
        self.other_grid.setVisible(bool(others))
        self.grid.setMinimumHeight(
            self._height_needed(chart, self._scroller.viewport().width() / (1 + len(others)))
        )
        choose(self.view, self._view)
        self._refresh_caption()
        self._refresh_list()

    @property
    def _view(self) -> str:
        model = self._session.runs.model
        return self._views[not model or model.feature_map.is_image]

    def _choose_view(self) -> None:
        model = self._session.runs.model
        self._views[not model or model.feature_map.is_image] = self.view.currentData()
        self.refresh()

    def _charts(self, titled: bool = False) -> list[HeatmapChart]:
        runs, editor = self._session.runs, self._session.editor
        if editor.classes and not editor.entry:
            return [self._chart(self._maps(Model.blank(classes=editor.classes), None), LEAST_LIVE_LIMIT)]
        if not runs.selected or not runs.model:
            return [self._chart(self._maps(Model.blank(), None), LEAST_LIVE_LIMIT)]
        other = runs.compared if runs.compared is not runs.selected or runs.moment else None
        title = runs.selected.title + (f", step {runs.moment.step:,}" if runs.moment else "")
        charts = [self._chart_of(runs.selected, runs.model, title if other or titled else "")]
        if other:
            charts.insert(0, self._chart_of(other, other.run.model, other.title))
            least, most = sorted(chart.limit for chart in charts)
            if most < SHARED_SCALE * least:
                charts = [replace(chart, limit=most) for chart in charts]
        return charts

    def _chart_of(self, entry: Entry, model: Model, title: str) -> HeatmapChart:
        sample = self._session.testing.sample(entry) if self._view == "shapes" else None
        limit = self._maps(
            entry.run.model, sample
        ).limit  # the newest model's, so that rewinding shows growth
        limit = limit if entry.run.ended and limit else max(limit, LEAST_LIVE_LIMIT)
        return self._chart(self._maps(model, sample), limit, title)

    def _chart(self, maps: Heatmaps, limit: float, title: str = "") -> HeatmapChart:
        least = LEAST_SIDE * self.fontMetrics().height() if len(maps.classes) > MANY else 1
        return HeatmapChart(maps, limit, self._view == "signs", title, least)

    def _height_needed(self, chart: HeatmapChart, width: float) -> int:
        line = self.fontMetrics().height()
        if len(chart.maps.classes) <= MANY:
            return 0
        columns = max(1, (width - line) // (chart.least_side + GAP))
        return round(-(-len(chart.maps.classes) // columns) * (chart.least_side + line + 2) + 3 * line)

    def _refresh_caption(self) -> None:
        text = _readout(self.grid) or _readout(self.other_grid)
        # The maps must not move under the pointer.
        self.caption.setMinimumHeight(self.caption.height() if text else 0)
        self.caption.setText(
            text or (self.grid.chart.maps.caption if isinstance(self.grid.chart, HeatmapChart) else "")
        )

    def _refresh_list(self) -> None:
        runs = self._session.runs
        with QSignalBlocker(self.beside):
            if self._listed != (listed := [(entry, entry.title) for entry in runs.entries]):
                self._listed = listed
                self.beside.clear()
                self.beside.addItems(["", *(title for _, title in listed)])
            self.beside.setItemText(0, "None" if runs.compared else "Compare…")
            self.beside.setCurrentIndex(runs.entries.index(runs.compared) + 1 if runs.compared else 0)


def _heatmaps(model: Model, sample: Examples | None) -> Heatmaps:
    return heatmaps.shapes(model, sample) if sample else heatmaps.weights(model)


def _readout(view: ChartView) -> str:
    """The value under the pointer, in words, if there is one."""
    index, chart = view.target_at(view.pointer), view.chart
    if not isinstance(index, int) or not isinstance(chart, HeatmapChart) or view.pointer is None:
        return ""
    if index >= len(chart.maps.classes):  # the chart has changed since it was painted
        return ""
    square, maps = view.targets[index], chart.maps
    place = (view.pointer - square.topLeft()) * maps.cells / square.width()
    row, column = (min(int(each), maps.cells - 1) for each in (place.y(), place.x()))
    value = maps.cell_values[index, row, column]
    return f"{maps.classes[index]}, row {row}, column {column}: {maps.quantity} {value:+.4f}"
