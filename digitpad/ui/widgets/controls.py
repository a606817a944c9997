"""Labels, buttons and drop-downs, made so that a user's text stays text."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QPainter
from PySide6.QtWidgets import QComboBox, QLabel, QPushButton, QSizePolicy, QToolButton, QWidget

from digitpad.ui.charts.chart import LEFT, Surface
from digitpad.ui.theme import current_theme

Widget = TypeVar("Widget", bound=QWidget)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A label whose text is never taken for HTML."""
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setProperty("role", role)
    return result


class Line(QWidget):
    """One line of changing text, made smaller or cut short to fit.

    Unlike a label, it causes no new layout.
    """

    def __init__(self, muted: bool = True, align: Qt.AlignmentFlag = LEFT, as_wide_as: str = "") -> None:
        super().__init__()
        self.text, self._muted, self._align, self._as_wide_as = "", muted, align, as_wide_as
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Fixed if as_wide_as else policy.Expanding, policy.Fixed)

    def set_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.setAccessibleName(text)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self._as_wide_as), self.fontMetrics().height() + 2)

    def paintEvent(self, _: object) -> None:
        with QPainter(self) as painter:
            surface = Surface(painter, current_theme())
            colour = surface.theme.muted if self._muted else ""
            surface.squeezed_text(QRectF(self.rect()), self.text, colour, self._align)


def described(widget: Widget, tip: str = "", name: str = "") -> Widget:
    """The widget, with a tooltip and, if it shows no text, a name for screen readers."""
    widget.setToolTip(f"<p>{tip}</p>" if len(tip) > 80 and "\n" not in tip else tip)  # as rich text, it wraps
    widget.setAccessibleName(name)
    return widget


def tool_button(action: QAction, with_text: bool = False) -> QToolButton:
    result = QToolButton()
    result.setDefaultAction(action)
    result.setAccessibleName(action.iconText())
    if with_text:
        result.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return result


def button(text: str, act: Callable[[], object] | None = None, role: str = "", tip: str = "") -> QPushButton:
    result = described(QPushButton(literal(text), autoDefault=False), tip)
    result.setProperty("role", role)
    if act:
        result.clicked.connect(lambda: act())
    return result


def choice(name: str, tip: str, options: dict[str, str]) -> QComboBox:
    """A drop-down of values, each with its label."""
    box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
    for value, text in options.items():
        box.addItem(text, value)
    return described(box, tip, name)


def choose(box: QComboBox, value: object) -> None:
    box.setCurrentIndex(max(0, box.findData(value)))


def literal(text: str) -> str:
    """Text for a button or a menu, where a lone & would mark a shortcut."""
    return text.replace("&", "&&")
