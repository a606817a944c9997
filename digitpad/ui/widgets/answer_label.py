"""The large answer."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QLabel, QSizePolicy

from digitpad.ui.charts.chart import Surface
from digitpad.ui.theme import current_theme

LARGEST = 5  # lines of ordinary text


class AnswerLabel(QLabel):
    """Its text is as large as fits. In a number, one digit is underlined, and a click picks another."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._colour, self._focus = "", -1
        self._edges: list[float] = []  # where each character starts, and where the last ends
        self.setObjectName("answer")
        self.setAccessibleName("Answer")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def set_answer(self, text: str, colour: str, focus: int) -> None:
        """`focus` is the index of the character to underline, or −1."""
        if (text, colour, focus) != (self.text(), self._colour, self._focus):
            self._colour, self._focus = colour, focus
            self.setText(text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(round(5.6 * self.fontMetrics().height()), LARGEST * self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, _: object) -> None:
        with QPainter(self) as painter:
            surface, text, box = Surface(painter, current_theme()), self.text(), QRectF(self.rect())
            words, line = text.split() or [""], surface.line
            widest = max(1, *map(surface.width_of, words))
            surface.fit_text(
                max(line, min(0.85 * line * box.width() / widest, box.height() / len(words))), LARGEST
            )
            if surface.width_of(text) > box.width():
                surface.paragraph(box, text, self._colour)
                return
            surface.text(box, text, self._colour)
            left = box.center().x() - surface.width_of(text) / 2
            self._edges = [left + surface.width_of(text[:end]) for end in range(len(text.rstrip("?")) + 1)]
            if 0 <= self._focus < len(self._edges) - 1:
                start, end = self._edges[self._focus : self._focus + 2]
                top = min(box.center().y() + 0.4 * surface.line, box.bottom() - 3)
                surface.fill(QRectF(start + 1, top, end - start - 2, 3), surface.theme.accent)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._focus >= 0:
            self.picked.emit(sum(edge < event.position().x() for edge in self._edges[1:-1]))
