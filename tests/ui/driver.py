"""Use the window as a person would."""

import time

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QWidget

from digitpad.learn.recipe import RECIPES
from digitpad.ui import create_window
from digitpad.ui.widgets.kit import central_square
from tests import scenes

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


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


class Driver:
    def __init__(self):
        self.window = create_window()
        self.session, self.do = self.window.session, self.window.do
        self.runs, self.pad, self.controls = self.session.runs, self.session.pad, self.session.controls
        self.canvas = self.window.findChild(QWidget, "canvas")
        self.window.show()
        self.window.activateWindow()
        QTest.qWaitForWindowActive(self.window)

    @property
    def answer(self):
        return self.window.findChild(QLabel, "answer").text()

    @property
    def error(self):
        banner = self.window.messages.error
        return banner.text.text() if banner.isVisible() else ""

    def settle(self):
        wait_until(lambda: not self.controls.busy and not self.session.jobs.running)

    def at(self, x, y):
        """The place on the canvas that is these shares of the way across and down."""
        square = central_square(self.canvas)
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
        self.settle()
