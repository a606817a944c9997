"""A live plot of loss or of accuracy, with the curves of any number of runs."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent
from PySide6.QtWidgets import QGraphicsItem

# isort: split
import pyqtgraph as pg  # after PySide6, or it might pick another Qt

from digitpad.ui.charts.curves import Axes, Trace, ranges
from digitpad.ui.charts.ticks import tick_text, ticks
from digitpad.ui.theme import Theme, faded

# Only the selected run's curves change often. Qt keeps a picture of each other one until the axes change.
REPAINTED, KEPT = QGraphicsItem.CacheMode.NoCache, QGraphicsItem.CacheMode.DeviceCoordinateCache


class Axis(pg.AxisItem):  # type: ignore[misc]
    """Plain numbers on a log scale too, and few enough to stay apart."""

    def __init__(self, side: str, in_percent: bool = False) -> None:
        super().__init__(side)
        self.zoom, self._in_percent = 1.0, in_percent
        self.enableAutoSIPrefix(False)
        self.setStyle(tickLength=0, tickTextOffset=5, maxTickLevel=0, hideOverlappingLabels=False)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        room = self.zoom * (38 if self.orientation == "bottom" else 22)  # for one label
        return [(1, ticks(low, high, size / room, self.logMode))]

    def tickStrings(self, places: list[float], *_: object) -> list[str]:
        return [tick_text(place, self.logMode, self._in_percent) for place in places]


class CurvePlot(pg.PlotWidget):  # type: ignore[misc]
    """It draws again only the traces that have changed."""

    hovered = Signal(object)  # the place along the horizontal axis, or None

    def __init__(self, quantity: str) -> None:
        axis_items = {"left": Axis("left", in_percent=quantity == "accuracy"), "bottom": Axis("bottom")}
        super().__init__(axisItems=axis_items, enableMenu=False)
        self.axes, self.zoomed = Axes(quantity), False
        self.drawn: dict[Trace, list[Any]] = {}  # three curves each: batches, training, held-out
        self._theme: Theme | None = None
        self._moment = pg.InfiniteLine()
        self.patience = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        self.best = pg.ScatterPlotItem(symbol="star", pen=None)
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

    def show_traces(
        self, traces: list[Trace], axes: Axes, theme: Theme, moment: float | None, hold: bool
    ) -> None:
        """`moment` is the place on the horizontal axis that the timeline shows. `hold` keeps the ranges."""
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
            self._mark_early_stopping(theme)
        if restyled or not hold:
            self._fit()
        self._moment.setVisible(moment is not None)
        self._moment.setPos(moment or 0)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.hovered.emit(self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint())).x())

    def leaveEvent(self, _: object) -> None:
        self.hovered.emit(None)

    def mouseDoubleClickEvent(self, _: object) -> None:
        self.zoomed = False
        self._fit()

    def _note_zoom(self, *_: object) -> None:
        self.zoomed = True

    def _restyle(self, axes: Axes, theme: Theme) -> None:
        self.axes, self._theme, self.zoomed = axes, theme, False
        self.setBackground(QColor(theme.card))
        sides = ("left", "y", axes.log_y, axes.quantity), ("bottom", "x", axes.log_time, axes.time_label)
        for side, letter, log, title in sides:
            axis = self.getAxis(side)
            axis.logMode = log  # its setter would also switch the view box, whose items we place ourselves
            axis.zoom = theme.zoom
            axis.setPen(theme.line)
            axis.setTickPen(theme.muted)
            axis.setTextPen(theme.muted)
            axis.setTickFont(self.font())
            axis.label.setFont(self.font())
            axis.setLabel(title, color=theme.muted)
            reach = 50 if log else 1e9  # zooming out further would overflow
            self.getViewBox().setLimits(**{f"{letter}Min": -reach, f"{letter}Max": reach})
        self.getAxis("left").setWidth(
            self.fontMetrics().horizontalAdvance("100%") + self.fontMetrics().height() + 11
        )
        self.getAxis("bottom").setHeight(2 * self.fontMetrics().height() + 4)
        self._moment.setPen(pg.mkPen(theme.text, width=theme.zoom))
        self.patience.setBrush(faded(theme.muted, 0.13))

    def _new_curves(self) -> list[Any]:
        curves = [pg.PlotCurveItem() for _ in range(3)]
        for curve in curves:
            self.addItem(curve, ignoreBounds=True)
        return curves

    def _draw(self, trace: Trace, theme: Theme, curves: list[Any]) -> list[Any]:
        scale = self.devicePixelRatioF() * theme.zoom  # pyqtgraph's pens count the screen's own pixels
        width, lines = 2 * scale if trace.bold else 1, trace.lines
        batches = lines.batches if trace.selected and lines.run.noisy else (np.empty(0), np.empty(0))
        styled = [
            (batches, pg.mkPen(theme.washed(trace.colour))),
            (lines.training, pg.mkPen(trace.colour, width=width)),
            (
                lines.held_out,
                pg.mkPen(trace.colour, width=width, dash=[4 * scale / width, 5 * scale / width]),
            ),
        ]
        for curve, ((x, y), pen) in zip(curves, styled, strict=True):
            in_front = curve is not curves[0]
            curve.setData(x, y, pen=pen, antialias=in_front, skipFiniteCheck=True)
            curve.setVisible(bool(len(x)))
            curve.setCacheMode(REPAINTED if trace.selected else KEPT)
            curve.setZValue(1 + trace.selected if in_front else 0)
        return curves

    def _mark_early_stopping(self, theme: Theme) -> None:
        """For the selected run, or else for the last one plotted that stops early."""
        marked = sorted(
            (trace for trace in self.drawn if trace.lines.run.best_step), key=lambda each: each.selected
        )
        self.best.setVisible(bool(marked))
        self.patience.setVisible(bool(marked))
        for lines, _, colour, *_ in marked[-1:]:
            self.best.setData(*lines.best, brush=colour, size=16 * theme.zoom)
            self.patience.setRegion(
                (lines.x_at(lines.run.best_step or 0), lines.x_at(lines.run.patience or 0))
            )

    def _fit(self) -> None:
        if not self.zoomed:
            across, up = ranges(list(self.drawn), self.axes)
            if not np.allclose([across, up], self.viewRange(), atol=0):
                self.setRange(xRange=across, yRange=up, padding=0)
