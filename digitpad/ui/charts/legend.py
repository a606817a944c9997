"""The key to the plots' lines."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPen

from digitpad.common.wording import shortened
from digitpad.training.run import Run
from digitpad.ui.charts.chart import LEFT, Surface
from digitpad.ui.theme import Theme, faded

Key = tuple[str, QPen]


def line_keys(run: Run, colour: str, theme: Theme) -> list[Key]:
    """What each style of line means: training first, then held-out images if there are any."""
    dashed = QPen(QColor(colour), 2 * theme.zoom)
    dashed.setDashPattern([2, 2])
    keys = [("training", QPen(QColor(colour), 2 * theme.zoom))]
    if run.data.validation_count or run.data.test_count:
        keys.append((run.held_out, dashed))
    if run.best_step:
        keys.append(("★ best, then patience", QPen(faded(theme.muted, 0.2), 10 * theme.zoom)))
    if run.noisy:
        keys.append(("each batch", QPen(theme.washed(colour), 2 * theme.zoom)))
    return keys


def name_key(title: str, colour: str, theme: Theme) -> Key:
    return shortened(title, 24), QPen(QColor(colour), 5 * theme.zoom)


@dataclass(frozen=True)
class Legend:
    """Keys in as many rows as there is room for. It counts any that it cannot show."""

    keys: list[Key]

    def paint(self, surface: Surface, area: QRectF) -> None:
        line, rows = surface.line, max(1, int(area.height() // surface.line))
        left, row, top = area.left(), 0, area.center().y() - rows * line / 2
        for index, (text, pen) in enumerate(self.keys):
            width = 1.3 * line + surface.width_of(text)
            if left + width > area.right() and row + 1 < rows:
                left, row = area.left(), row + 1
            box = QRectF(left, top + row * line, width + 2, line)
            more = f"+{len(self.keys) - index} more"
            is_last = index + 1 == len(self.keys)
            if (
                row + 1 == rows
                and left + width + (0 if is_last else line + surface.width_of(more)) > area.right()
            ):
                box.setWidth(surface.width_of(more) + 2)
                surface.text(box, more, surface.theme.muted, LEFT)
                return
            surface.painter.setPen(pen)
            middle, cap = box.center().y(), pen.widthF() / 2
            surface.painter.drawLine(QLineF(left + cap, middle, left + line - cap, middle))
            surface.text(box.adjusted(1.3 * line, 0, 0, 0), text, surface.theme.muted, LEFT)
            surface.targets[index] = box
            left += width + 0.7 * line
