"""Two charts that only lessons show: an image as numbers, and a score as a sum of products."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from digitpad.common.arrays import SIDE, quantile
from digitpad.model.answer import Answer
from digitpad.ui.charts.chart import Surface, columns_of, cut_bottom, cut_top, square_in


@dataclass(frozen=True)
class NumbersChart:
    """The value of each pixel, written on it."""

    answer: Answer

    def paint(self, surface: Surface, area: QRectF) -> None:
        area, image = QRectF(area), self.answer.image
        caption = f"{SIDE} rows × {SIDE} columns = {SIDE**2} numbers, from 0 (paper) to 255 (ink)"
        surface.text(cut_bottom(area, 1.6 * surface.line), caption)
        height = area.height() / SIDE
        width = min(area.width() / SIDE, 1.4 * height)
        box = QRectF(area.center().x() - width * SIDE / 2, area.top(), width * SIDE, area.height())
        surface.image(box, image)
        for column in range(1, SIDE):  # or neighbouring numbers would run together
            surface.fill(QRectF(round(box.left() + column * width), box.top(), 1, box.height()), "#374151")
        surface.fit_text(min(height, width / 1.6))
        for (row, column), value in np.ndenumerate(image):
            cell = QRectF(box.left() + column * width - 4, box.top() + row * height, width + 8, height)
            surface.text(cell, str(value), "#000000" if value > 127 else "#ffffff" if value else "#6b7280")
        surface.fit_text()


@dataclass(frozen=True)
class ScoreChart:
    """The features times one class's weights, for the answer and for a rival."""

    answer: Answer
    rival: int

    def paint(self, surface: Surface, area: QRectF) -> None:
        area, answer, model = QRectF(area), self.answer, self.answer.model
        height, theme = area.height() / 2, surface.theme
        weights, cells, _ = model.feature_map.picture(model.weights)
        limit = quantile(abs(weights), 0.995) or 1
        for index in answer.index, self.rival:
            row, name = cut_top(area, height).adjusted(0, 6, 0, -6), model.classes[index]
            products = model.feature_map.attribute(answer.image, model.weights[index] * answer.features)
            pictures = {
                "the image": answer.view,
                f"the weights of {name}": theme.shade(weights[index] / limit),
                "pixel by pixel": theme.shade(products / limit),
            }
            *boxes, total = columns_of(row, [3, 3, 3, 2.6], 2 * surface.line)
            for (title, pixels), box, sign in zip(pictures.items(), boxes, "×=→", strict=True):
                square = square_in(box.adjusted(0, 1.3 * surface.line, 0, 0))
                surface.image(square, pixels, smooth=len(pixels) > max(cells, SIDE))
                surface.text(
                    QRectF(box.left(), square.top() - 1.3 * surface.line, box.width(), surface.line), title
                )
                gap = QRectF(box.right(), square.top(), 2 * surface.line, square.height())
                surface.fit_text(1.5 * surface.line)
                surface.text(gap, sign, theme.accent)
                surface.fit_text()
            sums = f"their sum {products.sum():+.2f}\nthe bias {model.bias[index]:+.2f}"
            surface.paragraph(total, f"\n{sums}\n\nscore of {name}: {answer.scores[index]:+.2f}")
