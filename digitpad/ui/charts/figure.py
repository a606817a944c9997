"""Any chart as PNG or SVG: 16 by 9, dark on white, with text large enough for a slide."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtCore import QBuffer, QRect, QRectF, QSize
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtWidgets import QApplication

from digitpad.storage.files import FileError, write_atomically
from digitpad.storage.overwriting import Kind, check_replaceable
from digitpad.ui.charts.chart import Chart, Surface
from digitpad.ui.theme import LIGHT

WIDTH, HEIGHT, MARGIN = 800, 450, 20
TEXT_SIZE = 12  # pixels
PNG_SCALE = 2.4  # to 1920 × 1080


def render(chart: Chart, path: str) -> Callable[[], None]:
    """Paint now, on the window's thread. The result encodes and writes the file, on any thread."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg"):
        raise FileError(path, "its name must end in .png or .svg.")
    check_replaceable(path, Kind.PICTURE)
    encode = _png(chart) if suffix == ".png" else _svg(chart)
    return lambda: write_atomically(path, encode())


def _svg(chart: Chart) -> Callable[[], bytes]:
    from PySide6.QtSvg import QSvgGenerator  # it would slow the launch

    buffer, svg = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny, cannot clip
    svg.setOutputDevice(buffer)
    svg.setSize(QSize(WIDTH, HEIGHT))
    svg.setViewBox(QRect(0, 0, WIDTH, HEIGHT))
    svg.setResolution(96)
    _paint(chart, svg, enlarge=8)
    content = bytes(buffer.data().data())
    return lambda: content


def _png(chart: Chart) -> Callable[[], bytes]:
    image = QImage(QSize(WIDTH, HEIGHT) * PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(PNG_SCALE)
    _paint(chart, image, enlarge=1)

    def encode() -> bytes:
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
        return cv2.imencode(".png", pixels[..., :3])[1].tobytes()  # Qt's encoder would hold up the window

    return encode


def _paint(chart: Chart, device: QPaintDevice, enlarge: int) -> None:
    with QPainter(device) as painter:
        font = QApplication.font()
        font.setPixelSize(TEXT_SIZE)
        painter.setFont(font)
        surface, whole = Surface(painter, LIGHT, enlarge), QRectF(0, 0, WIDTH, HEIGHT)
        surface.fill(whole, LIGHT.card)
        chart.paint(surface, whole.adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN))
