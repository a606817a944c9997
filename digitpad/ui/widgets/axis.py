"""Axes in round numbers, linear or logarithmic."""

import math

import numpy as np
import PySide6  # noqa: F401 (before pyqtgraph, which would otherwise pick another Qt)

# isort: split
import pyqtgraph as pg

from digitpad.basics import Floats


class Axis(pg.AxisItem):  # type: ignore[misc]
    """Plain numbers on a log scale too, and few enough to stay apart."""

    def __init__(self, side: str, in_percent: bool = False) -> None:
        super().__init__(side)
        self._in_percent = in_percent
        self.enableAutoSIPrefix(False)
        self.setStyle(tickLength=0, tickTextOffset=5, maxTickLevel=0, hideOverlappingLabels=False)

    def ticks(self, low: float, high: float, size: float) -> list[tuple[float, str]]:
        [(_, values)] = self.tickValues(low, high, size)
        return list(zip(values, self.tickStrings(values), strict=True))

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        most = max(4, size / (38 if self.orientation == "bottom" else 22))
        if self.logMode and high - low > 0.6:
            multiples = (1, 2, 5) if high - low < most / 3 else (1,)
            decades = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / most))
            ticks = [decade + math.log10(multiple) for decade in decades for multiple in multiples]
            return [(1, [tick for tick in ticks if low <= tick <= high])]
        start, stop = (10**low, 10**high) if self.logMode else (low, high)
        step = round_up((stop - start) / most)
        values = np.arange(math.ceil(start / step), math.floor(stop / step + 1e-9) + 1) * step
        return [(step, placed(values, self.logMode).tolist())]

    def tickStrings(self, values: list[float], *_: object) -> list[str]:
        numbers = [10**value if self.logMode else value for value in values]
        return [f"{100 * number:g}%" if self._in_percent else f"{number:g}" for number in numbers]


def placed(values: Floats, log: bool) -> Floats:
    """Where values lie along an axis. On a log scale, zero lies nowhere."""
    return np.log10(np.where(values > 0, values, np.nan)) if log else values


def round_up(value: float, fine: bool = False) -> float:
    power = 10.0 ** math.floor(math.log10(max(value, 1e-12)))
    steps = (1, 1.2, 1.5, 1.8, 2, 2.5, 3, 4, 5, 6, 8, 10) if fine else (1, 2, 5, 10)
    return next(step * power for step in steps if step * power >= value * (1 - 1e-9))


def span(values: Floats, log: bool) -> tuple[float, float]:
    """A range that holds the placed values, in round numbers so that a growing curve seldom moves it."""
    if log:
        return math.floor(5 * values.min() - 0.01) / 5, math.ceil(5 * values.max() + 0.01) / 5
    return 0, round_up(values.max(), fine=True)
