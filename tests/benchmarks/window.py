"""Measurements in a real window, each in a fresh process: `python -m tests.benchmarks.window NAME`."""

import json
import os
import sys
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from digitpad.storage import example_folder, preferences, taught, user_files
from digitpad.training.recipe import RECIPES
from tests import scenes
from tests.storage.saving import save_pictures
from tests.ui.driver import LEFT, Driver, use_scratch_folders, wait, wait_until

POINTER_HZ = 125


def idle_window():
    preferences.update(train_at_launch=False)
    app = Driver()
    app.window.toolbar.pace.setCurrentIndex(1)
    app.settle()
    wait(300)
    return app


def until_idle(app):
    while app.controls.busy:
        wait(50)


def training(recipe):
    """The computing time of a recipe at full speed."""
    app = idle_window()
    app.start(recipe)
    until_idle(app)
    return app.runs.selected.run.train_seconds


class Pen(QObject):
    """Writes without rest, and times each movement from when it was due until its answer is painted."""

    def __init__(self, app):
        super().__init__()
        self.app, self.delays, self.stalls, self.waiting = app, [], [], []
        self.path = [app.at(*point) for point in scenes.pen_path(8) * 0.7 + 0.15]
        self.count, self.start = 0, time.perf_counter()
        self.last_tick = self.start
        self.timer = QTimer(self, interval=1, timerType=Qt.TimerType.PreciseTimer, timeout=self.tick)
        self.timer.start()
        app.window.installEventFilter(self)

    def tick(self):
        now = time.perf_counter()
        self.stalls.append(now - self.last_tick)
        self.last_tick = now
        while (due := self.start + self.count / POINTER_HZ) <= now:
            index = self.count % len(self.path)
            self.count += 1
            if index == 0:
                QTest.mouseRelease(self.app.canvas, LEFT, pos=self.path[-1])
                self.app.do.clear.trigger()
                QTest.mousePress(self.app.canvas, LEFT, pos=self.path[0])
            else:
                QTest.mouseMove(self.app.canvas, self.path[index])
            self.waiting.append((due, self.app.sketch.drawing))

    def eventFilter(self, window, event):
        if event.type() != QEvent.Type.UpdateRequest:
            return False
        shown = self.app.canvas.pixels  # the canvas and the answer are set together
        window.event(event)  # paints and flushes
        answered = [vars(drawing).get("cells") is shown for _, drawing in self.waiting]
        count = max(np.flatnonzero(answered), default=-1) + 1
        self.delays += [time.perf_counter() - due for due, _ in self.waiting[:count]]
        del self.waiting[:count]
        return True


def pen(app=None):
    """Draw all through a full-speed run of every recipe."""
    app = app or idle_window()
    writer = Pen(app)
    for recipe in RECIPES:
        app.start(recipe, **({"steps": 60} if recipe == "full-batch" else {}))
        until_idle(app)
    return {
        "p50": np.median(writer.delays),
        "p99": np.quantile(writer.delays, 0.99),
        "stall": max(writer.stalls),
    }


def twenty_runs():
    app = idle_window()
    for seed in range(20):
        app.train(seed=seed)
    app.do.show_runs.trigger()
    wait(300)
    return pen(app)


def stopping():
    """The longest that Pause and Stop take to bring the worker to rest, all through each recipe."""
    app, worst = idle_window(), {"pause": 0, "stop": 0}
    for recipe in RECIPES:
        for index, moment in enumerate(np.linspace(5, {"classic": 150, "reader": 2200}.get(recipe, 800), 16)):
            app.start(recipe)
            wait(int(moment))
            trainer, kind, start = (
                (app.controls._current or [None])[0],
                ["pause", "stop"][index % 2],
                time.perf_counter(),
            )
            if trainer:
                getattr(app.do, kind).trigger()
                wait_until(lambda trainer=trainer: trainer.waiting or not trainer.is_alive())
                worst[kind] = max(worst[kind], time.perf_counter() - start)
            app.do.stop.trigger()
            app.settle()
            app.do.remove_run.trigger()
    return worst


def idle():
    app = idle_window()
    app.train()
    app.write(3)
    wait(2000)
    start = time.process_time()
    wait(5000)
    return {"cpu": (time.process_time() - start) / 5}


def teaching():
    """From the click to the new answer, with no digits taught before and with a thousand."""
    app, seconds = idle_window(), {}
    for count in 0, 1000:
        digits = app.session.data.mnist.digits[:count]
        for image, label in zip(digits.images, digits.labels, strict=True):
            taught.write(taught.TaughtDigit(user_files.new_name(".json"), image, int(label)))
        app.session.teacher.refit()
        app.settle()
        app.write(3 + count // 500)
        start = time.perf_counter()
        app.answers.prefer_reader(True)
        app.session.teach("8")
        wait_until(lambda: app.answer == "8")
        seconds[count] = time.perf_counter() - start
    return seconds


def examples():
    """From the click that adds an example to the new model's answer, with ten classes."""
    app, seconds = idle_window(), {}
    for count in 100, 5000:
        digits, folder = app.session.data.mnist.digits[:count], example_folder.home() / str(count)
        save_pictures(folder, digits)
        app.session.editor.open(folder)
        app.settle()
        times = []
        for digit in range(5):
            app.write(digit)
            model, start = app.answers.model, time.perf_counter()
            app.session.add_example(str(digit))
            wait_until(lambda model=model: app.answers.model is not model)
            times.append(time.perf_counter() - start)
            app.settle()
        seconds[count] = np.median(times)
    return seconds


if __name__ == "__main__":
    use_scratch_folders(Path(os.environ["DIGITPAD_SCRATCH"]))
    application = QApplication([])
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
    application.closeAllWindows()
