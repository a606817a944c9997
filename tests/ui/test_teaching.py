"""The step view, lessons and help."""

import numpy as np
import pytest
from PySide6.QtWidgets import QTextBrowser, QWidget

from digitpad.storage.lessons import bundled_lessons, read_lesson
from digitpad.training.recipe import RECIPES
from digitpad.ui.theme import LIGHT
from tests.storage.saving import table, text
from tests.ui.driver import click, click_on, share_in, wait_until


def step(app, number):
    app.do.step.trigger()
    view = app.window.findChild(QWidget, "step_view")
    wait_until(lambda: view.chart and view.chart.report.number == number == app.runs.selected.run.step)
    return view


@pytest.mark.parametrize(
    ("recipe", "settings"), [("classic", {"l2": 3}), ("early-stopping", {}), ("exact", {}), ("reader", {})]
)
def test_the_old_weights_plus_the_shown_change_are_the_new_weights(app, recipe, settings):
    app.controls.set_recipe(RECIPES[recipe].with_settings(**settings))
    step(app, 1)
    old, view = app.runs.model.theta, step(app, 2)
    *_, shown = view.chart.maps.values()
    assert view.isVisible()
    assert shown.any()
    assert old + shown == pytest.approx(app.runs.model.theta, abs=1e-6)
    assert len(view.chart.maps) == (1 if app.controls.recipe.optimiser == "sgd" else 2)
    assert share_in(LIGHT.scale[-2], view) > 0.001


def test_with_a_batch_of_one_the_image_is_added_to_its_class_and_taken_from_the_others(app):
    app.controls.set_recipe(RECIPES["classic"].with_settings(batch_size=1))
    chart = step(app, 1).chart
    [image], [label], [change] = chart.report.images, chart.report.labels, chart.maps.values()
    expected = np.outer(np.where(np.arange(10) == label, 0.45, -0.05), image / 255)
    assert change[:, :-1] == pytest.approx(expected, abs=1e-6)
    assert "−0.5 × (0.10 − 1) = +0.45 × image" in chart.formula


def test_the_shares_of_a_batchs_images_add_up_to_the_change(app):
    app.controls.set_recipe(RECIPES["classic"].with_settings(batch_size=4))
    step(app, 1)
    view, shares = step(app, 2), []
    [whole] = view.chart.maps.values()
    for index in range(4):
        click_on(view, index)
        shares += view.chart.maps.values()
    assert sum(shares) == pytest.approx(whole, abs=1e-6)


def test_the_first_lesson_is_offered_once_and_each_page_sets_the_window_up(app, launch):
    click(app.panels.offer.take)
    for page in bundled_lessons()[0].pages:
        tab = app.tabs.pages[page.tab]
        wait_until(lambda page=page: app.panels.lesson.text.text() == page.text)
        wait_until(lambda: app.tabs.step.view.chart) if page.pause_at else app.settle()
        assert (tab.isVisible(), app.panels.curves.isVisible(), app.error) == (True, page.plots, "")
        assert share_in(LIGHT.card, tab) < 0.95
        click(app.panels.lesson.next)
    click(app.panels.lesson.back)
    app.settle()
    assert [entry.title for entry in app.runs.plotted] == ["Batches"]
    assert not launch().panels.offer.isVisible()


def test_a_lesson_compares_on_one_scale_and_repeating_it_piles_nothing_up(app, launch, tmp_path):
    (tmp_path / "short.toml").write_text(bundled_lessons()[3].path.read_text().replace("4000", "200"))
    for _ in range(2):
        app.drop(tmp_path / "short.toml")
    free, penalised = app.tabs.weights.other_grid, app.tabs.weights.grid
    assert (free.isVisible(), free.chart.title, free.chart.limit) == (
        True,
        "No penalty",
        penalised.chart.limit,
    )
    later = launch()
    later.settle()
    assert [entry.title for entry in later.runs.entries[1:]] == ["No penalty", "With L2"]


def test_train_ends_a_lesson_whose_runs_it_abandons(app):
    app.action("Learning rate").trigger()
    wait_until(app.panels.lesson.isVisible)
    app.do.pause.trigger()
    app.train(steps=5)
    assert not app.panels.lesson.isVisible()


def test_plotted_runs_on_any_dataset_can_be_saved_as_a_lesson(app, tmp_path, small):
    (tmp_path / "mine.csv").write_text(text(table(small.digits[:200])))
    app.drop(tmp_path / "mine.csv")
    runs = [app.train(steps=5, learning_rate=0.1).run, app.train("exact").run]
    app.runs.rename(app.runs.selected, 'The "best"')
    app.choose_file(app.do.save_lesson, tmp_path / "saved")
    app.session.data.use(None)
    app.drop(tmp_path / "saved.toml")
    assert [entry.title for entry in app.runs.plotted] == ["Classic", 'The "best"']
    for run, entry in zip(runs, app.runs.plotted, strict=True):
        assert entry.run is not run
        assert np.array_equal(entry.run.model.theta, run.model.theta)


def test_line_breaks_are_kept_but_a_version_1_files_wrapping_is_not(tmp_path):
    (tmp_path / "mine.toml").write_text(
        f'text = """\n{"long " * 20}line\ngoes on.\n1. One\n2. Two"""\n[[run]]'
    )
    assert read_lesson(tmp_path / "mine.toml").pages[0].text.endswith("line goes on.\n1. One\n2. Two")


def test_help_has_the_keys_and_a_glossary(app):
    app.do.show_keys.trigger()
    app.do.show_glossary.trigger()
    words = " ".join(browser.toPlainText() for browser in app.window.findChildren(QTextBrowser))
    assert all(term in words for term in ("F11", "Epoch.", "Batch.", "Loss.", "Reader."))
    assert "How wrong" in app.panels.curves.readouts["loss"].toolTip()
