"""What the plots of loss and accuracy show, apart from how it is painted."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from digitpad.common.arrays import Array, Floats, quantile
from digitpad.common.wording import percent
from digitpad.training.curve import smoothed
from digitpad.training.history import as_points
from digitpad.training.run import Run
from digitpad.ui.charts.ticks import placed, round_up, span

# Which points of a long curve get the wide, antialiased pen, which is slow: most are near the steep start.
SPARSE = np.linspace(0, 1, 130) ** 2
STRETCH = 2  # a linear axis grows to show another run only up to this many times the selected run's range

Line = tuple[Floats, Floats]
Range = tuple[float, float]


class Axes(NamedTuple):
    quantity: str = "loss"  # or "accuracy"
    time: str = "epoch"  # or "seconds"
    log_time: bool = False
    log_loss: bool = False

    @property
    def log_y(self) -> bool:
        return self.log_loss and self.quantity == "loss"

    @property
    def time_label(self) -> str:
        return "epochs" if self.time == "epoch" else "seconds"

    def x(self, points: Array) -> Floats:
        times = points[self.time]
        if self.log_time:  # the microseconds before the first step would take up half the axis
            times = np.where(points["step"], times, 0)
        return placed(times, self.log_time)


@dataclass(frozen=True, eq=False)
class Lines:
    """One run's lines on one plot."""

    run: Run
    axes: Axes

    @cached_property
    def batches(self) -> Line:
        return self._line(self.run.curve, self.run.curve[self.axes.quantity])

    @cached_property
    def training(self) -> Line:
        count = len(self.run.curve)
        sparse = np.rint(SPARSE * (count - 1)).astype(int) if count > len(SPARSE) else np.s_[:]
        return self._line(self.run.curve[sparse], self._smooth[sparse])

    @cached_property
    def held_out(self) -> Line:
        return self._line(self._checkpoints, self._checkpoints[self.axes.quantity])

    @property
    def best(self) -> Line:
        """Early stopping's best model: one point, or none."""
        best = self._checkpoints[self._checkpoints["step"] == self.run.best_step]
        return self._line(best, best[self.axes.quantity])

    def x_at(self, step: float) -> float:
        """Where the run was, or will be, at a step."""
        now = self.run.epochs if self.axes.time == "epoch" else self.run.train_seconds
        return float(placed(np.array([now * step / self.run.step]), self.axes.log_time)[0])

    def readout(self, step: float | None = None) -> str:
        """Its values at the checkpoint nearest a step; by default, those of the model that the run ends with.

        Both are about the same moment. A batch is scored before its step, so for SGD that is one step back.
        """
        curve, points, quantity = self.run.curve, self._checkpoints, self.axes.quantity
        if not len(curve):
            return ""
        if step is None:
            step = (self.run.ended and self.run.best_step) or curve["step"][-1]
        if len(points):
            point = points[abs(points["step"] - min(step, curve["step"][-1])).argmin()]
            step = point["step"]
        values = {"train": self._smooth[abs(curve["step"] - step).argmin()]}
        if len(points):
            values[self.run.held_out] = point[quantity]
        parts = (
            f"{name} {f'{value:.3f}' if quantity == 'loss' else percent(value, 1)}"
            for name, value in values.items()
        )
        return f"step {step:,.0f}: {' · '.join(parts)}"

    def step_at(self, x: float) -> float:
        nearest = np.nan_to_num(abs(self.axes.x(self.run.curve) - x), nan=np.inf).argmin()
        return float(self.run.curve["step"][nearest])

    @cached_property
    def _smooth(self) -> Floats:
        values: Floats = self.run.curve[self.axes.quantity]
        return smoothed(values) if self.run.noisy else values

    @cached_property
    def _checkpoints(self) -> Array:
        points = as_points(self.run.checkpoints)
        measured: Array = points[np.isfinite(points["loss"])]
        return measured

    def _line(self, points: Array, values: Floats) -> Line:
        x, y = self.axes.x(points), placed(values, self.axes.log_y)
        known = np.isfinite(x) & np.isfinite(y)
        return x[known], y[known]


lines_of = lru_cache(128)(Lines)


class Trace(NamedTuple):
    lines: Lines
    title: str
    colour: str
    selected: bool
    bold: bool


def ranges(traces: list[Trace], axes: Axes) -> tuple[Range, Range]:
    """The ranges across and up. They follow the selected run, so that no other can flatten it."""
    every = [trace.lines for trace in traces]
    followed = [trace.lines for trace in traces if trace.selected] or every

    def places(runs: list[Lines], axis: int) -> Floats:
        return np.concatenate([[], *(line[axis] for each in runs for line in (each.training, each.held_out))])

    def extent(own: Floats, others: Floats, log: bool) -> Range:
        return span(np.append(own, others if log else others[others <= STRETCH * own.max()]), log)

    x, y = places(followed, 0), places(followed, 1)
    if not len(x) or not x.any():
        x, y = np.array([0, 1]), np.array([0.1, 1 if axes.log_y else 2.3])
    # Look ahead of a growing curve, but not so far that its first steps are a speck.
    growing = [each for each in followed if not each.run.ended and each.run.step]
    ahead = [each.x_at(min(each.run.expected_steps, round_up(1.2 * each.run.step + 3))) for each in growing]
    left, right = extent(np.append(x, ahead), places([] if growing else every, 0), axes.log_time)
    low, high = extent(y, places(every, 1), axes.log_y)
    if axes.quantity == "accuracy":  # the differences that matter are near the top
        lines = (line[1] for each in every for line in (each.training, each.held_out))
        lowest = min((quantile(values, 0.4) for values in lines if len(values)), default=0)
        low, high = 0.8 if lowest > 0.88 else 0.5 if lowest > 0.6 else 0, 1
    margin = 0.07 * (high - low)  # room for the outermost labels
    return (left - 0.03 * (right - left), right), (low - margin, high + margin)
