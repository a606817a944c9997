"""Colours, icons and the style sheet, in light and in dark."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from string import Template

import numpy as np
from PySide6.QtCore import QDir, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from digitpad.common.arrays import Bytes, Floats
from digitpad.storage.bundled import RESOURCES

Role = QPalette.ColorRole
GOLDEN_RATIO = 0.618  # its multiples spread hues evenly, however many there are
SIZES = (2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 24)  # in pixels; the style sheet's $px4 is 4 times the zoom


@dataclass(frozen=True)
class Theme:
    """The window's colours, and how much larger than usual everything is."""

    window: str
    card: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    tint: str  # a wash of the accent
    alarm: str
    alarm_tint: str
    scale: tuple[str, ...]  # for weights: from against, through zero, to for
    runs: tuple[str, ...]
    zoom: float = 1.0

    def run_colour(self, number: int) -> str:
        """Every number has its own. The shipped reader's is −1."""
        if number < len(self.runs):
            return self.muted if number < 0 else self.runs[number]
        lightness = QColor(self.runs[0]).lightnessF() - 0.12 * (number % 2)
        return QColor.fromHslF(number * GOLDEN_RATIO % 1, 0.6, lightness).name()

    def washed(self, colour: str) -> QColor:
        """Nearly the card's colour. It is opaque, since a faded line darkens wherever it crosses itself."""
        mixed = 0.25 * _channels(colour) + 0.75 * _channels(self.card)
        return QColor(*mixed.astype(int).tolist())

    def shade(self, values: Floats) -> Bytes:
        """RGB for values from −1 to 1."""
        shaded: Bytes = _gradient(self.scale).take(
            (np.clip(values, -1, 1) * 127 + 127.5).astype(np.uint8), axis=0
        )
        return shaded

    def palette(self) -> QPalette:
        palette = QPalette(QColor(self.card), QColor(self.window))
        for colour, roles in [
            (self.card, [Role.Base, Role.ToolTipBase]),
            (self.window, [Role.AlternateBase]),
            (self.text, [Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText]),
            (self.muted, [Role.PlaceholderText]),
            (self.accent, [Role.Highlight, Role.Accent, Role.Link]),
            (self.on_accent, [Role.HighlightedText]),
        ]:
            for role in roles:
                palette.setColor(role, QColor(colour))
        for role in Role.WindowText, Role.Text, Role.ButtonText:
            palette.setColor(QPalette.ColorGroup.Disabled, role, faded(self.muted, 0.6))
        return palette


LIGHT = Theme(
    window="#f1f3f6",
    card="#ffffff",
    line="#dde1e7",
    text="#1c2330",
    muted="#626c7d",
    accent="#2563d6",
    on_accent="#ffffff",
    tint="#e4edfc",
    alarm="#b3261e",
    alarm_tint="#fdeae8",
    scale=("#a5151f", "#ee8468", "#f5f5f5", "#6aa7e0", "#12489e"),
    runs=("#2563d6", "#e0750b", "#13915c", "#c9357f", "#7a52d1", "#0c97ad", "#9a7b0a", "#d03b32"),
)
DARK = Theme(
    window="#14171c",
    card="#1e222a",
    line="#333a46",
    text="#e6e9ef",
    muted="#99a3b3",
    accent="#6ea4ff",
    on_accent="#0d1626",
    tint="#253550",
    alarm="#ff9a8f",
    alarm_tint="#442522",
    scale=("#ffa184", "#c0392f", "#14171c", "#2268c9", "#96d0ff"),
    runs=("#6ea4ff", "#ffa94d", "#4fd39a", "#ff7eb9", "#b397ff", "#4ccfe3", "#dcc050", "#ff7b70"),
)


_current = LIGHT


def current_theme() -> Theme:
    return _current


def apply_theme(window: QWidget, name: str, zoom: float) -> None:
    """`name` is "light", "dark" or "system"."""
    global _current
    font = QFont(_system_look()[0])
    font.setPointSizeF(font.pointSizeF() * zoom)
    theme = {"light": LIGHT, "dark": DARK}.get(name, DARK if _system_is_dark() else LIGHT)
    _current = replace(theme, zoom=zoom)
    window.setStyleSheet("")  # while a sheet is set, widgets hold on to their old palette and font
    QApplication.setPalette(theme.palette())
    if font != QApplication.font():
        QApplication.setFont(font)
    window.setFont(font)
    QDir.setSearchPaths("digitpad", [str(RESOURCES)])
    sizes = {f"px{size}": f"{round(size * zoom)}px" for size in SIZES}
    sizes["font_size"] = f"{font.pointSizeF():g}pt"
    window.setStyleSheet(
        Template((RESOURCES / "window.qss").read_text("utf-8")).substitute(vars(theme) | sizes)
    )


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@cache
def icon(name: str, colour: str) -> QIcon:
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="72" height="72" viewBox="0 0 24 24">'
        f'<path d="{_icon_paths()[name]}" fill="none" stroke="{colour}" stroke-width="1.9" '
        'stroke-linecap="round" stroke-linejoin="round" opacity="{}"/></svg>'
    )
    result = QIcon()
    for mode, opacity in (QIcon.Mode.Normal, 1), (QIcon.Mode.Disabled, 0.3):
        pixmap = QPixmap()
        pixmap.loadFromData(svg.format(opacity).encode())
        result.addPixmap(pixmap, mode)
    return result


def _system_is_dark() -> bool:
    scheme = QGuiApplication.styleHints().colorScheme()
    return _system_look()[1] if scheme == Qt.ColorScheme.Unknown else scheme == Qt.ColorScheme.Dark


@cache
def _system_look() -> tuple[QFont, bool]:
    """The font, and whether the palette is dark, before we replace them. Some desktops name no scheme."""
    return QApplication.font(), QApplication.palette().color(Role.Window).lightness() < 128


@cache
def _icon_paths() -> dict[str, str]:
    return tomllib.loads((RESOURCES / "icons.toml").read_text("utf-8"))


def _channels(colour: str) -> Bytes:
    return np.frombuffer(bytes.fromhex(colour[1:]), np.uint8)


@cache
def _gradient(stops: tuple[str, ...]) -> Bytes:
    channels = np.array([_channels(stop) for stop in stops]).T
    places = np.linspace(0, len(stops) - 1, 255)
    return np.stack([np.interp(places, range(len(stops)), channel) for channel in channels], 1).astype(
        np.uint8
    )
