"""The selected run's progress, the plots of loss and accuracy, and the timeline."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QProgressBar

from digitpad.basics import percent
from digitpad.learn.optimisers import OPTIMISERS
from digitpad.learn.run import Run, Status
from digitpad.storage.lessons import AXES
from digitpad.ui.state.session import Session
from digitpad.ui.theme import current_theme
from digitpad.ui.widgets.kit import CENTRE, RIGHT, Card, Line, choice, column, described, label, row
from digitpad.ui.widgets.legend import Key, Legend, keys_of, name_key
from digitpad.ui.widgets.plot import Axes, CurvePlot, Trace
from digitpad.ui.widgets.timeline import Timeline


class CurvesPanel(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.status, self.legend, self.moment = Line(muted=False), Legend(), Line(align=RIGHT)
        self.progress = described(QProgressBar(textVisible=False, maximum=1000), name="Training progress")
        self.axis = choice(
            "Horizontal axis",
            "Plot against passes through the images, or against computing time",
            {axis: axis.capitalize() for axis in AXES},
        )
        self.log_loss = described(QCheckBox("Log loss"), "Plot the loss on a log scale")
        self.plots = {CurvePlot(quantity): Line(align=CENTRE) for quantity in ("loss", "accuracy")}
        self.timeline = Timeline()
        self.moment.setFixedWidth(self.fontMetrics().horizontalAdvance("best: step 000,000"))
        self._hovering: CurvePlot | None = None
        self._plot_refreshers = [partial(self._refresh_plot, plot) for plot in self.plots]
        self.setLayout(
            column(
                self.status,
                self.progress,
                row(self.legend, self.log_loss, self.axis, spacing=10),
                (row(*((column(line, plot, spacing=0), 1) for plot, line in self.plots.items())), 1),
                row(label("Rewind", "muted"), (self.timeline, 1), self.moment, spacing=10),
                spacing=4,
                margin=10,
            )
        )
        for plot in self.plots:
            plot.hovered.connect(lambda text, plot=plot: self._hover(plot, text))
        self.timeline.valueChanged.connect(self._rewind)
        for signal in (
            self.axis.currentIndexChanged,
            self.log_loss.toggled,
            session.runs.changed,
            session.controls.changed,
        ):
            signal.connect(self.refresh)

    @property
    def axes(self) -> Axes:
        axis = self.axis.currentData()
        return Axes("epoch" if "epochs" in axis else "seconds", "log" in axis, self.log_loss.isChecked())

    def refresh(self) -> None:
        for refresh in self._plot_refreshers:
            self._session.turns.take(refresh)
        self._session.turns.take(self._refresh_progress)

    def _refresh_plot(self, plot: CurvePlot) -> None:
        runs, theme = self._session.runs, current_theme()
        entry, few = runs.selected, len(runs.plotted) <= 3
        traces = [
            Trace(each.run, theme.runs[each.colour], each is entry, few or each is entry)
            for each in runs.plotted
        ]
        plot.show_traces(traces, self.axes, theme, runs.moment)
        if plot is not self._hovering:
            self.plots[plot].set_text(plot.describe())

    def _refresh_progress(self) -> None:
        entry, moment = self._session.runs.selected, self._session.runs.moment
        self.legend.set_keys(self._keys())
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

    def _keys(self) -> list[Key]:
        runs, theme = self._session.runs, current_theme()
        keys = keys_of(runs.selected.run, theme.runs[runs.selected.colour], theme) if runs.selected else []
        if len(runs.plotted) > 1:
            keys[2:2] = [name_key(entry.title, theme.runs[entry.colour]) for entry in reversed(runs.plotted)]
        return keys

    def _invitation(self) -> str:
        return (
            "Getting the images ready…"
            if self._session.controls.busy
            else "Press Train to watch a model learn."
        )

    def _status(self, run: Run) -> str:
        controls = self._session.controls
        if run.ended:
            ending = "" if run.status is Status.FINISHED else f"{run.status} after step {run.step:,} · "
            tested = f"{percent(run.test_accuracy)} test accuracy · " if run.test_accuracy is not None else ""
            return f"{ending}{tested}trained in {run.train_seconds:.2f} s · epoch {run.epochs:,.1f}"
        doing = "paused" if controls.paused else run.status
        if run.status is Status.PREPARING:
            return doing
        of = "" if OPTIMISERS[run.recipe.optimiser].usual_steps else f" of {run.expected_steps:,}"
        patience = " (patience)" if run.patience == run.expected_steps else ""
        return f"{doing} · step {run.step:,}{of}{patience} · epoch {run.epochs:,.2f}"

    def _hover(self, plot: CurvePlot, text: str) -> None:
        self._hovering = plot if text else None
        self.plots[plot].set_text(text or plot.describe())

    def _rewind(self, index: int) -> None:
        if entry := self._session.runs.selected:
            self._session.runs.rewind((*entry.run.checkpoints, None)[index])
