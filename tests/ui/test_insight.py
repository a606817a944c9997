"""Comparing, rewinding, explaining, lessons, exports and own data."""

import re
import time
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import digitpad
from digitpad.ui.state import data
from digitpad.ui.theme import LIGHT
from tests.storage.saving import table, text
from tests.ui.driver import LEFT, box_of, click, click_on, click_row, pixels, share_in, wait, wait_until


def choose_view(app, name):
    view = app.tabs.weights.view
    view.setCurrentIndex(view.findData(name))
    view.activated.emit(view.currentIndex())


def test_heatmaps_are_upright_blue_for_and_red_against(app):
    grid, weights = app.tabs.weights.grid, app.train().run.model.weights.reshape(10, 28, 28)
    square, picture = box_of(grid, 7), grid.grab().toImage()
    for index, bluer in (weights[7].argmax(), True), (weights[7].argmin(), False):
        row, column = divmod(index, 28)
        place = (square.topLeft() + QPointF(column + 0.5, row + 0.5) * square.width() / 28).toPoint()
        assert (picture.pixelColor(place).blue() > picture.pixelColor(place).red()) == bluer
        QTest.mouseMove(grid, place)
        assert app.tabs.weights.caption.text().endswith(
            f"column {column}: weight {weights[7, row, column]:+.4f}"
        )
    choose_view(app, "signs")
    signs = grid.grab(square.toRect()).toImage()
    assert len({signs.pixel(x, y) for x in range(signs.width()) for y in range(signs.height())}) == 3


def test_plots_read_out_zoom_and_switch_scale(app):
    run = app.train().run
    plot, readout = app.plot, app.panels.curves.readouts["loss"]
    wait(10)
    QTest.mouseMove(plot.viewport(), plot.rect().center())
    assert re.fullmatch(r"step \d+: train [\d.]+ · test [\d.]+", readout.text)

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

    app.panels.curves.log_loss.setChecked(True)
    app.panels.curves.axis.setCurrentText("Seconds")
    [(batches, _, _)] = plot.drawn.values()
    assert (batches.getData()[0] == run.curve["seconds"]).all()
    assert batches.getData()[1] == pytest.approx(np.log10(run.curve["loss"]))


def test_runs_can_be_selected_renamed_hidden_compared_and_removed(app):
    first, second = app.train(steps=20), app.train("exact")
    app.do.show_runs.trigger()
    listing, plot = app.panels.runs.list, app.plot
    wait(10)
    row = listing.visualRect(app.runs.index(1))
    click(listing.viewport(), row.center())
    assert app.runs.selected is first
    app.do.rename_run.trigger()
    QTest.keyClicks(QApplication.focusWidget(), "<i>Mine")
    app.press(Qt.Key.Key_Return)
    wait_until(lambda: app.panels.curves.status.text.startswith("<i>Mine: "))

    app.tabs.weights.beside.activated.emit(3)
    assert (app.tabs.weights.other_grid.chart.maps.values.reshape(10, -1) == second.run.model.weights).all()
    assert len(plot.drawn) == 2
    click(listing.viewport(), QPoint(11, row.center().y()))
    assert [trace.lines.run for trace in plot.drawn] == [second.run]
    app.do.remove_run.trigger()
    assert (listing.model().rowCount(), app.runs.selected) == (2, second)


def test_rewinding_moves_the_heatmaps_and_the_answer(app):
    run = app.train("early-stopping").run
    plot, timeline = app.plot, app.panels.curves.timeline
    assert plot.best.isVisible()
    assert plot.patience.getRegion()[1] == pytest.approx(run.epochs)
    app.write(0)
    click(app.panels.drawing.reader_side)
    QTest.keyClick(timeline, Qt.Key.Key_Home)
    assert not app.maps.values.any()
    assert app.bars == pytest.approx(0.1)
    QTest.keyClick(timeline, Qt.Key.Key_Right)
    assert app.answers.answer.model is run.checkpoints[1].model
    QTest.keyClick(timeline, Qt.Key.Key_End)
    assert app.answers.answer.model is run.model


def test_clicking_a_bar_explains_the_answer_against_that_digit(app):
    app.write(4)
    bars, why = app.panels.drawing.bars, app.tabs.why
    click_on(bars, 2)
    scores = app.answers.answer.scores
    assert why.isVisible()
    assert why.view.chart.total.endswith(f"4 scores {scores[4] - scores[2]:.2f} more than 2")
    assert why.view.chart.rows[3][1][:2] == ["2", f"{scores[2]:+.2f}"]
    red, _, blue = pixels(why.view, box_of(why.view, 2)).mean(axis=(0, 1))
    assert red > blue + 20
    assert share_in(LIGHT.text, why.view, box_of(why.view, 4)) > 0.005


def test_a_mistake_stays_a_mistake_on_the_canvas(app):
    run, panel = app.train().run, app.tabs.mistakes
    app.tabs.turn_to("mistakes")
    app.settle()
    assert len(panel.gallery.images) == round(500 * (1 - run.test_accuracy))
    counts = panel.evaluation.confusion * (1 - np.eye(10, dtype=int))
    truth, answer = divmod(int(counts.argmax()), 10)
    assert share_in(LIGHT.scale[1], panel.confusion, box_of(panel.confusion, (truth, answer))) > 0.5
    click_on(panel.confusion, (truth, answer))
    assert len(panel.gallery.images) == counts.max()
    click_row(panel.gallery, 0)
    tile = QRectF(panel.gallery.visualRect(panel.gallery.model().index(0)))
    assert 0.3 < share_in("black", panel.gallery.viewport(), tile) < 0.7
    assert (app.answer[0], app.sketch.drawing.label) == (str(answer), str(truth))


