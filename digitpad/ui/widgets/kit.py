"""Small helpers for building and painting widgets."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAction, QColor, QImage, QPainter
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from digitpad.basics import Bytes

Widget = TypeVar("Widget", bound=QWidget)

Align = Qt.AlignmentFlag
LEFT, CENTRE, RIGHT = (
    side | Align.AlignVCenter for side in (Align.AlignLeft, Align.AlignHCenter, Align.AlignRight)
)
STRETCH = None
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None  # a tuple gives a share of the spare room


def row(*items: Item, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = 6, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def _filled(layout: QBoxLayout, items: tuple[Item, ...], spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        part, share = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, share)
        else:
            layout.addLayout(part, share)
    return layout


class Card(QFrame):
    def __init__(self, role: str = "card") -> None:
        super().__init__()
        self.setProperty("role", role)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A label whose text is never taken for HTML."""
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    return result


class Line(QWidget):
    """One line of changing text, cut short to fit. Unlike a label, it never causes a new layout."""

    def __init__(self, muted: bool = True, align: Qt.AlignmentFlag = LEFT) -> None:
        super().__init__()
        self.text, self._muted, self._align = "", muted, align
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(self.fontMetrics().height() + 2)

    def set_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, _: object) -> None:
        with painting(self) as painter:
            colour = self.palette().placeholderText() if self._muted else self.palette().text()
            text = self.fontMetrics().elidedText(self.text, Qt.TextElideMode.ElideRight, self.width())
            write(painter, QRectF(self.rect()), text, colour.color(), self._align)


def described(widget: Widget, tip: str = "", name: str = "") -> Widget:
    """The widget, with a tooltip and, if it shows no text, a name for screen readers."""
    widget.setToolTip(tip)
    widget.setAccessibleName(name)
    return widget


def button(action: QAction, with_text: bool = False) -> QToolButton:
    result = QToolButton()
    result.setDefaultAction(action)
    result.setAccessibleName(action.iconText())
    if with_text:
        result.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return result


def choice(name: str, tip: str, options: dict[str, str]) -> QComboBox:
    """A drop-down of values, each with its label."""
    box = QComboBox()
    for value, text in options.items():
        box.addItem(text, value)
    return described(box, tip, name)


def choose(box: QComboBox, value: object) -> None:
    box.setCurrentIndex(max(0, box.findData(value)))


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def literal(text: str) -> str:
    """Text for a button or a menu, where a lone & would mark a shortcut."""
    return text.replace("&", "&&")


@contextmanager
def painting(widget: QWidget) -> Iterator[QPainter]:
    with QPainter(widget) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        yield painter


def write(
    painter: QPainter, box: QRectF, text: str, colour: QColor | str, align: Qt.AlignmentFlag = CENTRE
) -> None:
    painter.setPen(QColor(colour))
    painter.drawText(box, align, text)


def to_image(pixels: Bytes) -> QImage:
    """A copy of (height, width) grey or (height, width, 3) colour bytes."""
    pixels = np.ascontiguousarray(pixels)
    kind = QImage.Format.Format_Grayscale8 if pixels.ndim == 2 else QImage.Format.Format_RGB888
    image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], kind)
    return image.convertToFormat(QImage.Format.Format_RGB32)


def central_square(widget: QWidget) -> QRectF:
    side = min(widget.width(), widget.height())
    return QRectF((widget.width() - side) // 2, (widget.height() - side) // 2, side, side)
