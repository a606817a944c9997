"""The key to the plots' lines."""

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad.learn.run import Run
from digitpad.ui.theme import Theme, current_theme, faded
from digitpad.ui.widgets.kit import LEFT, painting, shortened, write

Key = tuple[str, QPen]


def keys_of(run: Run, colour: str, theme: Theme) -> list[Key]:
    dashed = QPen(QColor(colour), 2)
    dashed.setDashPattern([2, 2])
    keys = [("training", QPen(QColor(colour), 2)), (run.held_out, dashed)]
    if run.best_step:
        keys.append(("★ best, then patience", QPen(faded(theme.muted, 0.2), 10)))
    if run.noisy:
        keys.append(("each batch", QPen(theme.washed(colour), 2)))
    return keys


def name_key(title: str, colour: str) -> Key:
    return shortened(title, 24), QPen(QColor(colour), 5)


def paint_keys(painter: QPainter, box: QRectF, keys: list[Key], theme: Theme) -> None:
    """As many as fit, from left to right."""
    left, line = box.left() + 2, painter.fontMetrics().height()
    for text, pen in keys:
        width = painter.fontMetrics().horizontalAdvance(text)
        if left + 1.4 * line + width > box.right():
            return
        painter.setPen(pen)
        painter.drawLine(
            QLineF(
                left + pen.widthF() / 2, box.center().y(), left + line - pen.widthF() / 2, box.center().y()
            )
        )
        write(painter, QRectF(left + 1.3 * line, box.top(), width + 2, box.height()), text, theme.muted, LEFT)
        left += 2 * line + width


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.keys: list[Key] = []
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setToolTip("On the plots: scroll to zoom, drag to move, and double-click to see everything.")

    def set_keys(self, keys: list[Key]) -> None:
        if keys != self.keys:
            self.keys = keys
            self.update()

    def paintEvent(self, _: object) -> None:
        with painting(self) as painter:
            paint_keys(painter, QRectF(self.rect()), self.keys, current_theme())