def test_a_lesson_can_be_copied_edited_and_opened(app, tmp_path):
    earlier = app.train(steps=5)
    next(
        action for action in app.window.findChildren(type(app.do.quit)) if "Learning rate" in action.text()
    ).trigger()
    app.settle()
    assert [entry.title for entry in app.runs.plotted] == ["Rate 0.005", "Rate 20", "Rate 0.5"]
    assert earlier in app.runs.entries

    app.choose_file(app.do.copy_lesson, tmp_path / "mine")
    (tmp_path / "mine.toml").write_text(
        "normalise = false\n" + (tmp_path / "mine.toml").read_text().replace("0.005", "0.01")
    )
    app.choose_file(app.do.open_lesson, tmp_path / "mine.toml")
    assert app.runs.plotted[0].run.recipe.learning_rate == 0.01
    assert not app.answers.normalise
    click(app.panels.lesson.end)
    assert app.answers.normalise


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

    app.drop(tmp_path / "model.npz")
    assert app.runs.selected.title == "Classic (2)"
    assert (app.runs.model.theta == run.model.theta).all()


def test_a_dropped_dataset_is_shown_and_trained_on(app, tmp_path, small):
    (tmp_path / "mine.csv").write_text(text(table(small.digits[:200])))
    app.drop(tmp_path / "mine.csv")
    dialog = app.window.data_dialog
    assert dialog.isVisible()
    assert "no test part" in dialog.notes.toPlainText()
    assert sum(int(dialog.table.item(row, part).text()) for row in range(10) for part in (1, 2)) == 200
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
    assert [trace.lines.run for trace in app.plot.drawn] == [digitpad.api.as_run(None)]
    assert "Not the weights" in app.tabs.weights.caption.text()
    one = app.maps.values[1]
    choose_view(app, "weights")
    assert "pairs are not drawn" in app.tabs.weights.caption.text()
    assert app.panels.drawing.run_side.text() == "No run selected"
    assert one[8:20, 13:15].mean() > 0 > one[8:20, 5:9].mean()
    assert not app.do.remove_run.isEnabled()


def test_a_runs_settings_can_be_varied_and_the_canvas_takes_the_keys_back(app):
    first = app.train(steps=20, learning_rate=0.1)
    app.train(steps=5)
    app.runs.select(first)
    app.do.reuse_settings.trigger()
    app.do.plot_alone.trigger()
    field = app.panels.settings.fields["learning_rate"]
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


def test_the_legend_paints_every_plotted_run_in_its_own_colour(app):
    entries = [app.train(steps=2, seed=seed) for seed in range(10)]
    app.window.resize(1280, 720)
    wait(10)
    names, colours = app.panels.curves.names, [LIGHT.run_colour(entry.colour) for entry in entries]
    assert len(set(colours)) == 10
    assert all(share_in(colour, names, box_of(names, index)) > 0.02 for index, colour in enumerate(colours))


def test_the_axes_follow_the_selected_run(app):
    long = app.train()
    app.do.step.trigger()
    wait_until(lambda: app.runs.selected is not long and app.runs.selected.run.step)
    assert app.plot.viewRange()[0][1] < 10 * app.runs.selected.run.epochs
    assert app.panels.curves.readouts["loss"].text == "step 0: train 2.303 · test 2.303"
    app.runs.select(long)
    assert app.plot.viewRange()[0][1] >= long.run.epochs


def test_a_rewound_run_exports_the_weights_on_the_screen(app, tmp_path):
    run = app.train(steps=30).run
    app.runs.rewind(run.checkpoints[3])
    app.choose_file(app.do.export_weights, tmp_path / "lr-0.5")
    assert np.loadtxt(tmp_path / "lr-0.5.txt") == pytest.approx(run.checkpoints[3].model.weights, abs=1e-6)


def test_a_model_of_arrays_has_no_command_and_is_not_tested_on_what_it_has_seen(app, tmp_path, small):
    digitpad.save(digitpad.train("exact", (small.test.images, small.test.labels)), tmp_path / "model.npz")
    app.drop(tmp_path / "model.npz")
    app.do.copy_command.trigger()
    assert "No command repeats this run" in app.error
    app.tabs.turn_to("mistakes")
    app.settle()
    trained = app.runs.selected.run.data.train_count
    assert app.tabs.mistakes.evaluation.count == 500 - trained
    assert f"Left out {trained} that it was trained on" in app.tabs.mistakes.summary.text


def test_a_figure_of_many_runs_with_odd_titles_is_sound(app, tmp_path, small):
    run = digitpad.train("classic", small, steps=30)
    for number in range(49):
        app.runs.add(replace(run), f"Run\x07{number}")
    for kind in "svg", "png":
        app.choose_file(app.do.export_curves, tmp_path / f"curves.{kind}")
    texts = ElementTree.parse(tmp_path / "curves.svg").findall(".//{*}text")
    heights = {text.text.strip(): float(text.get("y")) for text in texts}
    assert max(y for name, y in heights.items() if name.endswith("%")) > heights["100%"] + 200
    assert any(name.endswith("more") for name in heights)


@pytest.mark.parametrize("name", ["why", "confusion", "step"])
def test_the_other_views_export_too(app, tmp_path, name):
    app.train(steps=5)
    app.write(4)
    app.choose_file(getattr(app.do, f"export_{name}"), tmp_path / "figure.svg")
    words = {"why": "probability", "confusion": "precision", "step": "Step 5"}
    assert words[name] in "".join(ElementTree.parse(tmp_path / "figure.svg").getroot().itertext())
