"""The confusion matrix, with each class's recall and precision along its edges."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF

from digitpad.common.wording import percent
from digitpad.model.evaluation import Evaluation
from digitpad.ui.charts.chart import RIGHT, Surface
from digitpad.ui.theme import faded

Cell = tuple[int, int]  # the true class, and the answer

MOST_SHOWN = 10
RECALL_WIDTH = 1.6  # in cells


@dataclass(frozen=True)
class ConfusionChart:
    """Of many classes, it shows those that are most confused with one another. Its targets are cells."""

    result: Evaluation
    chosen: Cell | None = None

    @property
    def shown(self) -> list[int]:
        size = len(self.result.classes)
        wrong = self.result.confusion * (1 - np.eye(size, dtype=int))
        worst_first = np.argsort(-wrong, axis=None, kind="stable")[: 10 * MOST_SHOWN]
        in_order = [*np.column_stack(np.divmod(worst_first, size)).ravel().tolist(), *range(size)]
        return sorted(list(dict.fromkeys(in_order))[:MOST_SHOWN])

    def paint(self, surface: Surface, area: QRectF) -> None:
        theme, result, shown = surface.theme, self.result, self.shown
        counts, names, size = (
            result.confusion[np.ix_(shown, shown)],
            [result.classes[i] for i in shown],
            len(shown),
        )
        height = min(area.height() / (size + 3), 3.5 * surface.line)
        surface.fit_text(min(1.05 * height, area.width() / (size + 3.5) / 1.85))
        # Long names do not fit over the columns, so rows and columns are then matched by letter.
        lettered = max(map(surface.width_of, names)) > area.width() / (size + 4)
        letters = [chr(ord("a") + index) for index in range(size)] if lettered else names
        rows = (
            [f"{name} ({letter})" for name, letter in zip(names, letters, strict=True)] if lettered else names
        )
        margin = min(max(map(surface.width_of, [*rows, "precision"])) + 10, 0.3 * area.width())
        width = (area.width() - margin) / (size + RECALL_WIDTH)
        surface.fit_text(min(surface.line, width / 1.75))

        def box(row: int, column: int, columns: float = 1) -> QRectF:
            return QRectF(
                area.left() + margin + column * width,
                area.top() + (row + 2) * height,
                columns * width,
                height,
            )

        def heading(row: int) -> QRectF:
            return QRectF(area.left(), box(row, 0).top(), margin - 5, height)

        some = f" (the {size} most confused of {len(result.classes)})" if size < len(result.classes) else ""
        surface.text(box(-2, 0, size), f"read as{some}", theme.muted)
        surface.text(heading(-1), "true", theme.muted, RIGHT)
        surface.text(heading(size), "precision", theme.muted, RIGHT)
        surface.text(box(-1, size, RECALL_WIDTH), "recall", theme.muted, RIGHT)
        for place, index in enumerate(shown):
            surface.text(box(-1, place), letters[place])
            surface.text(heading(place), rows[place], align=RIGHT)
            surface.text(box(place, size, RECALL_WIDTH), percent(result.recall[index], 1), theme.muted, RIGHT)
            surface.text(
                box(size, place).adjusted(-4, 0, 4, 0), percent(result.precision[index], 0), theme.muted
            )
        worst = max(1, (counts - np.diag(counts.diagonal())).max())
        for (row, column), count in np.ndenumerate(counts):
            cell = surface.targets[shown[row], shown[column]] = box(row, column)
            wrong = faded(theme.scale[1], 0.12 + 0.88 * min(count / worst, 1)) if count else theme.window
            surface.fill(cell.adjusted(0.5, 0.5, -0.5, -0.5), theme.tint if row == column else wrong)
            surface.text(cell.adjusted(-4, 0, 4, 0), str(count or ""))
        if self.chosen in surface.targets:
            surface.outline(surface.targets[self.chosen], theme.accent)
        surface.fit_text()
