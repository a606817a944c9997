"""Random sequences of everything that a user can do. Set DIGITPAD_ACTIONS=10000 for a long run."""

import gc
import os
import random
import sys
import threading
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import digitpad
from digitpad.storage import example_folder, taught
from digitpad.storage.lessons import bundled_lessons
from digitpad.training.recipe import RECIPES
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
        self.random.choice([self.app.do.remove_run] * 5 + [self.app.do.clear_runs]).trigger()

    def do_rewind(self):
        timeline = self.app.panels.curves.timeline
        timeline.setValue(self.random.randint(0, timeline.maximum()))

    def do_draw(self):
        points = [
            (self.random.uniform(0, 1), self.random.uniform(0, 1)) for _ in range(self.random.randint(1, 4))
        ]
        self.app.stroke(points, self.random.choice([LEFT, LEFT, RIGHT]))

    def do_edit(self):
        do = self.app.do
        self.random.choice(
            [do.undo, do.redo, do.clear, do.test_image, do.normalise, do.show_runs, do.show_settings]
        ).trigger()

    def do_teach(self):
        if self.app.session.teachable:
            self.app.session.teach(self.random.choice(self.app.session.teachable))

    def do_look(self):
        panels, tabs = self.app.panels, self.app.tabs
        for switch in tabs.tabs, panels.curves.axis, tabs.weights.view:
            switch.setCurrentIndex(self.random.randrange(switch.count()))
        tabs.weights.view.activated.emit(tabs.weights.view.currentIndex())
        panels.curves.log_loss.toggle()
        views = (
            panels.drawing.reader_side,
            tabs.mistakes.confusion,
            tabs.mistakes.gallery.viewport(),
            tabs.step.view,
        )
        click(self.random.choice(views))

    def do_arrange(self):
        do = self.app.do
        zooms = [do.zoom_in, do.zoom_out, do.zoom_reset] if self.random.random() < 0.2 else []
        self.random.choice([*zooms, do.fill_tabs, do.fill_canvas, do.show_page]).trigger()

    def do_turn_a_lessons_page(self):
        lesson = self.app.session.lesson
        lesson.turn_to(self.random.randrange(7)) if lesson.lesson else lesson.start(bundled_lessons()[0])

    def do_edit_a_dataset(self):
        editor, pick = self.app.session.editor, self.random.choice
        if not editor.folder:
            editor.create(example_folder.free_name("Mine"), ["a", "A", "b/c"])
        elif editor.examples and self.random.random() < 0.3:
            pick([editor.remove, partial(editor.move, label=pick(editor.classes))])([pick(editor.examples)])
        else:
            label = pick(editor.classes)  # first, since a file that is being opened may close the editor
            self.do_draw()
            self.app.session.add_example(label)

    def do_correct_a_page(self):
        key = self.random.choice([Qt.Key.Key_Tab, Qt.Key.Key_Right, Qt.Key.Key_7, Qt.Key.Key_Delete])
        QTest.keyClick(self.app.panels.page.view, key)
        self.app.session.page.mark_saved(self.app.session.page.transcript)

    def do_open(self):
        self.app.session.open(str(self.random.choice(self.files)))

    def do_wait(self):
        wait(self.random.choice([5, 40]))

    def do_close(self):
        if self.random.random() < 0.15:
            self.close()
            self.app = Driver()

    def close(self):
        self.app.window.quit_now()
        self.app.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert threading.enumerate() == [threading.main_thread()]

    def check(self):
        app, entry = self.app, self.app.runs.selected
        assert "inside digitpad" not in app.error
        assert all(each.summary.ended or each is app.controls.active for each in app.runs.entries)
        assert app.do.pause.isChecked() == app.controls.paused
        colours = [each.colour for each in app.runs.plotted]
        assert len(set(colours)) == len(colours)
        if app.session.editor.folder and not app.session.editor.entry:
            return  # it has no model yet
        assert (app.answer == "") == (not app.canvas.pixels.any())
        if app.answer:
            by_reader = app.panels.drawing.reader_side.isChecked()
            model = app.session.teacher.reader.model if by_reader else app.runs.model
            assert np.allclose(app.bars, model.probabilities(app.answers.answer.image[None])[0], atol=0.02)
        weights = app.tabs.weights
        if (
            entry
            and weights.isVisible()
            and app.runs.model.features == "pixels"
            and weights.view.currentIndex() < 2
        ):
            assert (app.maps.values.reshape(-1, 784) == app.runs.model.weights).all()

    def check_at_rest(self):
        app, panel = self.app, self.app.tabs.mistakes
        app.do.stop.trigger()
        app.settle()
        assert [example.name for example in app.session.teacher.examples] == taught.names()
        if panel.isVisible() and panel.evaluation:
            assert (
                panel.evaluation.answers == app.runs.model.classify(panel.evaluation.examples.images)
            ).all()
        wait_until(lambda: threading.active_count() == 1)


def megabytes():
    gc.collect()
    if sys.platform != "linux":
        return "?"
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20


def test_random_use_leaves_nothing_broken_stale_or_running(launch, tmp_path, small):
    (tmp_path / "own.csv").write_text(text(table(small.digits[:40])))
    (tmp_path / "bad.csv").write_text("<html>")
    scenes.as_image(255 * scenes.ink(5)).save(tmp_path / "five.png")
    scenes.sheet(["42 7", "310"]).save(tmp_path / "sheet.png")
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
