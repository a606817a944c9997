import os
import signal
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QListView, QSlider, QWidget

import digitpad
from digitpad import InputError
from digitpad.model import softmax
from digitpad.ui.theme import DARK, LIGHT
from digitpad.ui.workers import trainer
from tests.ui.driver import click, wait, wait_until


def step_of(app):
    return app.runs.selected.run.step if app.runs.selected else 0


def test_classic_starts_by_itself_until_that_is_turned_off(launch):
    app = launch()
    wait_until(lambda: step_of(app) > 1)
    assert app.runs.selected.run.recipe.name == "classic"
    assert app.panels.drawing.reader_side.isChecked()
    assert app.window.findChild(QWidget, "weights").chart.maps.values.any()
    assert app.window.findChild(QWidget, "loss_plot").drawn
    assert not app.panels.settings.isVisible()
    app.do.auto_train.trigger()
    assert not launch().controls.busy


def test_step_pause_and_pace_do_not_change_the_run(app, small):
    app.window.toolbar.pace.setCurrentIndex(0)
    for _ in range(3):
        app.do.step.trigger()
    wait_until(lambda: step_of(app) == 3)
    wait(100)
    assert (step_of(app), app.do.pause.isChecked()) == (3, True)
    assert "paused · step 3 of 1,000" in app.panels.curves.status.text
    app.do.pause.trigger()
    wait_until(lambda: step_of(app) > 3)
    app.window.toolbar.pace.setCurrentIndex(1)
    app.settle()
    expected = digitpad.train("classic", small)
    assert (app.runs.model.theta == expected.model.theta).all()
    assert f"{expected.test_accuracy:.2%} test accuracy" in app.panels.curves.status.text


def test_the_runs_answer_follows_the_training(app):
    app.write(0)
    app.do.step.trigger()
    wait_until(lambda: step_of(app) == 1)
    click(app.panels.drawing.run_side)
    assert app.bars[0] < 0.5
    app.do.pause.trigger()
    app.settle()
    assert app.bars[0] > 0.9


def test_stop_and_train_again_keep_the_earlier_runs(app):
    app.start(steps=10**9)
    wait_until(lambda: step_of(app))
    app.do.train.trigger()
    wait_until(lambda: len(app.runs.entries) == 3 and step_of(app))
    app.do.pause.trigger()
    app.do.stop.trigger()
    app.settle()
    assert [(entry.title, entry.run.status) for entry in app.runs.entries[1:]] == [
        ("Classic", "stopped"),
        ("Classic (2)", "stopped"),
    ]
    assert not app.do.pause.isChecked()
    assert app.panels.drawing.run_side.isChecked()


def test_an_error_in_the_worker_reaches_the_user(app, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(softmax, "loss_and_gradient", lambda *_: 1 / 0)
        assert app.train().run.ended
    assert "ZeroDivisionError" in app.error
    assert app.train(steps=5).run.status == "finished"


def test_a_diverging_run_says_so(app):
    app.train(learning_rate=1e6)
    assert "diverged" in app.panels.curves.status.text
    assert "learning rate" in app.window.messages.news.text.text()


def test_typed_settings_are_used_or_refused_by_name(app):
    app.do.show_settings.trigger()
    fields = app.panels.settings.fields
    for name, typed in ("length", "7"), ("learning_rate", "0,25"):
        fields[name].setFocus()
        fields[name].selectAll()
        QTest.keyClicks(fields[name], typed)
    app.press(Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    app.settle()
    assert app.runs.selected.run.recipe.changes() == {"learning_rate": 0.25, "steps": 7}

    fields["learning_rate"].selectAll()
    QTest.keyClicks(fields["learning_rate"], "-1")
    app.do.train.trigger()
    assert app.error.startswith("Learning rate must be a number from")
    assert not app.controls.busy


def test_controls_have_names_and_settings_have_tips(app):
    for kind in QAbstractButton, QComboBox, QLineEdit, QListView, QSlider:
        for widget in app.window.centralWidget().findChildren(kind):
            is_drop_down = isinstance(widget.parent().parent(), QComboBox)
            assert widget.accessibleName() or is_drop_down or widget.text()
    assert all(len(field.toolTip()) > 25 for field in app.panels.settings.fields.values())


def test_theme_and_layout_are_remembered_and_fit_a_small_screen(app, launch):
    def background(driver):
        return driver.window.centralWidget().grab().toImage().pixelColor(1, 1).name()

    assert background(app) == LIGHT.window
    next(
        action for action in app.window.findChildren(type(app.do.quit)) if action.text() == "&Dark"
    ).trigger()
    app.do.show_settings.trigger()
    app.do.show_runs.trigger()
    app.window.resize(1024, 640)
    wait(10)
    assert (app.window.size().toTuple(), background(app)) == ((1024, 640), DARK.window)
    app.window.close()
    again = launch()
    assert (again.panels.runs.isVisible(), again.window.height(), background(again)) == (
        True,
        640,
        DARK.window,
    )


@pytest.mark.parametrize("paused", [False, True])
def test_closing_ends_the_worker(app, paused):
    app.start("reader", tolerance=0)
    wait_until(lambda: app.runs.selected)
    app.do.pause.setChecked(paused)
    assert app.window.close()  # and `launch` checks that no thread is left


@pytest.mark.skipif(sys.platform != "linux", reason="needs X11 and signals")
class TestTheProcess:
    def test_ctrl_c_exits_cleanly(self, home):
        program = (
            "from digitpad.ui import launch; from digitpad.ui.shell import window;"
            "window.Window.showEvent = lambda self, _: self.session.controls.started.connect("
            "lambda _: print(flush=True));"
            "launch.main()"
        )
        with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0
        assert list(home.rglob("settings.json"))

    def test_no_display_gets_a_short_message(self):
        bare = {
            name: value for name, value in os.environ.items() if not name.endswith(("DISPLAY", "PLATFORM"))
        }
        result = subprocess.run([sys.executable, "-m", "digitpad"], env=bare, capture_output=True, text=True)
        assert (result.returncode, result.stderr.count("\n")) == (1, 2)
        assert "no display" in result.stderr


def test_train_waits_for_a_dataset_that_is_being_read(app, tmp_path, small):
    np.savez(tmp_path / "own.npz", x_train=small.digits.images, y_train=small.digits.labels)
    app.session.data.open(str(tmp_path / "own.npz"))
    assert app.train(steps=5).run.data.name == "own.npz"


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("l2", "1,000", 1000),
        ("l2", "0,125", 0.125),
        ("l2", "1,5", 1.5),
        ("length", "1,500", 1500),
        ("length", "1,5", None),
    ],
)
def test_commas_are_read_as_the_window_prints_them(app, name, typed, value):
    field = app.panels.settings.fields[name]
    field.selectAll()
    QTest.keyClicks(field, typed)
    assert app.panels.settings.commit() == (value is not None)
    assert getattr(app.controls.recipe, name) == (value or 1000)


