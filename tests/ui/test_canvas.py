import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QGuiApplication, QImage, QInputDevice, QPointingDevice, QTabletEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from digitpad.storage import bundled, preferences, taught
from digitpad.ui.theme import LIGHT
from tests import scenes
from tests.ui.driver import LEFT, RIGHT, box_of, click, click_row, share_in, wait_until

CONTROL = Qt.KeyboardModifier.ControlModifier
DASH = [(0.2, 0.5), (0.8, 0.5)]


@pytest.mark.parametrize(("size", "corner"), [(0.9, (0.05, 0.05)), (0.25, (0.72, 0.02))])
def test_every_digit_is_read_at_any_size_and_place(app, size, corner):
    assert app.answer == ""
    for digit in range(10):
        app.write(digit, size, corner)
        assert app.answer == str(digit)
    app.do.clear.trigger()
    assert (app.answer, app.bars.any()) == ("", False)


def test_without_normalising_a_corner_digit_fails(app):
    app.train()
    app.write(0, 0.35, (0.62, 0.02))
    assert app.answer == "0"
    click(app.panels.drawing.normalise, QPointF(8, 8).toPoint())
    assert app.answer != "0"
    assert (app.panels.drawing.view.pixels == app.canvas.pixels).all()


def test_the_answer_follows_the_pen_and_doubt_waits_for_it_to_lift(app):
    app.stroke(DASH, lift=False)
    wait_until(lambda: app.canvas.pixels[14, 6:22].min() > 200)  # one jump of the mouse leaves no gap
    assert app.answer.isdigit()
    QTest.mouseRelease(app.canvas, LEFT, pos=app.at(*DASH[-1]))
    assert app.answer.endswith("?")
    assert app.panels.drawing.note.text == ""
    wait_until(lambda: "not look like a digit" in app.panels.drawing.note.text)


def test_a_click_leaves_a_dot_under_the_pointer(app):
    app.stroke([(0.25, 0.75)])
    picture = app.canvas.grab().toImage()
    assert picture.devicePixelRatio() == float(os.environ.get("QT_SCALE_FACTOR", 1))
    assert picture.pixelColor(app.at(0.25, 0.75) * picture.devicePixelRatio()).lightness() > 130
    assert picture.pixelColor(app.at(0.35, 0.75) * picture.devicePixelRatio()).lightness() < 60
    assert app.answer.endswith("?")


