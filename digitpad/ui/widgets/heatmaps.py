"""Ten heatmaps on one colour scale, with its colour bar."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from digitpad.basics import DIGITS
from digitpad.learn.heatmaps import Heatmaps
from digitpad.ui.theme import Theme, current_theme
from digitpad.ui.widgets.kit import LEFT, RIGHT, to_image, write

GAP = 6


class HeatmapGrid(QWidget):
    hovered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.maps: Heatmaps | None = None
        self.limit, self.signs_only, self.title = 1.0, False, ""
        self._pointer: QPointF | None = None
        self.setAccessibleName("Weight heatmaps")
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(150, 90)

    def set_maps(self, maps: Heatmaps, limit: float, signs_only: bool, title: str = "") -> None:
        if maps is not self.maps or (limit, signs_only, title) != (self.limit, self.signs_only, self.title):
            self.maps, self.limit, self.signs_only, self.title = maps, limit, signs_only, title
            self.update()

    def squares(self, area: QRectF | None = None, line: float = 0) -> list[QRectF]:
        """Where each digit's map goes: in whichever grid makes them largest."""
        area, line = area or QRectF(self.rect()), line or self.fontMetrics().height()
        height = area.height() - 1.5 * line  # the colour bar's strip

        def side(columns: int) -> int:
            return int(min((area.width() + GAP) / columns - GAP, height / -(-DIGITS // columns) - line))

        columns = max((5, 10, 4), key=lambda columns: side(columns) * (0.8 if columns == 4 else 1))
        size, rows = max(side(columns), 1), -(-DIGITS // columns)
        left = area.left() + (area.width() + GAP - columns * (size + GAP)) // 2
        top = area.top() + (height - rows * (size + line)) // 2 + line
        places = (divmod(digit, columns) for digit in range(DIGITS))
        return [
            QRectF(left + column * (size + GAP), top + row * (size + line), size, size)
            for row, column in places
        ]

    def paintEvent(self, _: object) -> None:
        with QPainter(self) as painter:
            self.paint(painter, QRectF(self.rect()), current_theme())

    def paint(self, painter: QPainter, area: QRectF, theme: Theme, enlarge: int = 1) -> None:
        """`enlarge` repeats each pixel, for SVG viewers, which would blur a small image."""
        if not self.maps:
            return
        line = painter.fontMetrics().height()
        squares = self.squares(area, line)
        strokes = self.maps.values.shape[1] > self.maps.cells
        values = self.maps.values / self.limit
        if self.signs_only:
            sizes = abs(self.maps.cell_values).repeat(n := values.shape[1] // self.maps.cells, 1).repeat(n, 2)
            values = 0.8 * self.maps.values / np.where(sizes, sizes, 1)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, strokes)
        for digit, (square, pixels) in enumerate(zip(squares, theme.shade(values), strict=True)):
            image = to_image(pixels)
            painter.drawImage(
                square, image if strokes or enlarge == 1 else image.scaled(image.size() * enlarge)
            )
            write(
                painter,
                QRectF(square.left(), square.top() - line, square.width(), line),
                str(digit),
                theme.text,
            )
        left, right = squares[0].left(), max(square.right() for square in squares)
        self._paint_scale(painter, QRectF(left, squares[-1].bottom() + line / 2, right - left, line), theme)

    def _paint_scale(self, painter: QPainter, strip: QRectF, theme: Theme) -> None:
        metrics = painter.fontMetrics()
        low, high = (
            ("negative", "positive") if self.signs_only else (f"−{self.limit:.2g}", f"+{self.limit:.2g}")
        )
        room = metrics.horizontalAdvance(low) + GAP
        width = min(strip.width() * (0.55 if self.title else 1) - 2 * room, 11 * strip.height())
        left = strip.right() - room - width if self.title else strip.center().x() - width / 2
        bar = QRectF(left, strip.top(), max(width, 12), strip.height())
        steps = np.repeat([-0.8, 0, 0.8], 85) if self.signs_only else np.linspace(-1, 1, 255)
        painter.drawImage(bar.adjusted(0, 1, 0, -1), to_image(theme.shade(steps[None])))
        write(painter, bar, "0", theme.text)
        write(painter, QRectF(bar.left() - room, bar.top(), room, bar.height()), low, theme.muted, LEFT)
        write(painter, QRectF(bar.right(), bar.top(), room, bar.height()), high, theme.muted, RIGHT)
        strip.setRight(bar.left() - room - GAP)
        write(
            painter,
            strip,
            metrics.elidedText(self.title, Qt.TextElideMode.ElideRight, int(strip.width())),
            theme.text,
            LEFT,
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self.hovered.emit()

    def leaveEvent(self, _: object) -> None:
        self._pointer = None
        self.hovered.emit()

    def readout(self) -> str:
        """The value under the pointer, in words, if there is one."""
        if (position := self._pointer) is None:
            return ""
        for digit, square in enumerate(self.squares()):
            if self.maps and square.contains(position):
                place = (position - square.topLeft()) * self.maps.cells / square.width()
                row, column = (min(int(index), self.maps.cells - 1) for index in (place.y(), place.x()))
                value = self.maps.cell_values[digit, row, column]
                return f"Digit {digit}, row {row}, column {column}: {self.maps.quantity} {value:+.4f}"
        return ""
