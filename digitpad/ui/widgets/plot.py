"""A plot of loss or of accuracy, with the curves of any number of runs."""

from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent

# isort: split
import pyqtgraph as pg

from digitpad.basics import Array, Floats, percent, quantile
from digitpad.learn.history import Checkpoint, as_points, smoothed
from digitpad.learn.run import Run
from digitpad.ui.theme import Theme, faded
from digitpad.ui.widgets.axis import Axis, placed, round_up, span

# Which points of a long curve get the wide, antialiased pen, which is slow: most are near the steep start.
_SPARSE = np.linspace(0, 1, 130) ** 2


class Trace(NamedTuple):
    run: Run
    colour: str
    selected: bool
    bold: bool


class Axes(NamedTuple):
    time: str = "epoch"  # or "seconds"
    log_time: bool = False
    log_loss: bool = False


class CurvePlot(pg.PlotWidget):  # type: ignore[misc]
    hovered = Signal(str)

    def __init__(self, quantity: str) -> None:
        axis_items = {"left": Axis("left", in_percent=quantity == "accuracy"), "bottom": Axis("bottom")}
        super().__init__(axisItems=axis_items, enableMenu=False)
        self.quantity, self.axes, self.zoomed = quantity, Axes(), False
        self.drawn: dict[Trace, list[Any]] = {}  # three curves each: batches, training, held-out
        self._theme: Theme | None = None
        self._moment = pg.InfiniteLine()
        self._moment_x: float | None = None
        self.patience = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        self.best = pg.ScatterPlotItem(symbol="star", size=16, pen=None)
        for item in self.patience, self._moment, self.best:
            self.addItem(item, ignoreBounds=True)
        self.best.setZValue(3)
        self.setObjectName(f"{quantity}_plot")
        self.setAccessibleName(f"Plot of the {quantity}")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # so that they reach the window
        self.setMinimumSize(150, 100)
        self.hideButtons()
        self.disableAutoRange()  # it paints twice, and the axes would jitter
        self.showGrid(y=True, alpha=0.25)
        self.getPlotItem().layout.setContentsMargins(0, 6, 14, 0)
        self.getViewBox().setLimits(xMin=-1e9, xMax=1e9, yMin=-1e9, yMax=1e9, minXRange=1e-5, minYRange=1e-5)
        self.getViewBox().sigRangeChangedManually.connect(self._note_zoom)

    def show_traces(self, traces: list[Trace], axes: Axes, theme: Theme, moment: Checkpoint | None) -> None:
        restyled = (axes, theme) != (self.axes, self._theme)
        if restyled:
            self._restyle(axes, theme)
        spare = [self.drawn.pop(trace) for trace in list(self.drawn) if restyled or trace not in traces]
        changed = restyled or bool(spare) or len(traces) != len(self.drawn)
        for trace in traces:
            if trace not in self.drawn:
                self.drawn[trace] = self._draw(trace, theme, spare.pop() if spare else self._new_curves())
        for curves in spare:
            for curve in curves:
                self.removeItem(curve)
        if changed:
            self._mark_early_stopping()
            self._fit()
        self._moment_x = float(np.nan_to_num(self._x(as_points((moment,)))[0], nan=-99)) if moment else None
        self._moment.setVisible(moment is not None)
        self._moment.setPos(self._moment_x or 0)

    def describe(self, x: float | None = None) -> str:
        """The selected run's values at a place along the axis; by default, at the timeline's moment."""
        at = self._moment_x if x is None else x
        run = next((trace.run for trace in self.drawn if trace.selected), None)
        if not run or not len(run.curve):
            return ""

        def nearest(points: Array) -> int:
            return -1 if at is None else int(np.nan_to_num(abs(self._x(points) - at), nan=np.inf).argmin())

        def reading(name: str, value: float) -> str:
            return f"{name} {value:.3f}" if self.quantity == "loss" else f"{name} {percent(value, 1)}"

        parts = [reading("train", self._training_values(run)[nearest(run.curve)])]
        if len(held_out := self._held_out(run)):
            parts.append(reading(run.held_out, held_out[self.quantity][nearest(held_out)]))
        if x is not None:
            time = run.curve[self.axes.time][nearest(run.curve)]
            parts.insert(0, f"epoch {time:.3g}" if self.axes.time == "epoch" else f"{time:.3g} s")
        return " · ".join(parts)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        place = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint()))
        self.hovered.emit(self.describe(place.x()))

    def leaveEvent(self, _: object) -> None:
        self.hovered.emit("")

    def mouseDoubleClickEvent(self, _: object) -> None:
        self.zoomed = False
        self._fit()

    def _note_zoom(self, *_: object) -> None:
        self.zoomed = True

    @property
    def _log_y(self) -> bool:
        return self.axes.log_loss and self.quantity == "loss"

    def _x(self, points: Array) -> Floats:
        times = points[self.axes.time]
        if self.axes.log_time:  # the microseconds before the first step would take up half the axis
            times = np.where(points["step"], times, 0)
        return placed(times, self.axes.log_time)

    def _x_at(self, run: Run, step: float) -> float:
        """Where the run will be at a later step."""
        now = run.epochs if self.axes.time == "epoch" else run.train_seconds
        return float(placed(np.array([now * step / run.step]), self.axes.log_time)[0])

    def _training_values(self, run: Run) -> Floats:
        values: Floats = run.curve[self.quantity]
        return smoothed(values) if run.noisy else values

    def _held_out(self, run: Run) -> Array:
        points = as_points(run.checkpoints)
        measured: Array = points[np.isfinite(points[self.quantity])]
        return measured

    def _restyle(self, axes: Axes, theme: Theme) -> None:
        self.axes, self._theme, self.zoomed = axes, theme, False
        self.setBackground(QColor(theme.card))
        time = "epochs" if axes.time == "epoch" else "seconds"
        sides = ("left", "y", self._log_y, self.quantity), ("bottom", "x", axes.log_time, time)
        for side, letter, log, title in sides:
            axis = self.getAxis(side)
            axis.logMode = log  # its setter would also switch the view box, whose items we place ourselves
            axis.setPen(theme.line)
            axis.setTickPen(theme.muted)
            axis.setTextPen(theme.muted)
            axis.setLabel(title, color=theme.muted)
            reach = 50 if log else 1e9  # zooming out further would overflow
            self.getViewBox().setLimits(**{f"{letter}Min": -reach, f"{letter}Max": reach})
        self.getAxis("left").setWidth(self.fontMetrics().horizontalAdvance("100%") + 28)
        self.getAxis("bottom").setHeight(2 * self.fontMetrics().height() + 4)
        self._moment.setPen(pg.mkPen(theme.text))
        self.patience.setBrush(faded(theme.muted, 0.13))

    def _new_curves(self) -> list[Any]:
        curves = [pg.PlotCurveItem() for _ in range(3)]
        for curve in curves:
            self.addItem(curve, ignoreBounds=True)
        return curves

    def _draw(self, trace: Trace, theme: Theme, curves: list[Any]) -> list[Any]:
        run, held_out = trace.run, self._held_out(trace.run)
        x = self._x(run.curve)
        scale = self.devicePixelRatioF()  # pyqtgraph's pens count the screen's own pixels
        width = 2 * scale if trace.bold else 1
        sparse = np.rint(_SPARSE * (len(x) - 1)).astype(int) if len(x) > len(_SPARSE) else np.s_[:]
        batches = np.s_[:] if trace.selected and run.noisy else np.s_[:0]
        dashed = pg.mkPen(trace.colour, width=width, dash=[4 * scale / width, 5 * scale / width])
        lines = [
            (x[batches], run.curve[self.quantity][batches], pg.mkPen(theme.washed(trace.colour))),
            (x[sparse], self._training_values(run)[sparse], pg.mkPen(trace.colour, width=width)),
            (self._x(held_out), held_out[self.quantity], dashed),
        ]
        for curve, (xs, values, pen) in zip(curves, lines, strict=True):
            ys, in_front = placed(values, self._log_y), curve is not curves[0]
            known = np.isfinite(xs) & np.isfinite(ys)
            curve.setData(xs[known], ys[known], pen=pen, antialias=in_front, skipFiniteCheck=True)
            curve.setVisible(bool(known.any()))
            curve.setZValue(in_front * (1 + trace.selected))
        return curves

    def _mark_early_stopping(self) -> None:
        marked = [trace for trace in self.drawn if trace.selected and trace.run.best_step]
        self.best.setVisible(bool(marked))
        self.patience.setVisible(bool(marked))
        for run, colour, *_ in marked:
            points = as_points(run.checkpoints)
            best = points[points["step"] == run.best_step]
            self.best.setData(self._x(best), placed(best[self.quantity], self._log_y), brush=colour)
            self.patience.setRegion((self._x_at(run, run.best_step or 0), self._x_at(run, run.patience or 0)))

    def _fit(self) -> None:
        if self.zoomed:
            return
        lines = [curve.getData() for curves in self.drawn.values() for curve in curves[1:]]
        x, y = (np.concatenate([[], *(line[axis] for line in lines)]) for axis in (0, 1))
        if len(x) < 2 or not np.ptp(x):
            x, y = np.array([0, 1]), np.array([0.1, 1 if self._log_y else 2.3])
        # Look ahead of a growing curve, but not so far that its first steps are a speck.
        growing = [trace.run for trace in self.drawn if not trace.run.ended and trace.run.step]
        ahead = [self._x_at(run, min(run.expected_steps, round_up(1.2 * run.step + 10))) for run in growing]
        (left, right), (low, high) = span(np.append(x, ahead), self.axes.log_time), span(y, self._log_y)
        across = left - 0.03 * (right - left), right
        if self.quantity == "accuracy":  # the differences that matter are near the top
            lowest = min((quantile(ys, 0.4) for _, ys in lines if len(ys)), default=0)
            low, high = 0.8 if lowest > 0.88 else 0.5 if lowest > 0.6 else 0, 1
        up = low - 0.07 * (high - low), high + 0.07 * (high - low)  # room for the outermost labels
        if not np.allclose([across, up], self.viewRange(), atol=0):
            self.setRange(xRange=across, yRange=up, padding=0)
