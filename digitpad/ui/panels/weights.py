"""The selected run's heatmaps, and perhaps another run's beside them."""

from functools import lru_cache

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QBoxLayout, QWidget

from digitpad.learn import heatmaps
from digitpad.learn.data import Digits
from digitpad.learn.heatmaps import Heatmaps
from digitpad.learn.model import Model
from digitpad.ui.state.runs import Entry
from digitpad.ui.state.session import Session
from digitpad.ui.widgets.heatmaps import HeatmapGrid
from digitpad.ui.widgets.kit import CENTRE, choice, column, label, row

LEAST_LIVE_LIMIT = 0.3  # so that the first weights grow out of a blank, instead of starting at full colour
VIEWS = {"weights": "Weights", "signs": "Signs only", "responses": "Pixel view"}


class WeightsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.grid, self.other_grid = HeatmapGrid(), HeatmapGrid()
        self.grid.setObjectName("weights")
        self.view = choice(
            "Heatmap view", "The weights, only their signs, or the pixels that each score responds to", VIEWS
        )
        self.beside = choice("Run to compare with", "Show another run's heatmaps beside these", {})
        self.beside.setSizeAdjustPolicy(self.beside.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.beside.setMinimumContentsLength(7)
        self.tools = QWidget()
        self.tools.setLayout(row(self.beside, self.view))
        self.caption = label(role="muted", wrap=True)
        self.caption.setAlignment(CENTRE)
        self._grids = row(self.other_grid, self.grid, spacing=28)
        self.setLayout(column((self._grids, 1), self.caption, spacing=2, margin=4))
        self._listed: list[tuple[Entry, str]] = []
        self._maps = lru_cache(4)(_heatmaps)

        for grid in self.grid, self.other_grid:
            grid.hovered.connect(self._refresh_caption)
        self.beside.activated.connect(
            lambda index: session.runs.compare(self._listed[index - 1][0] if index else None)
        )
        for signal in self.view.currentIndexChanged, session.runs.changed, session.data.changed:
            signal.connect(lambda: session.turns.take(self.refresh))

    def refresh(self) -> None:
        runs = self._session.runs
        other = runs.compared if runs.compared is not runs.selected or runs.moment else None
        self.other_grid.setVisible(bool(other))
        if other:
            self._show(self.other_grid, other, other.run.model, other.title)
        if runs.selected and runs.model:
            when = f", step {runs.moment.step:,}" if runs.moment else ""
            self._show(self.grid, runs.selected, runs.model, runs.selected.title + when if other else "")
        else:
            self.grid.set_maps(heatmaps.weights(Model.blank("pixels")), LEAST_LIVE_LIMIT, signs_only=False)
        self._refresh_caption()

        with QSignalBlocker(self.beside):
            if self._listed != (listed := [(entry, entry.title) for entry in runs.entries]):
                self._listed = listed
                self.beside.clear()
                self.beside.addItems(["", *(title for _, title in listed)])
            self.beside.setItemText(0, "None" if runs.compared else "Compare…")
            self.beside.setCurrentIndex(runs.entries.index(runs.compared) + 1 if runs.compared else 0)

    def resizeEvent(self, _: object) -> None:
        tall = self.height() > 0.6 * self.width()
        self._grids.setDirection(
            QBoxLayout.Direction.TopToBottom if tall else QBoxLayout.Direction.LeftToRight
        )

    def _show(self, grid: HeatmapGrid, entry: Entry, model: Model, title: str) -> None:
        view = self.view.currentData()
        sample = self._session.test_digits(entry) if view == "responses" else None
        _, limit = self._maps(entry.run.model, sample)  # the newest model's: rewinding shows the growth
        limit = limit if entry.run.ended and limit else max(limit, LEAST_LIVE_LIMIT)
        grid.set_maps(self._maps(model, sample)[0], limit, view == "signs", title)

    def _refresh_caption(self) -> None:
        text = self.grid.readout() or self.other_grid.readout()
        # The maps must not move under the pointer.
        self.caption.setMinimumHeight(self.caption.height() if text else 0)
        self.caption.setText(text or (self.grid.maps.caption if self.grid.maps else ""))


def _heatmaps(model: Model, sample: Digits | None) -> tuple[Heatmaps, float]:
    maps = heatmaps.responses(model, sample) if sample else heatmaps.weights(model)
    return maps, maps.limit
