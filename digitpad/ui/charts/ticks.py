"""Axes in round numbers, linear or logarithmic. A place on a log axis is the logarithm of its value."""

import math

import numpy as np

from digitpad.common.arrays import Floats


def placed(values: Floats, log: bool) -> Floats:
    """Where values lie along an axis. On a log scale, zero lies nowhere."""
    return np.log10(np.where(values > 0, values, np.nan)) if log else values


def ticks(low: float, high: float, most: float, log: bool) -> list[float]:
    """The places of at most about `most` round values."""
    most = max(4, most)
    if log and high - low > 0.6:
        multiples = (1, 2, 5) if high - low < most / 3 else (1,)
        decades = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / most))
        places = [decade + math.log10(multiple) for decade in decades for multiple in multiples]
        return [place for place in places if low <= place <= high]
    start, stop = (10**low, 10**high) if log else (low, high)
    step = round_up((stop - start) / most)
    values = np.arange(math.ceil(start / step), math.floor(stop / step + 1e-9) + 1) * step
    return list(placed(values, log).tolist())


def tick_text(place: float, log: bool, in_percent: bool) -> str:
    value = 10**place if log else place
    return f"{100 * value:g}%" if in_percent else f"{value:g}"


def round_up(value: float, fine: bool = False) -> float:
    power = 10.0 ** math.floor(math.log10(max(value, 1e-12)))
    steps = (1, 1.2, 1.5, 1.8, 2, 2.5, 3, 4, 5, 6, 8, 10) if fine else (1, 2, 5, 10)
    return next(step * power for step in steps if step * power >= value * (1 - 1e-9))


def span(places: Floats, log: bool) -> tuple[float, float]:
    """A range that holds the places, in round numbers so that a growing curve seldom moves it."""
    if log:
        return math.floor(5 * places.min() - 0.01) / 5, math.ceil(5 * places.max() + 0.01) / 5
    return 0, round_up(places.max(), fine=True)
