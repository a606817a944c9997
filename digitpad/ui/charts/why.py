"""Why this answer: the evidence over the model's view, and softmax worked through with the actual numbers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF

from digitpad.common.arrays import quantile
from digitpad.model.answer import Answer, Evidence
from digitpad.ui.charts.chart import RIGHT, Surface, columns_of, cut_bottom, cut_top, square_in
from digitpad.ui.theme import faded

MOST_ROWS = 10


@dataclass(frozen=True)
class WhyChart:
    """An answer against one rival class. Its targets are the classes' indices."""

    answer: Answer
    rival: int
    speaker: str

    @cached_property
    def evidence(self) -> Evidence:
        return self.answer.evidence(self.rival)

    @property
    def total(self) -> str:
        (ink, bias), rival = self.evidence, self.answer.model.classes[self.rival]
        return (
            f"blue {ink[ink > 0].sum():+.2f}, red {ink[ink < 0].sum():+.2f}, biases {bias:+.2f}: "
            f"{self.answer.label} scores {ink.sum() + bias:.2f} more than {rival}"
        )

    @cached_property
    def rows(self) -> list[tuple[int | None, list[str]]]:
        """The table's cells, each row with its class."""
        answer, classes = self.answer, self.answer.model.classes
        powers, p = np.exp(answer.scores - answer.scores.max()), answer.probabilities
        shown = list(range(len(classes)))
        if len(classes) > MOST_ROWS:
            shown = list(dict.fromkeys([answer.index, self.rival, *answer.ranking]))[: MOST_ROWS - 1]
        rows: list[tuple[int | None, list[str]]] = [
            (None, ["class", "score", "exp(score − top)", "probability"])
        ]
        rows += [
            (i, [classes[i], f"{answer.scores[i]:+.2f}", f"{powers[i]:.4f}", f"{p[i]:.2%}"]) for i in shown
        ]
        if others := [index for index in answer.ranking if index not in shown]:
            rows.append(
                (None, [f"{len(others)} others", "", f"{powers[others].sum():.4f}", f"{p[others].sum():.2%}"])
            )
        return [*rows, (None, ["sum", "", f"{powers.sum():.4f}", f"{p.sum():.2%}"])]

    def paint(self, surface: Surface, area: QRectF) -> None:
        area, rival = QRectF(area), self.answer.model.classes[self.rival]
        heading = f"{self.speaker}: blue counts for {self.answer.label}, and red for {rival}"
        surface.text(cut_top(area, 1.3 * surface.line), heading)
        surface.text(cut_bottom(area, 1.3 * surface.line), self.total, surface.theme.muted)
        picture, table = columns_of(area, [2, 3], 12)

        # Where the evidence is weak, the ink shows through in grey.
        strength = self.evidence.pixels / (quantile(abs(self.evidence.pixels), 0.99) or 1)
        grey = (0.3 * self.answer.view / 255 * (1 - abs(strength).clip(max=1)))[..., None]
        surface.image(
            square_in(picture), (surface.theme.shade(strength) * (1 - grey) + 128 * grey).astype(np.uint8)
        )
        self._paint_table(surface, table)

    def _paint_table(self, surface: Surface, area: QRectF) -> None:
        theme, height = surface.theme, min(area.height() / len(self.rows), 2.2 * surface.line)
        cut_top(area, (area.height() - height * len(self.rows)) / 2)
        surface.fit_text(min(1.05 * height, area.width() / 21))
        marked = {self.answer.index: theme.scale[-2], self.rival: theme.scale[1]}
        for place, (index, cells) in enumerate(self.rows):
            box = cut_top(area, height)
            if index is not None:
                surface.targets[index] = box
            if index in marked:
                surface.fill(box, faded(marked[index], 0.3))
            if place in (1, len(self.rows) - 1):
                surface.fill(QRectF(box.left(), int(box.top()), box.width(), 1), theme.line)
            for text, cell in zip(
                cells, columns_of(box.adjusted(0, 0, -6, 0), [4.5, 4, 9, 6], 4), strict=True
            ):
                surface.text(cell, text, theme.text if index in marked else theme.muted, RIGHT)
        surface.fit_text()
