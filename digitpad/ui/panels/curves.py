"""The selected run's progress, the plots of loss and accuracy, and the timeline."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QProgressBar, QSizePolicy

from digitpad.common.wording import percent
from digitpad.storage.lessons import AXES
from digitpad.training.history import as_points
from digitpad.training.optimisers import OPTIMISERS
from digitpad.training.run import Run, Status
from digitpad.ui.charts.chart import CENTRE, RIGHT
from digitpad.ui.charts.curves import Axes, Trace, lines_of
from digitpad.ui.charts.curves_chart import NAMES_IN_A_ROW, CurvesChart
from digitpad.ui.charts.legend import Legend, line_keys, name_key
from digitpad.ui.glossary import explain
from digitpad.ui.state.session import Session
from digitpad.ui.theme import LIGHT, Theme, current_theme
from digitpad.ui.widgets.chart_view import ChartView
from digitpad.ui.widgets.controls import Line, choice, described, label
from digitpad.ui.widgets.layout import Card, column, row
from digitpad.ui.widgets.plot import CurvePlot
from digitpad.ui.widgets.timeline import Timeline

QUANTITIES = ("loss", "accuracy")
MOST_BOLD = 3  # of more runs, only the selected one is drawn with the wide pen


class CurvesPanel(Card):
    """A plot and a read-out for each quantity, under a status line and the legends."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._runs = session, session.runs
        self.status = described(Line(muted=False), explain("step", "epoch"))
        self.moment = Line(align=RIGHT, as_wide_as="best: step 000,000")
        self.legend, self.names = ChartView("Kinds of line", lines=1), ChartView("Plotted runs", lines=1.2)
        self.legend.setToolTip(explain("training images", "test images", "validation images", "batch"))
        for legend in self.legend, self.names:
            legend.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.progress = described(QProgressBar(textVisible=False, maximum=1000), name="Training progress")
        tip = "Plot against passes through the images, or against computing time"
        self.axis = choice("Horizontal axis", tip, {axis: axis.capitalize() for axis in AXES})
        self.log_loss = described(QCheckBox("Log scale"), "Plot the loss on a log scale")
        self.plots = {quantity: CurvePlot(quantity) for quantity in QUANTITIES}
        self.readouts = {
            quantity: described(Line(align=CENTRE), explain(quantity)) for quantity in QUANTITIES
        }
        self.timeline = Timeline()
        self._pointer: dict[str, float | None] = dict.fromkeys(QUANTITIES)
        self._refreshers: list[Callable[[], None]] = [
            *(partial(self._refresh_plot, each) for each in QUANTITIES),
            self._refresh_progress,
        ]
        plots = ((column(self.readouts[each], self.plots[each], spacing=0), 1) for each in QUANTITIES)
        self.setLayout(
            column(
                self.status,
                self.progress,
                row(self.legend, self.log_loss, self.axis, spacing=10),
                self.names,
                (row(*plots), 1),
                row(label("Rewind", "muted"), (self.timeline, 1), self.moment, spacing=10),
                spacing=4,
                margin=10,
            )
        )
        for quantity, plot in self.plots.items():
            plot.hovered.connect(partial(self._hover, quantity))
        self.timeline.valueChanged.connect(self._rewind)
        for signal in (
            self.axis.currentIndexChanged,
            self.log_loss.toggled,
            session.runs.changed,
            session.controls.changed,
            session.sketch.settled,
        ):
            signal.connect(self.refresh)

    def figure(self) -> CurvesChart | None:
        return CurvesChart([self._traces(each, LIGHT) for each in QUANTITIES]) if self._runs.plotted else None

    def refresh(self) -> None:
        for refresh in self._refreshers:
            self._session.turns.take(refresh)

    def _axes(self, quantity: str) -> Axes:
        axis = self.axis.currentData()
        return Axes(
            quantity, "epoch" if "epochs" in axis else "seconds", "log" in axis, self.log_loss.isChecked()
        )

    def _traces(self, quantity: str, theme: Theme) -> list[Trace]:
        axes, plotted, traces = self._axes(quantity), self._runs.plotted, []
        for entry in plotted:
            selected = entry is self._runs.selected
            bold = selected or len(plotted) <= MOST_BOLD
            traces.append(
                Trace(lines_of(entry.run, axes), entry.title, theme.run_colour(entry.colour), selected, bold)
            )
        return traces

    def _refresh_plot(self, quantity: str) -> None:
        axes, theme, moment = self._axes(quantity), current_theme(), self._runs.moment
        x = float(np.nan_to_num(axes.x(as_points((moment,)))[0], nan=-99)) if moment else None
        traces = self._traces(quantity, theme)
        # Moving the axes repaints every curve. With many, that would make the pen lag.
        hold = len(traces) > MOST_BOLD and self._session.sketch.pen_at is not None
        self.plots[quantity].show_traces(traces, axes, theme, x, hold)
        self._refresh_readout(quantity)

    def _hover(self, quantity: str, x: float | None) -> None:
        self._pointer[quantity] = x
        self._refresh_readout(quantity)

    def _refresh_readout(self, quantity: str) -> None:
        entry, moment, x, text = self._runs.selected, self._runs.moment, self._pointer[quantity], ""
        if entry and entry.visible and len(entry.run.curve):
            lines = lines_of(entry.run, self._axes(quantity))
            text = lines.readout(lines.step_at(x) if x is not None else moment.step if moment else None)
        self.readouts[quantity].set_text(text)

    def _refresh_progress(self) -> None:
        entry, moment, theme = self._runs.selected, self._runs.moment, current_theme()
        self.legend.set_chart(
            Legend(line_keys(entry.run, theme.run_colour(entry.colour), theme)) if entry else None
        )
        names = [name_key(each.title, theme.run_colour(each.colour), theme) for each in self._runs.plotted]
        self.names.set_chart(Legend(names))
        self.names.set_lines(1.2 if len(names) <= NAMES_IN_A_ROW else 2.1)
        self.names.setVisible(len(names) > 1)
        self.status.set_text(f"{entry.title}: {self._status(entry.run)}" if entry else self._invitation())
        self.progress.setUpdatesEnabled(False)  # or it has the window painted at once, and then again
        self.progress.setValue(round(1000 * entry.run.progress) if entry else 0)
        self.progress.setUpdatesEnabled(True)

        steps = [checkpoint.step for checkpoint in entry.run.checkpoints] if entry else []
        with QSignalBlocker(self.timeline):
            self.timeline.setEnabled(len(steps) > 1)
            self.timeline.setMaximum(len(steps))
            self.timeline.setValue(sum(step < moment.step for step in steps) if moment else len(steps))
        if moment:
            self.moment.set_text(f"step {moment.step:,}")
        elif entry and entry.run.ended:
            self.moment.set_text(
                f"best: step {entry.run.best_step:,}" if entry.run.best_step else "final model"
            )
        else:
            self.moment.set_text("now" if entry else "")

    def _invitation(self) -> str:
        return (
            "Getting the images ready…"
            if self._session.controls.busy
            else "Press Train to watch a model learn."
        )

    def _status(self, run: Run) -> str:
        if run.ended:
            ending = "" if run.status is Status.FINISHED else f"{run.status} after step {run.step:,} · "
            tested = f"{percent(run.test_accuracy)} test accuracy · " if run.test_accuracy is not None else ""
            return f"{ending}{tested}trained in {run.train_seconds:.2f} s · epoch {run.epochs:,.1f}"
        doing = "paused" if self._session.controls.paused else run.status
        if run.status is Status.PREPARING:
            return doing
        of = "" if OPTIMISERS[run.recipe.optimiser].usual_steps else f" of {run.expected_steps:,}"
        patience = " (patience)" if run.patience == run.expected_steps else ""
        return f"{doing} · step {run.step:,}{of}{patience} · epoch {run.epochs:,.2f}"

    def _rewind(self, index: int) -> None:
        if entry := self._runs.selected:
            self._runs.rewind((*entry.run.checkpoints, None)[index])
