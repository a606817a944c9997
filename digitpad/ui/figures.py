"""Heatmaps and curves as PNG or SVG: 16 by 9, dark on white, with text large enough for a slide."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtCore import QBuffer, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from digitpad.learn.parallel import blocks
from digitpad.learn.run import Run
from digitpad.storage.files import FileError, write_atomically
from digitpad.ui.state.runs import Entry
from digitpad.ui.theme import LIGHT
from digitpad.ui.widgets.heatmaps import HeatmapGrid
from digitpad.ui.widgets.kit import RIGHT, write
from digitpad.ui.widgets.legend import keys_of, name_key, paint_keys
from digitpad.ui.widgets.plot import CurvePlot

Figure = Callable[[QPainter], None]

WIDTH, HEIGHT, MARGIN, LINE = 800, 450, 20, 22
PNG_SCALE = 2.4  # to 1920 × 1080


def heatmaps_figure(grids: list[HeatmapGrid], title: str) -> Figure:
    def paint(painter: QPainter) -> None:
        height = (HEIGHT - 2 * MARGIN - 2 * LINE) / len(grids)
        write(painter, QRectF(0, MARGIN / 2, WIDTH, LINE), title, LIGHT.text)
        for index, grid in enumerate(grids):
            grid.paint(
                painter,
                QRectF(MARGIN, MARGIN + LINE + index * height, WIDTH - 2 * MARGIN, height),
                LIGHT,
                enlarge=12,
            )
        painter.setPen(QColor(LIGHT.muted))
        box = QRectF(MARGIN, HEIGHT - MARGIN - LINE, WIDTH - 2 * MARGIN, MARGIN + LINE)
        painter.drawText(
            box,
            Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
            grids[-1].maps.caption if grids[-1].maps else "",
        )

    return paint


def curves_figure(entries: list[Entry], plots: list[CurvePlot]) -> Figure:
    def paint(painter: QPainter) -> None:
        colours = {entry.run: LIGHT.runs[entry.colour] for entry in entries}
        names = [name_key(entry.title, colours[entry.run]) for entry in entries]
        styles = dict(key for entry in entries for key in keys_of(entry.run, LIGHT.muted, LIGHT)[:2])
        rows = [names[block] for block in blocks(len(names), 3)] + [list(styles.items())]
        for index, keys in enumerate(rows):
            paint_keys(
                painter, QRectF(4 * MARGIN, MARGIN + index * LINE, WIDTH - 4 * MARGIN, LINE), keys, LIGHT
            )
        top = 1.5 * MARGIN + len(rows) * LINE
        for index, plot in enumerate(plots):
            box = QRectF(4 * MARGIN + index * 19 * MARGIN, top, 15 * MARGIN, HEIGHT - top - 3 * MARGIN)
            _paint_plot(painter, plot, box, colours)

    return paint


def _paint_plot(painter: QPainter, plot: CurvePlot, box: QRectF, colours: dict[Run, str]) -> None:
    """Repaint what a plot shows. pyqtgraph's own lines rely on a part of SVG that slide programs lack."""
    across, up = plot.viewRange()

    def place(x: float, y: float) -> QPointF:
        right, high = (x - across[0]) / np.ptp(across), (y - up[0]) / np.ptp(up)
        return QPointF(box.left() + right * box.width(), box.bottom() - high * box.height())

    for value, text in plot.getAxis("left").ticks(*up, box.height() / 2):
        line = QRectF(box.left(), place(0, value).y(), box.width(), 0.7)
        painter.fillRect(line, QColor(LIGHT.line))
        write(painter, QRectF(box.left() - 66, line.top() - LINE / 2, 60, LINE), text, LIGHT.text, RIGHT)
    for value, text in plot.getAxis("bottom").ticks(*across, box.width() * 0.8):
        write(painter, QRectF(place(value, 0).x() - 40, box.bottom(), 80, LINE), text, LIGHT.text)
    write(
        painter,
        QRectF(box.left(), box.bottom() + LINE, box.width(), LINE),
        plot.getAxis("bottom").labelText,
        LIGHT.text,
    )
    painter.save()
    painter.translate(box.left() - 3 * MARGIN, box.center().y())
    painter.rotate(-90)
    write(painter, QRectF(-50, -LINE / 2, 100, LINE), plot.quantity, LIGHT.text)
    painter.restore()

    painter.save()
    painter.setClipRect(box)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for trace, curves in plot.drawn.items():
        for curve, (_, pen) in zip(curves[1:], keys_of(trace.run, colours[trace.run], LIGHT), strict=False):
            painter.setPen(pen)
            painter.drawPolyline([place(x, y) for x, y in zip(*curve.getData(), strict=True)])
    painter.restore()


def render(figure: Figure, path: str) -> Callable[[], None]:
    """Paint now, on the window's thread. The result encodes and writes the file, on any thread."""
    buffer, suffix = QBuffer(), Path(path).suffix.lower()
    if suffix not in (".png", ".svg"):
        return partial(_refuse, path)
    if suffix == ".svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny, cannot clip
        svg.setOutputDevice(buffer)
        svg.setSize(QSize(WIDTH, HEIGHT))
        svg.setViewBox(QRect(0, 0, WIDTH, HEIGHT))
        svg.setResolution(96)
        _paint(figure, svg)
        content = bytes(buffer.data().data())
        return lambda: write_atomically(path, content)

    image = QImage(QSize(WIDTH, HEIGHT) * PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(PNG_SCALE)
    _paint(figure, image)

    def save() -> None:
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
        _, encoded = cv2.imencode(".png", pixels[..., :3])  # Qt's encoder would hold up the window
        write_atomically(path, encoded.tobytes())

    return save


def _refuse(path: str) -> None:
    raise FileError(path, "its name must end in .png or .svg.")


def _paint(figure: Figure, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        painter.setFont(QApplication.font())
        painter.fillRect(QRect(0, 0, WIDTH, HEIGHT), QColor(LIGHT.card))
        figure(painter)
