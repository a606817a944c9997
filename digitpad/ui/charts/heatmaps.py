"""A heatmap for each class, all on one colour scale."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from digitpad.common.arrays import Floats
from digitpad.model.heatmaps import Heatmaps
from digitpad.ui.charts.chart import LEFT, RIGHT, Surface, columns_of, cut_bottom, cut_top, grid

GAP = 6
SIGN = 0.8  # the strength of colour when only signs are shown
MANY = 12  # classes; more get smaller labels


@dataclass(frozen=True)
class HeatmapChart:
    """Heatmaps, and the value at the ends of their colour scale. Its targets are the classes' indices."""

    maps: Heatmaps
    limit: float
    signs_only: bool = False
    title: str = ""
    least_side: float = 1  # of a map. If they then do not fit, they run on below the area.

    def paint(self, surface: Surface, area: QRectF) -> None:
        area, count, line = QRectF(area), len(self.maps.classes), surface.line
        scale = cut_bottom(area, 1.5 * line)
        if self.title:
            surface.text(cut_top(area, line), self.title)
        surface.fit_text(0.9 * line if count > MANY else None)
        squares = grid(area, count, surface.line, GAP, self.least_side)
        is_drawing = self.maps.values.shape[1] > self.maps.cells
        for index, (square, pixels) in enumerate(
            zip(squares, surface.theme.shade(self._values()), strict=True)
        ):
            surface.image(square, pixels, smooth=is_drawing)
            surface.text(square.adjusted(-2, -surface.line, 2, -square.height()), self.maps.classes[index])
            surface.targets[index] = square
        surface.fit_text()
        self._paint_scale(surface, QRectF(scale.left(), squares[-1].bottom() + line / 2, scale.width(), line))

    def _values(self) -> Floats:
        if not self.signs_only:
            return self.maps.values / self.limit
        repeats = self.maps.values.shape[1] // self.maps.cells
        sizes = abs(self.maps.cell_values).repeat(repeats, 1).repeat(repeats, 2)
        signs: Floats = SIGN * self.maps.values / np.where(sizes, sizes, 1)
        return signs

    def _paint_scale(self, surface: Surface, strip: QRectF) -> None:
        low, high = (
            ("negative", "positive") if self.signs_only else (f"−{self.limit:.2g}", f"+{self.limit:.2g}")
        )
        room = surface.width_of(low) + GAP
        width = max(12, min(strip.width() - 2 * room, 11 * strip.height()))
        bar = QRectF(strip.center().x() - width / 2, strip.top(), width, strip.height())
        steps = np.repeat([-SIGN, 0, SIGN], 85) if self.signs_only else np.linspace(-1, 1, 255)
        surface.image(bar.adjusted(0, 1, 0, -1), surface.theme.shade(steps[None]))
        surface.text(bar, "0")
        surface.text(QRectF(bar.left() - room, bar.top(), room, bar.height()), low, surface.theme.muted, LEFT)
        surface.text(QRectF(bar.right(), bar.top(), room, bar.height()), high, surface.theme.muted, RIGHT)


@dataclass(frozen=True)
class CaptionedHeatmaps:
    """For export: one run's heatmaps or two runs', over the words that explain them."""

    charts: tuple[HeatmapChart, ...]

    def paint(self, surface: Surface, area: QRectF) -> None:
        area = QRectF(area)
        surface.paragraph(
            cut_bottom(area, 2 * surface.line), self.charts[-1].maps.caption, surface.theme.muted
        )
        for chart, box in zip(self.charts, columns_of(area, [1] * len(self.charts), 30), strict=True):
            chart.paint(surface, box)