@pytest.mark.parametrize("scale", ["1.5", "2"])
def test_so_it_does_on_a_scaled_display(scale):
    line = [sys.executable, "-m", "pytest", f"{__file__}::test_a_click_leaves_a_dot_under_the_pointer"]
    result = subprocess.run(line, env=os.environ | {"QT_SCALE_FACTOR": scale}, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_a_finger_draws(app):
    finger, handle = QTest.createTouchDevice(), app.window.windowHandle()
    start, end = (app.canvas.mapTo(app.window, app.at(0.5, y)) for y in (0.2, 0.8))
    for phase, place in ("press", start), ("move", end), ("release", end):
        getattr(QTest.touchEvent(handle, finger, False), phase)(0, place, handle).commit()
    assert app.answer == "1"


def test_erasing_undo_and_redo(app):
    app.stroke(DASH)
    whole = app.canvas.pixels
    app.stroke([(0.5, 0.2), (0.5, 0.8)], RIGHT)
    assert not app.canvas.pixels[:, 14].any()
    app.press(Qt.Key.Key_E)
    app.stroke(DASH)
    assert app.answer == ""
    for _ in range(2):
        app.press(Qt.Key.Key_Z, CONTROL)
    assert (app.canvas.pixels == whole).all()
    app.press(Qt.Key.Key_Y, CONTROL)
    assert 0 < app.canvas.pixels.sum() < whole.sum()


def test_the_other_end_of_a_pen_erases(app):
    app.stroke(DASH)
    kind, abilities = QInputDevice.DeviceType.Stylus, QInputDevice.Capability.Position
    pen = QPointingDevice("pen", 1, kind, QPointingDevice.PointerType.Eraser, abilities, 1, 1)
    no_keys, origin = Qt.KeyboardModifier.NoModifier, QPointF()
    event = QTabletEvent(
        QTabletEvent.Type.TabletPress, pen, origin, origin, 1, 0, 0, 0, 0, 0, no_keys, LEFT, LEFT
    )
    QApplication.sendEvent(app.canvas, event)
    assert not event.isAccepted()  # so Qt follows it with mouse events, like these
    app.stroke(DASH)
    assert app.answer == ""


def test_a_test_digit_reaches_the_model_as_it_is_and_cannot_be_taught(app, small):
    app.press(Qt.Key.Key_R)
    assert (small.own_test.images == app.answers.answer.image).all(axis=(1, 2)).any()
    assert not app.panels.drawing.teach.isEnabled()
    app.stroke(DASH)
    assert not app.do.teach.isEnabled()


def test_pictures_by_dialog_drop_and_paste(app, tmp_path):
    for digit in 2, 3, 4:
        scenes.as_image(np.dstack([np.zeros((480, 640, 3)), 255 * scenes.ink(digit)])).save(
            tmp_path / f"{digit}.png"
        )
    app.choose_file(app.do.open_picture, tmp_path / "2.png")
    assert app.answer == "2"
    app.drop(tmp_path / "3.png")
    assert app.answer == "3"
    QGuiApplication.clipboard().setImage(QImage(str(tmp_path / "4.png")))
    app.do.paste.trigger()
    app.settle()
    QGuiApplication.clipboard().clear()
    assert app.answer == "4"

    (tmp_path / "&amp;bad.png").write_text("words")
    app.drop(tmp_path / "&amp;bad.png")
    assert "&amp;bad.png: it is damaged" in app.error
    assert app.window.messages.error.text.textFormat() == Qt.TextFormat.PlainText
    assert app.answer == "4"


def test_teaching_lasts_and_removing_it_restores_the_reader(app, launch):
    app.write(7)
    app.press(Qt.Key.Key_1)
    assert not taught.names()  # a stray key teaches nothing
    app.teach(1)
    assert app.answer == "1"

    later = launch()
    later.do.stop.trigger()
    later.settle()
    later.write(7)
    assert later.answer == "1"
    later.do.show_taught.trigger()
    later.settle()
    dialog = later.window.taught_dialog
    click_row(dialog.gallery, 0)
    click(dialog.remove)
    later.settle()
    assert later.answer == "7"
    assert later.session.teacher.reader is bundled.reader()
    click(dialog.undo)
    later.settle()
    assert later.answer == "1"


def test_a_slip_of_the_finger_can_be_undone(app):
    app.write(3)
    app.teach(8)
    app.do.undo.trigger()
    app.settle()
    assert (app.answer, taught.names()) == ("3", [])


def test_two_windows_keep_each_others_digits(app, launch):
    other = launch()
    for driver, digit in (app, 2), (other, 5), (app, 6):
        driver.write(digit)
        driver.teach(digit)
    other.window.close()
    assert [example.digit for example in app.session.teacher.examples] == [2, 5, 6]


def test_damaged_files_neither_stop_the_launch_nor_get_deleted(launch, small, home):
    taught.write(taught.TaughtDigit("1.json", small.digits.images[0], 5))
    (taught.folder() / "bad.json").write_text('{"format_version": 1, "digit": 3, "ima')
    preferences.path().parent.mkdir(parents=True)
    preferences.path().write_text("{my settings")
    app = launch()
    wait_until(lambda: "bad.json" in app.error)
    assert len(app.session.teacher.examples) == 1
    app.window.close()
    assert "{my settings" in [path.read_text() for path in home.rglob("*.json")]
    assert "bad.json" in taught.names()


def test_a_digit_that_cannot_be_stored_is_not_claimed_as_learned(app, home):
    (home / "data").write_text("in the way")
    app.write(3)
    app.teach(8)
    assert ("taught" in app.error, app.answer, app.panels.drawing.note.text) == (True, "3", "")


def test_the_panels_keep_up_with_training_while_the_pen_is_down(app):
    app.stroke([(0.5, 0.2), (0.5, 0.8)], lift=False)
    run = app.train(steps=50).run
    wait_until(lambda: "test accuracy" in app.panels.curves.status.text)
    wait_until(lambda: np.array_equal(app.maps.values.reshape(10, -1), run.model.weights))
    assert all(
        [trace.lines.run for trace in plot.drawn] == [run] for plot in app.panels.curves.plots.values()
    )
    assert app.sketch.pen_at and app.answers.by_run[0].model is run.model


def test_the_bars_are_painted_as_high_as_the_probabilities(app):
    app.write(3)
    bars = app.panels.drawing.bars
    assert (
        share_in(LIGHT.text, bars, box_of(bars, 3)) > 0.3 > 0.03 > share_in(LIGHT.text, bars, box_of(bars, 8))
    )


def test_t_and_a_digit_teach_without_mnemonics(app):
    app.write(7)
    menu = app.panels.drawing.teach_menu
    assert "&" not in "".join(action.text() for action in menu.actions())
    QTest.keyClick(menu, "1")
    app.settle()
    assert (app.answer, app.panels.drawing.note.text) == ("1", "Learned. Undo takes that back.")


def test_removing_all_taught_digits_can_be_undone_in_a_later_launch(app, launch):
    for digit in 2, 5:
        app.write(digit)
        app.teach(digit)
    app.do.show_taught.trigger()
    app.settle()
    click(app.window.taught_dialog.remove_all)
    app.window.close()
    later = launch()
    assert not taught.names()
    later.do.show_taught.trigger()
    click(later.window.taught_dialog.undo)
    wait_until(lambda: [example.digit for example in later.session.teacher.examples] == [2, 5])


def test_only_the_model_that_answered_is_ever_taught(app):
    app.train(steps=5)
    app.write(3)
    assert not app.do.teach.isEnabled()
    click(app.panels.drawing.reader_side)
    assert app.do.teach.isEnabled()


def test_the_model_is_shown_the_image_that_its_features_describe(app):
    app.draw("70,10 30,90")
    seen = app.panels.drawing.view.pixels
    slant_seen, slant_drawn = (
        np.corrcoef(*np.nonzero(each > 128))[0, 1] for each in (seen, app.answers.answer.image)
    )
    assert abs(slant_seen) < 0.1
    assert abs(slant_drawn) > 0.8


def test_the_axes_of_many_runs_hold_still_while_the_pen_is_down_and_catch_up_after(app):
    for seed in range(4):
        app.train(steps=10, seed=seed)
    plot = app.panels.curves.plots["loss"]
    before = plot.viewRange()
    app.stroke([(0.5, 0.2), (0.5, 0.8)], lift=False)
    run = app.train(steps=100).run
    wait_until(lambda: any(trace.lines.run is run for trace in plot.drawn))
    assert plot.viewRange() == before
    app.sketch.release()
    wait_until(lambda: plot.viewRange()[0][1] >= run.epochs > before[0][1])


def test_painting_only_the_changed_cells_leaves_nothing_stale(app):
    def on_screen():
        QApplication.processEvents()
        corner = app.canvas.mapTo(app.window, QPoint())
        shown = app.window.screen().grabWindow(app.window.winId())
        return shown.copy(QRect(corner, app.canvas.size())).toImage()

    QTest.mousePress(app.canvas, LEFT, pos=app.at(0.2, 0.2))
    for point in (0.5, 0.3), (0.8, 0.8), (0.1, 0.9):
        QTest.mouseMove(app.canvas, app.at(*point))
        wait_until(lambda: app.canvas.pixels is app.sketch.drawing.cells)
        in_parts = on_screen()
    app.canvas.update()
    assert on_screen() == in_parts
    assert in_parts.pixelColor(app.at(0.5, 0.3)).lightness() > 128
    QTest.mouseRelease(app.canvas, LEFT, pos=app.at(0.1, 0.9))
