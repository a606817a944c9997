"""Use the window as a person would."""

import time

import numpy as np
import platformdirs
from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QAction, QColor, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QWidget

from digitpad.ink.drawing import Drawing
from digitpad.ink.styles import parse_curves
from digitpad.training.recipe import RECIPES
from digitpad.ui import create_window
from tests import scenes

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def use_scratch_folders(home):
    """Keep a script away from the files of whoever runs it, on any system."""
    platformdirs.user_data_path = platformdirs.user_config_path = lambda name, **_: home / name


def wait(milliseconds):
    """Unlike `QTest.qWait`, this lets worker threads run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "the window hangs"
        wait(3)


def click(widget, at=None):
    QTest.mouseClick(widget, LEFT, pos=at or widget.rect().center())


def pixels(widget, box=None):
    """What a widget paints, or a part of it, as RGB."""
    image = (
        widget.grab(box.toRect() if box else widget.rect())
        .toImage()
        .convertToFormat(QImage.Format.Format_RGBX8888)
    )
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)[..., :3].astype(int)


def share_in(colour, widget, box=None):
    """The share of the painted pixels that are near a colour."""
    return np.mean(abs(pixels(widget, box) - QColor(colour).getRgb()[:3]).max(axis=2) < 30)


def box_of(view, target):
    view.grab()
    return view.targets[target]


def click_on(view, target):
    click(view, box_of(view, target).center().toPoint())


def click_row(view, row):
    wait(5)
    click(view.viewport(), view.visualRect(view.model().index(row)).center())


class Driver:
    def __init__(self):
        self.window = create_window()
        self.session, self.do = self.window.session, self.window.do
        self.runs, self.controls, self.answers = (
            self.session.runs,
            self.session.controls,
            self.session.answers,
        )
        self.sketch, self.panels, self.tabs = self.session.sketch, self.window.panels, self.window.panels.tabs
        self.plot = self.panels.curves.plots["loss"]
        self.canvas = self.window.findChild(QWidget, "canvas")
        self.window.show()
        self.activate()

    def activate(self):
        """Offscreen, no window manager gives the window its focus back when a dialog closes."""
        self.window.activateWindow()
        QTest.qWaitForWindowActive(self.window)

    @property
    def answer(self):
        return self.window.findChild(QLabel, "answer").text()

    @property
    def error(self):
        banner = self.window.messages.error
        return banner.text.text() if banner.isVisible() else ""

    @property
    def bars(self):
        return np.array(self.panels.drawing.bars.chart.probabilities)

    @property
    def maps(self):
        return self.tabs.weights.grid.chart.maps

    def action(self, words):
        return next(action for action in self.window.findChildren(QAction) if words in action.text())

    def teach(self, label):
        next(
            action for action in self.panels.drawing.teach_menu.actions() if action.text() == str(label)
        ).trigger()
        self.settle()

    def drop(self, path):
        content, keys = QMimeData(), Qt.KeyboardModifier.NoModifier
        content.setUrls([QUrl.fromLocalFile(str(path))])
        self.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, LEFT, keys))
        self.settle()

    def draw(self, curves):
        """Curves as a lesson gives them, without clearing first."""
        for stroke in Drawing.through(parse_curves(curves)).strokes:
            self.stroke([*stroke[::12] / 28, stroke[-1] / 28])

    def settle(self):
        wait_until(lambda: not self.controls.busy and not self.session.jobs.running)

    def at(self, x, y):
        """The place on the canvas that is these shares of the way across and down."""
        square = self.canvas.square
        return QPoint(round(square.left() + x * square.width()), round(square.top() + y * square.height()))

    def stroke(self, points, button=LEFT, lift=True):
        QTest.mousePress(self.canvas, button, pos=self.at(*points[0]))
        for point in points[1:]:
            QTest.mouseMove(self.canvas, self.at(*point))
        if lift:
            QTest.mouseRelease(self.canvas, button, pos=self.at(*points[-1]))
        QApplication.processEvents()

    def write(self, digit, size=0.7, corner=(0.15, 0.15)):
        self.do.clear.trigger()
        for stroke in scenes.strokes(digit):
            self.stroke([*(stroke[::5] * size + corner), stroke[-1] * size + corner])

    def press(self, key, modifiers=Qt.KeyboardModifier.NoModifier):
        QTest.keyClick(QApplication.focusWidget() or self.window, key, modifiers)

    def start(self, recipe="classic", **settings):
        self.controls.set_recipe(RECIPES[recipe].with_settings(**settings))
        self.do.train.trigger()

    def train(self, recipe="classic", **settings):
        self.start(recipe, **settings)
        self.settle()
        return self.runs.selected

    def choose_file(self, action, path):
        action.trigger()
        dialog = next(dialog for dialog in self.window.findChildren(QFileDialog) if dialog.isVisible())
        dialog.findChild(QWidget, "fileNameEdit").setText(str(path))
        dialog.accept()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.settle()
