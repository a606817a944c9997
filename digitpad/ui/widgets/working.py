"""Softmax worked through with the actual numbers: from ten scores to ten probabilities."""

import numpy as np
from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad.basics import DIGITS
from digitpad.learn.answer import Answer
from digitpad.ui.theme import current_theme, faded
from digitpad.ui.widgets.kit import RIGHT, write

_RIGHT_EDGES = (0.12, 0.32, 0.72, 0.98)


class Working(QWidget):
    clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[str]] = []
        self._marked = 0, 0
        self.setAccessibleName("From scores to probabilities")
        self.setToolTip(
            "A score is the weights times the features, plus the bias. Softmax takes the top score from "
            "each, raises e to that power, and divides by the sum."
        )
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(220, 130)

    def set_answer(self, answer: Answer, rival: int) -> None:
        powers = np.exp(answer.scores - answer.scores.max())
        columns = zip(answer.scores, powers, answer.probabilities, strict=True)
        self.rows = [
            ["digit", "score", "exp(score − top)", f"÷ {powers.sum():.4f}"],
            *(
                [str(digit), f"{score:+.2f}", f"{power:.4f}", f"{p:.2%}"]
                for digit, (score, power, p) in enumerate(columns)
            ),
            ["sum", "", f"{powers.sum():.4f}", f"{answer.probabilities.sum():.2%}"],
        ]
        self._marked = answer.digit, rival
        self.update()

    def paintEvent(self, _: object) -> None:
        theme, height = current_theme(), self.height() / (DIGITS + 2)
        with QPainter(self) as painter:
            font = painter.font()
            font.setPixelSize(int(min(height * 0.78, self.width() / 23, 1.1 * self.fontMetrics().height())))
            painter.setFont(font)
            for digit, colour in zip(self._marked, (theme.scale[-2], theme.scale[1]), strict=True):
                painter.fillRect(QRectF(0, (digit + 1) * height, self.width(), height), faded(colour, 0.3))
            for index in 1, DIGITS + 1:
                painter.fillRect(QRectF(0, int(index * height), self.width(), 1), QColor(theme.line))
            for index, cells in enumerate(self.rows):
                for text, right in zip(cells, _RIGHT_EDGES, strict=True):
                    box = QRectF(0, index * height, right * self.width(), height)
                    write(painter, box, text, theme.text if index - 1 in self._marked else theme.muted, RIGHT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (digit := int(event.position().y() / self.height() * (DIGITS + 2)) - 1) in range(DIGITS):
            self.clicked.emit(digit)
