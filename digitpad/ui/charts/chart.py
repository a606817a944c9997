"""What every chart is, and the few things that they paint with."""

from collections.abc import Hashable
from typing import Protocol

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPen

from digitpad.common.arrays import Bytes
from digitpad.common.wording import printable
from digitpad.ui.theme import Theme

Align = Qt.AlignmentFlag
LEFT, CENTRE, RIGHT = (
    side | Align.AlignVCenter for side in (Align.AlignLeft, Align.AlignHCenter, Align.AlignRight)
)
MOST_SQUEEZED = 0.8
SMALLEST_TEXT = 8  # pixels
_FORMATS = {
    1: QImage.Format.Format_Grayscale8,
    3: QImage.Format.Format_RGB888,
    4: QImage.Format.Format_RGBA8888,
}


class Surface:
    """A painter with a theme. It also notes where each thing that can be clicked was painted."""

    def __init__(self, painter: QPainter, theme: Theme, enlarge: int = 1) -> None:
        self.painter, self.theme = painter, theme
        self.targets: dict[Hashable, QRectF] = {}
        self._enlarge = enlarge  # repeats each pixel of a small image, which an SVG viewer would blur
        self._font, self._metrics = painter.font(), painter.fontMetrics()
        self._usual_line = self.line

    @property
    def line(self) -> int:
        """The height of a line of text."""
        return self._metrics.height()

    def width_of(self, text: str) -> int:
        return self._metrics.horizontalAdvance(printable(text))

    def fit_text(self, line: float | None = None, largest: float = 1.5) -> None:
        """Set the font so that a line is about this high, and at most `largest` times its usual height."""
        font = self.painter.font()
        if line is not None:
            font.setPixelSize(max(SMALLEST_TEXT, int(0.76 * min(line, largest * self._usual_line))))
        self._set_font(self._font if line is None else font)

    def text(self, box: QRectF, text: str, colour: QColor | str = "", align: Align = CENTRE) -> None:
        """One line, cut short if it does not fit."""
        if text:
            text = self._metrics.elidedText(
                printable(text), Qt.TextElideMode.ElideRight, int(box.width()) + 1
            )
            self.painter.setPen(QColor(colour or self.theme.text))
            self.painter.drawText(box, align | Qt.TextFlag.TextDontClip, text)

    def squeezed_text(self, box: QRectF, text: str, colour: str = "", align: Align = CENTRE) -> None:
        """One line, made a little smaller if that lets it fit."""
        font = self.painter.font()
        if (room := box.width() / max(self.width_of(text), 1)) < 1:
            self.fit_text(self.line * max(room, MOST_SQUEEZED))
        self.text(box, text, colour, align)
        self._set_font(font)

    def paragraph(self, box: QRectF, text: str, colour: str = "", align: Align = CENTRE) -> None:
        self.painter.setPen(QColor(colour or self.theme.text))
        self.painter.drawText(
            box, align | Qt.TextFlag.TextWordWrap, "\n".join(map(printable, text.split("\n")))
        )

    def height_of(self, text: str, width: float) -> float:
        return self.painter.boundingRect(QRectF(0, 0, width, 0), Qt.TextFlag.TextWordWrap, text).height()

    def fill(self, box: QRectF, colour: QColor | str) -> None:
        self.painter.fillRect(box, QColor(colour))

    def outline(self, box: QRectF, colour: str) -> None:
        self.painter.setPen(QPen(QColor(colour), 2 * self.theme.zoom))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawRect(box)

    def image(self, box: QRectF, pixels: Bytes, smooth: bool = False) -> None:
        image = to_image(pixels)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        self.painter.drawImage(
            box, image if smooth or self._enlarge == 1 else image.scaled(image.size() * self._enlarge)
        )

    def _set_font(self, font: QFont) -> None:
        self.painter.setFont(font)
        self._metrics = self.painter.fontMetrics()


class Chart(Protocol):
    def paint(self, surface: Surface, area: QRectF) -> None: ...


def to_image(pixels: Bytes) -> QImage:
    """A copy of (height, width) grey, or (height, width, channels) RGB or RGBA bytes."""
    pixels = np.ascontiguousarray(pixels)
    channels = pixels[0, 0].size
    image = QImage(
        pixels.data, pixels.shape[1], pixels.shape[0], pixels.shape[1] * channels, _FORMATS[channels]
    )
    return image.convertToFormat(QImage.Format.Format_ARGB32 if channels == 4 else QImage.Format.Format_RGB32)


def columns_of(area: QRectF, shares: list[float], gap: float) -> list[QRectF]:
    """The area divided from left to right, in proportion."""
    widths = np.array(shares) / sum(shares) * (area.width() - gap * (len(shares) - 1))
    lefts = area.left() + np.cumsum(widths + gap) - widths - gap
    return [QRectF(left, area.top(), width, area.height()) for left, width in zip(lefts, widths, strict=True)]


def cut_top(area: QRectF, height: float) -> QRectF:
    """Take a strip off the top of the area, which shrinks."""
    strip = QRectF(area.left(), area.top(), area.width(), height)
    area.setTop(strip.bottom())
    return strip


def cut_bottom(area: QRectF, height: float) -> QRectF:
    area.setBottom(area.bottom() - height)
    return QRectF(area.left(), area.bottom(), area.width(), height)


def square_in(area: QRectF) -> QRectF:
    side = int(min(area.width(), area.height()))
    return QRectF(
        area.left() + (area.width() - side) // 2, area.top() + (area.height() - side) // 2, side, side
    )


def grid(area: QRectF, count: int, heading: float, gap: float, least: float = 1) -> list[QRectF]:
    """Squares in whichever grid makes them largest, each with room for a heading above it."""

    def side(columns: int) -> float:
        across = (area.width() + gap) / columns - gap
        return min(across, max(least, area.height() / -(-count // columns) - heading))

    def merit(columns: int) -> float:
        return side(columns) * (1 if count % columns == 0 else 0.8)  # full rows look tidier

    columns = max(range(count, 0, -1), key=lambda columns: (side(columns) >= least, merit(columns)))
    if side(columns) <= least:  # they do not all fit, so fill the width and run on below
        columns = max(1, min(count, int((area.width() + gap) // (least + gap))))
    size, rows = max(int(side(columns)), 1), -(-count // columns)
    left = area.left() + (area.width() + gap - columns * (size + gap)) // 2
    top = area.top() + max(0, area.height() - rows * (size + heading)) // 2 + heading
    places = (divmod(index, columns) for index in range(count))
    return [
        QRectF(left + column * (size + gap), top + row * (size + heading), size, size)
        for row, column in places
    ]
