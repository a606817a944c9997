"""Random sequences of everything that a user can do. Set DIGITPAD_ACTIONS=10000 for a long run."""

import gc
import os
import random
import threading
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

import digitpad
from digitpad.learn.recipe import RECIPES
from digitpad.storage import user
from tests import scenes
from tests.storage.saving import table, text
from tests.ui.driver import LEFT, RIGHT, Driver, click, wait, wait_until

ACTIONS = int(os.environ.get("DIGITPAD_ACTIONS", 400))
LESSON = Path(__file__).parents[1] / "fixtures" / "format-1" / "lesson.toml"


class User:
    """Each method whose name starts with `do_` is one thing that may happen next."""

    def __init__(self, files):
        self.app, self.files, self.random = Driver(), files, random.Random(0)

    def do_train(self):
        pick = self.random.choice
        self.app.start(
            pick(list(RECIPES)), train_size=pick([1, 150]), steps=pick([1, 40, 10**6]), l2=pick([0, 1, 1e5])
        )

    def do_control(self):
        self.random.choice([self.app.do.pause, self.app.do.step, self.app.do.stop]).trigger()

    def do_change_pace(self):
        self.app.window.toolbar.pace.setCurrentIndex(self.random.randrange(2))

    def do_switch_run(self):
        self.random.choice([self.app.runs.select, self.app.runs.compare])(
            self.random.choice(self.app.runs.entries)
        )

    def do_remove_run(self):
        self.app.do.remove_run.trigger()

    def do_rewind(self):
        timeline = self.app.window.curves.timeline
        timeline.setValue(self.random.randint(0, timeline.maximum()))

    def do_draw(self):
        points = [
            (self.random.uniform(0, 1), self.random.uniform(0, 1)) for _ in range(self.random.randint(1, 4))
        ]
        self.app.stroke(points, self.random.choice([LEFT, LEFT, RIGHT]))

    def do_edit(self):
        do = self.app.do
        self.random.choice(
            [do.undo, do.redo, do.clear, do.test_digit, do.normalise, do.show_runs, do.show_settings]
        ).trigger()

    def do_teach(self):
        self.random.choice(self.app.do.teach_menu.actions()).trigger()

    def do_look(self):
        window = self.app.window
        for switch in window.tabs, window.curves.axis, window.weights.view:
            switch.setCurrentIndex(self.random.randrange(switch.count()))
        window.curves.log_loss.toggle()
        click(
            self.random.choice(
                [window.drawing.reader_side, window.mistakes.confusion, window.mistakes.gallery.viewport()]
            )
        )

    def do_open(self):
        self.app.session.open(str(self.random.choice(self.files)))

    def do_wait(self):
        wait(self.random.choice([5, 40]))

    def do_close(self):
        if self.random.random() < 0.15:
            self.close()
            self.app = Driver()

    def close(self):
        self.app.window.close()
        self.app.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert threading.enumerate() == [threading.main_thread()]

    def check(self):
        app, entry = self.app, self.app.runs.selected
        assert "inside digitpad" not in app.error
        assert all(each.run.ended or each is app.controls.active for each in app.runs.entries)
        assert app.do.pause.isChecked() == app.controls.paused
        assert (app.answer == "") == (not app.canvas.pixels.any())
        if app.answer:
            by_reader = app.window.drawing.reader_side.isChecked()
            model = app.session.teacher.reader.model if by_reader else app.runs.model
            image = app.pad.drawing.framed if app.pad.normalise else app.canvas.pixels
            assert np.allclose(
                app.window.drawing.bars.probabilities, model.probabilities(image[None])[0], atol=0.02
            )
        if entry and app.runs.model.features == "pixels" and app.window.weights.view.currentIndex() < 2:
            assert (app.window.weights.grid.maps.values.reshape(10, -1) == app.runs.model.weights).all()

    def check_at_rest(self):
        app, panel = self.app, self.app.window.mistakes
        app.do.stop.trigger()
        app.settle()
        assert [example.name for example in app.session.teacher.examples] == user.taught_names()
        if panel.isVisible() and panel.evaluation:
            assert (panel.evaluation.answers == app.runs.model.classify(panel.evaluation.digits.images)).all()
        wait_until(lambda: threading.active_count() == 1)


def megabytes():
    gc.collect()
    status = Path("/proc/self/statm")
    return int(status.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20 if status.exists() else "?"


def test_random_use_leaves_nothing_broken_stale_or_running(launch, tmp_path, small):
    (tmp_path / "own.csv").write_text(text(table(small.digits[:40])))
    (tmp_path / "bad.csv").write_text("<html>")
    scenes.as_image(255 * scenes.ink(5)).save(tmp_path / "five.png")
    digitpad.save(digitpad.train("classic", small, steps=9), tmp_path / "model.npz")

    person = User([*sorted(tmp_path.iterdir()), LESSON, tmp_path / "missing"])
    actions = [name for name in dir(person) if name.startswith("do_")]
    for count in range(1, ACTIONS + 1):
        getattr(person, person.random.choice(actions))()
        wait(0)
        person.check()
        if count % 50 == 0:
            person.check_at_rest()
        if count == 50 or count % (ACTIONS // 5) == 0:
            print(f"after {count} actions: {megabytes()} MB")
    person.close()