def test_rare_settings_are_folded_away(app):
    app.do.show_settings.trigger()
    settings = app.panels.settings
    assert (settings.fields["seed"].isVisible(), settings.fields["divisor"].isVisible()) == (True, False)
    click(settings.advanced)
    assert settings.fields["divisor"].isVisible()


def test_watching_sleeps_for_about_ten_seconds_in_all(app, monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(trainer, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(trainer.Trainer, "_wait", lambda _, due: setattr(clock, "now", due))
    app.train()
    assert clock.now == 0
    app.window.toolbar.pace.setCurrentIndex(0)
    app.train()
    assert clock.now == pytest.approx(10, abs=0.5)


def test_zoom_scales_text_and_lines_and_is_remembered(app, launch):
    app.train(steps=5)
    line, pen = (
        app.panels.curves.status.fontMetrics().height(),
        next(iter(app.plot.drawn.values()))[1].opts["pen"],
    )
    for _ in range(4):
        app.press(Qt.Key.Key_Equal, Qt.KeyboardModifier.ControlModifier)
    app.window.resize(1920, 1080)
    app.do.show_runs.trigger()
    wait(10)
    assert app.window.size().toTuple() == (1920, 1080)
    assert app.panels.curves.status.height() >= 1.6 * line
    assert next(iter(app.plot.drawn.values()))[1].opts["pen"].widthF() == 1.75 * pen.widthF()
    later = launch()
    assert later.panels.curves.status.fontMetrics().height() >= 1.6 * line
    later.do.zoom_reset.trigger()
    assert later.panels.curves.status.fontMetrics().height() == line


@pytest.mark.parametrize(
    ("action", "panel"), [("canvas", "drawing"), ("plots", "curves"), ("tabs", "tabs"), ("runs", "runs")]
)
def test_any_panel_can_fill_the_window_and_come_back(app, action, panel):
    before = app.canvas.size()
    for filled in True, False:
        getattr(app.do, f"fill_{action}").trigger()
        wait(10)
        shown = getattr(app.panels, panel).visibleRegion().boundingRect()
        assert (shown.width() * shown.height() > 0.85 * app.panels.width() * app.panels.height()) == filled
    assert app.canvas.size() == before


def test_the_window_stays_open_to_say_that_a_save_failed(app, tmp_path):
    def write():
        time.sleep(0.05)
        raise InputError("the disk is full.")

    app.session.save("model.npz", write)
    assert not app.window.close()
    wait_until(lambda: app.error == "the disk is full.")
    app.session.open_model(str(tmp_path / "missing.npz"))  # a failed read loses nothing
    for thread in set(threading.enumerate()) - {threading.main_thread()}:
        thread.join()
    assert app.window.close()
