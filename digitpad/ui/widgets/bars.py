"""Ten probability bars."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad.basics import DIGITS, Floats
from digitpad.ui.theme import current_theme, faded
from digitpad.ui.widgets.kit import painting, write


class Bars(QWidget):
    clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.probabilities: Floats | None = None
        self._colour = ""
        self.setAccessibleName("Probability of each digit")
        self.setToolTip("The probability of each digit. Click one, or type it, to see why it lost.")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setMinimumHeight(5 * self.fontMetrics().height())

    def set_probabilities(self, probabilities: Floats | None, colour: str) -> None:
        if probabilities is not self.probabilities or colour != self._colour:
            self.probabilities, self._colour = probabilities, colour
            self.update()

    def paintEvent(self, _: object) -> None:
        theme, line, width = current_theme(), self.fontMetrics().height(), self.width() / DIGITS
        floor = self.height() - line
        p = [0.0] * DIGITS if self.probabilities is None else self.probabilities.tolist()
        with painting(self) as painter:
            for digit, share in enumerate(p):
                top = share == max(p) > 0
                track = QRectF(digit * width + 0.14 * width, line, 0.72 * width, floor - line)
                painter.fillRect(track, QColor(theme.tint if self.hasFocus() else theme.window))
                track.setTop(floor - share * track.height())
                painter.fillRect(track, faded(self._colour, 1 if top else 0.55))
                write(
                    painter,
                    QRectF(digit * width, floor, width, line),
                    str(digit),
                    theme.text if top else theme.muted,
                )
            if max(p):
                room = self.fontMetrics().horizontalAdvance(">99%")
                left = min(max(0, (p.index(max(p)) + 0.5) * width - room / 2), self.width() - room)
                write(
                    painter,
                    QRectF(left, 0, room, line),
                    ">99%" if max(p) > 0.995 else f"{max(p):.0%}",
                    theme.text,
                )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit(min(DIGITS - 1, int(event.position().x() / self.width() * DIGITS)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in list("0123456789"):
            self.clicked.emit(int(event.text()))
        else:
            super().keyPressEvent(event)
