"""The plots, painted for export. pyqtgraph's own lines rely on a part of SVG that slide programs lack."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from digitpad.ui.charts.chart import RIGHT, Surface, columns_of, cut_bottom, cut_top
from digitpad.ui.charts.curves import Trace, ranges
from digitpad.ui.charts.legend import Legend, line_keys, name_key
from digitpad.ui.charts.ticks import tick_text, ticks

MOST_LEGEND_ROWS = 4
NAMES_IN_A_ROW = 4  # about


@dataclass(frozen=True)
class CurvesChart:
    """The traces of each plot."""

    plots: list[list[Trace]]

    def paint(self, surface: Surface, area: QRectF) -> None:
        area, theme, line, traces = QRectF(area), surface.theme, surface.line, self.plots[0]
        rows = min(MOST_LEGEND_ROWS, -(-len(traces) // NAMES_IN_A_ROW))
        names = [name_key(trace.title, trace.colour, theme) for trace in traces]
        Legend(names).paint(surface, cut_top(area, rows * line).adjusted(4 * line, 0, 0, 0))
        styles = dict(key for trace in traces for key in line_keys(trace.lines.run, theme.muted, theme))
        drawn = [key for key in styles.items() if key[0] in ("training", "validation", "test")]
        Legend(drawn).paint(surface, cut_top(area, 1.5 * line).adjusted(4 * line, 0, 0, 0))
        cut_bottom(area, 2.4 * line)
        for each, box in zip(self.plots, columns_of(area, [1] * len(self.plots), line), strict=True):
            _paint_plot(surface, box.adjusted(4 * line, line / 2, -line / 2, 0), each)


def _paint_plot(surface: Surface, box: QRectF, traces: list[Trace]) -> None:
    axes, painter, line = traces[0].lines.axes, surface.painter, surface.line
    across, up = ranges(traces, axes)

    def point(x: float, y: float) -> QPointF:
        right, high = (x - across[0]) / np.ptp(across), (y - up[0]) / np.ptp(up)
        return QPointF(box.left() + right * box.width(), box.bottom() - high * box.height())

    for y in ticks(*up, box.height() / 44, axes.log_y):
        rule = QRectF(box.left(), point(0, y).y(), box.width(), 0.7)
        surface.fill(rule, surface.theme.line)
        text = tick_text(y, axes.log_y, axes.quantity == "accuracy")
        surface.text(QRectF(box.left() - 66, rule.top() - line / 2, 60, line), text, align=RIGHT)
    for x in ticks(*across, box.width() / 48, axes.log_time):
        surface.text(
            QRectF(point(x, 0).x() - 40, box.bottom(), 80, 1.3 * line), tick_text(x, axes.log_time, False)
        )
    surface.text(QRectF(box.left(), box.bottom() + 1.3 * line, box.width(), line), axes.time_label)
    painter.save()
    painter.translate(box.left() - 3.5 * line, box.center().y())
    painter.rotate(-90)
    surface.text(QRectF(-50, -line / 2, 100, line), axes.quantity)
    painter.restore()

    painter.save()
    painter.setClipRect(box)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for trace in traces:
        keys = line_keys(trace.lines.run, trace.colour, surface.theme)
        for (xs, ys), (_, pen) in zip((trace.lines.training, trace.lines.held_out), keys, strict=False):
            painter.setPen(pen)
            painter.drawPolyline([point(x, y) for x, y in zip(xs, ys, strict=True)])
    painter.restore()
