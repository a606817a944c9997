"""A widget that shows a chart, and says what in it was clicked."""

from collections.abc import Hashable

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad.ui.charts.chart import Chart, Surface
from digitpad.ui.theme import current_theme

_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class ChartView(QWidget):
    """A chart, or a few words while there is none. The arrow keys move among the chart's targets."""

    clicked = Signal(object)  # a target
    hovered = Signal()

    def __init__(self, name: str, lines: float = 5) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.words = ""
        self.targets: dict[Hashable, QRectF] = {}  # as last painted
        self.pointer: QPointF | None = None
        self._lines, self._current = lines, QRectF()
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def set_chart(self, chart: Chart | None, words: str = "") -> None:
        if chart != self.chart or words != self.words:
            self.chart, self.words = chart, words
            self.update()

    def set_lines(self, lines: float) -> None:
        """Its least height, in lines of text."""
        if lines != self._lines:
            self._lines = lines
            self.updateGeometry()

    def target_at(self, position: QPointF | None) -> Hashable | None:
        found = (
            target for target, box in self.targets.items() if position is not None and box.contains(position)
        )
        return next(found, None)

    def minimumSizeHint(self) -> QSize:
        line = self.fontMetrics().height()
        return QSize(8 * line, round(self._lines * line))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, _: object) -> None:
        with QPainter(self) as painter:
            surface, area = Surface(painter, current_theme()), QRectF(self.rect())
            if self.chart:
                self.chart.paint(surface, area)
            else:
                surface.paragraph(area, self.words, surface.theme.muted)
            self.targets = surface.targets
            if self.hasFocus():
                surface.outline(area, surface.theme.accent)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose(self.target_at(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = event.position()
        self.hovered.emit()

    def leaveEvent(self, _: object) -> None:
        self.pointer = None
        self.hovered.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _ARROWS:
            super().keyPressEvent(event)
        elif self._current.isNull():
            self._choose(next(iter(self.targets), None))
        else:
            right, down = _ARROWS[event.key()]
            step = QPointF(right * self._current.width(), down * self._current.height())
            self._choose(self.target_at(self._current.center() + step))

    def _choose(self, target: Hashable | None) -> None:
        if target is not None:
            self._current = self.targets[target]
            self.clicked.emit(target)
