"""The confusion matrix, with each digit's recall and precision along its edges."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from digitpad.basics import DIGITS, percent
from digitpad.learn.evaluation import Evaluation
from digitpad.ui.theme import current_theme, faded
from digitpad.ui.widgets.kit import LEFT, RIGHT, write

Cell = tuple[int, int]  # the true digit, and the answer

_HEADINGS, _RECALL = 1.2, 1.5  # the widths of the first and last columns, in cells
_ROWS = DIGITS + 3


class Confusion(QWidget):
    clicked = Signal(object)  # a Cell, or None for all the mistakes

    def __init__(self) -> None:
        super().__init__()
        self.evaluation: Evaluation | None = None
        self.chosen: Cell | None = None
        self.setAccessibleName("Confusion matrix")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(240, 130)

    def set_evaluation(self, evaluation: Evaluation | None, chosen: Cell | None) -> None:
        self.evaluation, self.chosen = evaluation, chosen
        self.update()

    def box(self, row: float, column: float, columns: float = 1) -> QRectF:
        width, height = self.width() / (DIGITS + _HEADINGS + _RECALL), self.height() / _ROWS
        return QRectF((column + _HEADINGS) * width, (row + 2) * height, columns * width, height)

    def paintEvent(self, _: object) -> None:
        if not (result := self.evaluation):
            return
        theme, counts, cell = current_theme(), result.confusion, self.box(0, 0)
        worst = max(1, (counts - np.diag(counts.diagonal())).max())
        with QPainter(self) as painter:
            font = painter.font()
            font.setPixelSize(
                int(min(cell.height() * 0.78, cell.width() / 2.5, 1.1 * self.fontMetrics().height()))
            )
            painter.setFont(font)
            write(painter, self.box(-2, 0, DIGITS), "read as (bottom row: precision, %)", theme.muted)
            write(painter, self.box(-1, -_HEADINGS, _HEADINGS), "true", theme.muted, LEFT)
            write(painter, self.box(-1, DIGITS, _RECALL), "recall", theme.muted, RIGHT)
            for digit in range(DIGITS):
                write(painter, self.box(-1, digit), str(digit), theme.text)
                write(painter, self.box(digit, -1), str(digit), theme.text)
                write(
                    painter,
                    self.box(digit, DIGITS, _RECALL),
                    percent(result.recall[digit], 1),
                    theme.muted,
                    RIGHT,
                )
                write(
                    painter,
                    self.box(DIGITS, digit),
                    percent(result.precision[digit], 1)[:4].rstrip(".%"),
                    theme.muted,
                )
            for (row, column), count in np.ndenumerate(counts):
                box = self.box(row, column).adjusted(0.5, 0.5, -0.5, -0.5)
                wrong = (
                    faded(theme.scale[1], 0.12 + 0.88 * min(count / worst, 1))
                    if count
                    else QColor(theme.window)
                )
                painter.fillRect(box, QColor(theme.tint) if row == column else wrong)
                write(painter, box, str(count or ""), theme.text)
            if self.chosen:
                painter.setPen(QPen(QColor(theme.accent), 2))
                painter.drawRect(self.box(*self.chosen))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        cell = self._cell_at(event.position())
        self.clicked.emit(None if cell == self.chosen else cell)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        moves: dict[int, Cell] = {
            key.Key_Left: (0, -1),
            key.Key_Right: (0, 1),
            key.Key_Up: (-1, 0),
            key.Key_Down: (1, 0),
        }
        if event.key() in moves:
            (row, column), (down, right) = self.chosen or (0, 0), moves[event.key()]
            self.clicked.emit(((row + down) % DIGITS, (column + right) % DIGITS))
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.evaluation:
            text = "Recall: how many of a digit were found. Precision: how many of an answer were right."
            if cell := self._cell_at(QPointF(event.pos())):
                count = self.evaluation.confusion[cell]
                text = f"{count:,} images of {cell[0]} were read as {cell[1]}. Click to see them."
            QToolTip.showText(event.globalPos(), text, self)
            return True
        return super().event(event)

    def _cell_at(self, position: QPointF) -> Cell | None:
        return next(
            (
                (row, column)
                for row, column in np.ndindex(DIGITS, DIGITS)
                if self.box(row, column).contains(position)
            ),
            None,
        )
