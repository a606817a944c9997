"""Comparing, rewinding, explaining, lessons, exports and own data."""

import re
import time
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import digitpad
from digitpad.ui.state import data
from tests.storage.saving import table, text
from tests.ui.driver import LEFT, click, wait, wait_until
from tests.ui.test_canvas import drop


def test_heatmaps_are_upright_blue_for_and_red_against(app):
    grid, weights = app.window.weights.grid, app.train().run.model.weights.reshape(10, 28, 28)
    square, picture = grid.squares()[7], grid.grab().toImage()
    for index, bluer in (weights[7].argmax(), True), (weights[7].argmin(), False):
        row, column = divmod(index, 28)
        place = (square.topLeft() + QPointF(column + 0.5, row + 0.5) * square.width() / 28).toPoint()
        assert (picture.pixelColor(place).blue() > picture.pixelColor(place).red()) == bluer
        QTest.mouseMove(grid, place)
        assert app.window.weights.caption.text().endswith(
            f"column {column}: weight {weights[7, row, column]:+.4f}"
        )
    app.window.weights.view.setCurrentIndex(1)
    signs = grid.grab(square.toRect()).toImage()
    assert len({signs.pixel(x, y) for x in range(signs.width()) for y in range(signs.height())}) == 3


def test_plots_read_out_zoom_and_switch_scale(app):
    run = app.train().run
    plot, readout = next(iter(app.window.curves.plots.items()))
    wait(10)
    QTest.mouseMove(plot.viewport(), plot.rect().center())
    assert re.fullmatch(r"epoch [\d.]+ · train [\d.]+ · test [\d.]+", readout.text)

    whole, centre = plot.viewRange(), QPointF(plot.rect().center())
    keys, buttons = Qt.KeyboardModifier.NoModifier, Qt.MouseButton.NoButton
    wheel = QWheelEvent(
        centre,
        plot.mapToGlobal(centre),
        QPoint(),
        QPoint(0, 240),
        buttons,
        keys,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(plot.viewport(), wheel)
    assert np.ptp(plot.viewRange()[0]) < np.ptp(whole[0])
    QTest.mouseDClick(plot.viewport(), LEFT)
    assert plot.viewRange() == whole

    app.window.curves.log_loss.setChecked(True)
    app.window.curves.axis.setCurrentText("Seconds")
    [(batches, _, _)] = plot.drawn.values()
    assert (batches.getData()[0] == run.curve["seconds"]).all()
    assert batches.getData()[1] == pytest.approx(np.log10(run.curve["loss"]))


def test_runs_can_be_selected_renamed_hidden_compared_and_removed(app):
    first, second = app.train(steps=20), app.train("exact")
    app.do.show_runs.trigger()
    listing, plot = app.window.runs.list, next(iter(app.window.curves.plots))
    wait(10)
    row = listing.visualItemRect(listing.item(1))
    click(listing.viewport(), row.center())
    assert app.runs.selected is first
    app.do.rename_run.trigger()
    QTest.keyClicks(QApplication.focusWidget(), "<i>Mine")
    app.press(Qt.Key.Key_Return)
    wait_until(lambda: app.window.curves.status.text.startswith("<i>Mine: "))

    app.window.weights.beside.activated.emit(3)
    assert (app.window.weights.other_grid.maps.values.reshape(10, -1) == second.run.model.weights).all()
    assert len(plot.drawn) == 2
    click(listing.viewport(), QPoint(11, row.center().y()))
    assert [trace.run for trace in plot.drawn] == [second.run]
    app.do.remove_run.trigger()
    assert (listing.count(), app.runs.selected) == (2, second)


def test_rewinding_moves_the_heatmaps_and_the_answer(app):
    run = app.train("early-stopping").run
    plot, timeline = next(iter(app.window.curves.plots)), app.window.curves.timeline
    assert plot.best.isVisible()
    assert plot.patience.getRegion()[1] == pytest.approx(run.epochs)
    app.write(0)
    click(app.window.drawing.reader_side)
    QTest.keyClick(timeline, Qt.Key.Key_Home)
    assert not app.window.weights.grid.maps.values.any()
    assert app.window.drawing.bars.probabilities == pytest.approx(0.1)
    QTest.keyClick(timeline, Qt.Key.Key_Right)
    assert app.pad.answer.model is run.checkpoints[1].model
    QTest.keyClick(timeline, Qt.Key.Key_End)
    assert app.pad.answer.model is run.model


def test_clicking_a_bar_explains_the_answer_against_that_digit(app):
    app.write(4)
    bars, why = app.window.drawing.bars, app.window.why
    click(bars, QPoint(int(bars.width() * 0.25), 30))
    scores = app.pad.answer.scores
    assert why.isVisible()
    assert why.sum.text.endswith(f"4 scores {scores[4] - scores[2]:.2f} more than 2")
    assert why.working.rows[3][:2] == ["2", f"{scores[2]:+.2f}"]
    assert not why.grab().isNull()


def test_a_mistake_stays_a_mistake_on_the_canvas(app):
    run, panel = app.train().run, app.window.mistakes
    app.window.tabs.setCurrentWidget(panel)
    app.settle()
    assert len(panel.gallery.images) == round(500 * (1 - run.test_accuracy))
    counts = panel.evaluation.confusion * (1 - np.eye(10, dtype=int))
    truth, answer = divmod(int(counts.argmax()), 10)
    click(panel.confusion, panel.confusion.box(truth, answer).center().toPoint())
    assert len(panel.gallery.images) == counts.max()
    click(panel.gallery.viewport(), panel.gallery.cell(0).center().toPoint())
    assert (app.answer[0], app.pad.drawing.label) == (str(answer), truth)


def test_a_lesson_can_be_copied_edited_and_opened(app, tmp_path):
    earlier = app.train(steps=5)
    next(
        action for action in app.window.findChildren(type(app.do.quit)) if "Learning rate" in action.text()
    ).trigger()
    app.settle()
    assert [entry.title for entry in app.runs.plotted] == ["Too small", "Too large", "Right"]
    assert earlier in app.runs.entries

    app.choose_file(app.do.copy_lesson, tmp_path / "mine")
    (tmp_path / "mine.toml").write_text(
        "normalise = false\n" + (tmp_path / "mine.toml").read_text().replace("0.005", "0.01")
    )
    app.choose_file(app.do.open_lesson, tmp_path / "mine.toml")
    assert app.runs.plotted[0].run.recipe.learning_rate == 0.01
    assert not app.pad.normalise
    click(app.window.lesson.button)
    assert app.pad.normalise


def test_saving_and_exporting(app, tmp_path):
    run = app.train(steps=30, learning_rate=0.25).run
    for action, name in [
        (app.do.save_model, "model"),
        (app.do.export_weights, "weights"),
        (app.do.export_history, "history"),
        *((app.do.export_heatmaps, f"heatmaps.{kind}") for kind in ("png", "svg")),
        *((app.do.export_curves, f"curves.{kind}") for kind in ("png", "svg")),
    ]:
        app.choose_file(action, tmp_path / name)
    assert np.loadtxt(tmp_path / "weights.txt") == pytest.approx(run.model.weights, abs=1e-6)
    assert len((tmp_path / "history.csv").read_text().splitlines()) == 32
    for name in "heatmaps", "curves":
        with Image.open(tmp_path / f"{name}.png") as picture:
            red, _, blue = np.asarray(picture).astype(int).T
        assert (red.shape, (blue - red > 100).sum() > 1000) == ((1920, 1080), True)
        assert "Classic" in "".join(ElementTree.parse(tmp_path / f"{name}.svg").getroot().itertext())
    app.do.copy_command.trigger()
    assert (
        QGuiApplication.clipboard().text()
        == "digitpad train --recipe classic --learning-rate 0.25 --steps 30"
    )
    QGuiApplication.clipboard().clear()

    drop(app, tmp_path / "model.npz")
    assert app.runs.selected.title == "Classic (2)"
    assert (app.runs.model.theta == run.model.theta).all()


def test_a_dropped_dataset_is_shown_and_trained_on(app, tmp_path, small):
    (tmp_path / "mine.csv").write_text(text(table(small.digits[:100])))
    drop(app, tmp_path / "mine.csv")
    dialog = app.window.data_dialog
    assert dialog.isVisible()
    assert "no test part" in dialog.notes.toPlainText()
    assert sum(int(label.text()) for part in dialog.counts for label in part) == 100
    assert app.train(steps=5).run.data.path == str(tmp_path / "mine.csv")

    (tmp_path / "bad.csv").write_text("<html>")
    app.choose_file(app.do.open_data, tmp_path / "bad.csv")
    assert "bad.csv: it is an HTML page" in app.error
    assert app.session.data.dataset.name == "mine.csv"


def test_loading_shows_progress_and_can_be_cancelled(app, monkeypatch):
    def endless(_path, progress):
        while True:
            progress(0.5)
            time.sleep(0.001)

    monkeypatch.setattr(data, "open_dataset", endless)
    app.session.open("large.csv")
    loading = app.window.messages.loading
    wait_until(loading.isVisible)
    wait(10)
    assert loading.progress.value() == 500
    click(loading.button)
    assert (app.session.jobs.running, app.error, app.session.data.dataset.name) == ({}, "", "MNIST")


def test_the_readers_curves_and_weights_can_be_shown(app):
    app.runs.select(app.runs.reader)
    assert [trace.run for trace in next(iter(app.window.curves.plots)).drawn] == [digitpad.api.as_run(None)]
    assert "pairs are not drawn" in app.window.weights.caption.text()
    app.window.weights.view.setCurrentIndex(2)
    one = app.window.weights.grid.maps.values[1]
    assert one[8:20, 13:15].mean() > 0 > one[8:20, 5:9].mean()
    assert not app.do.remove_run.isEnabled()


def test_a_runs_settings_can_be_varied_and_the_canvas_takes_the_keys_back(app):
    first = app.train(steps=20, learning_rate=0.1)
    app.train(steps=5)
    app.runs.select(first)
    app.do.reuse_settings.trigger()
    app.do.plot_alone.trigger()
    field = app.window.settings.fields["learning_rate"]
    assert (field.text(), app.runs.plotted) == ("0.1", [first])
    field.setFocus()
    app.write(3)
    app.press(Qt.Key.Key_Delete)
    assert (app.answer, field.text()) == ("", "0.1")


def test_a_figure_is_not_saved_under_another_formats_name(app, tmp_path):
    app.train(steps=5)
    app.choose_file(app.do.export_curves, tmp_path / "curves.pdf")
    assert ".png or .svg" in app.error
    assert not (tmp_path / "curves.pdf").exists()
