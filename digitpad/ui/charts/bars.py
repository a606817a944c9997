"""The probability of each class, as bars."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from digitpad.model.classes import Classes
from digitpad.ui.charts.chart import LEFT, RIGHT, Surface, columns_of
from digitpad.ui.theme import faded

MOST_UPRIGHT = 12
MOST_LISTED = 5


@dataclass(frozen=True)
class BarChart:
    """All the classes side by side if their names fit, or else the likeliest few.

    Targets are their indices.
    """

    classes: Classes
    probabilities: tuple[float, ...]  # all 0 for a blank canvas
    colour: str

    def paint(self, surface: Surface, area: QRectF) -> None:
        widest = max(map(surface.width_of, self.classes[:MOST_UPRIGHT]))
        if len(self.classes) <= MOST_UPRIGHT and (widest + 2) * len(self.classes) <= area.width():
            self._paint_upright(surface, area)
        else:
            self._paint_list(surface, area)

    def _paint_upright(self, surface: Surface, area: QRectF) -> None:
        theme, line, top = surface.theme, surface.line, max(self.probabilities)
        for index, box in enumerate(columns_of(area, [1] * len(self.classes), 0)):
            share, margin = self.probabilities[index], max(0.14 * box.width(), box.width() / 2 - 1.5 * line)
            is_top = index == self.probabilities.index(top) and top > 0
            bar = box.adjusted(margin, line, -margin, -line)
            surface.fill(bar, theme.window)
            bar.setTop(bar.bottom() - share * bar.height())
            surface.fill(bar, faded(self.colour, 1 if is_top else 0.55))
            name = QRectF(box.left(), box.bottom() - line, box.width(), line)
            surface.text(name, self.classes[index], theme.text if is_top else theme.muted)
            if is_top:
                room = surface.width_of(">99%")
                left = min(max(area.left(), box.center().x() - room / 2), area.right() - room)
                surface.text(QRectF(left, box.top(), room, line), _percent(share))
            surface.targets[index] = box

    def _paint_list(self, surface: Surface, area: QRectF) -> None:
        theme, height = surface.theme, area.height() / MOST_LISTED
        likeliest = np.argsort(-np.array(self.probabilities), kind="stable")[:MOST_LISTED].tolist()
        for place, index in enumerate(likeliest):
            box, share = (
                QRectF(area.left(), area.top() + place * height, area.width(), height),
                self.probabilities[index],
            )
            name, bar, value = columns_of(box, [4, 4, 2.2], 5)
            colour = theme.text if place == 0 and share else theme.muted
            surface.text(name, self.classes[index], colour, RIGHT)
            surface.fill(bar := bar.adjusted(0, 3, 0, -3), theme.window)
            bar.setWidth(share * bar.width())
            surface.fill(bar, faded(self.colour, 0.55 if place else 1))
            surface.text(value, _percent(share) if any(self.probabilities) else "", colour, LEFT)
            surface.targets[index] = box


def _percent(share: float) -> str:
    return ">99%" if share > 0.995 else f"{share:.0%}"
