"""Drawing a dataset, and the window with other classes than digits."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import digitpad
from digitpad.storage import taught
from digitpad.ui.panels.examples import NewDatasetDialog
from tests.ui.driver import box_of, click, click_row, wait

SHAPES = {
    "circle": "50,10 20,30 20,70 50,90 80,70 80,30 50,10",
    "cross": "15,15 85,85 | 85,15 15,85",
    "triangle": "50,10 10,85 | 10,85 90,85 | 90,85 50,10",
}
SMALL_TRIANGLE = "30,10 12,45 | 12,45 55,48 | 55,48 32,12"


@pytest.fixture
def drawn(app):
    """A window in which one example of each shape has been drawn."""
    app.do.new_dataset.trigger()
    QTest.keyClick(app.window.findChild(NewDatasetDialog).classes, Qt.Key.Key_Return)
    app.activate()
    for name, curves in SHAPES.items():
        app.draw(curves)
        click(app.panels.examples.buttons[name])
        app.settle()
    return app


def on_disk(app):
    return digitpad.open_dataset(app.session.editor.folder).digits.counts.tolist()


def test_three_drawings_make_a_recogniser(drawn):
    assert (drawn.answer, drawn.maps.classes, on_disk(drawn)) == ("triangle", tuple(SHAPES), [1, 1, 1])
    drawn.draw(SMALL_TRIANGLE)
    assert drawn.answer == "triangle"
    assert (drawn.runs.selected.run.data.train_count, drawn.runs.selected.run.test_accuracy) == (3, None)


def test_wrong_it_is_a_teaches_the_model_that_answered(drawn):
    drawn.draw("50,10 50,90 | 10,50 90,50")
    drawn.teach("cross")
    assert (drawn.answer, on_disk(drawn), taught.names()) == ("cross", [1, 2, 1], [])


def test_examples_can_be_moved_and_removed_with_undo(drawn):
    panel = drawn.panels.examples
    drawn.draw(SMALL_TRIANGLE)
    drawn.teach("circle")
    click_row(panel.gallery, 1)
    panel.move_menu.actions()[2].trigger()
    drawn.settle()
    assert (on_disk(drawn), drawn.answer) == ([1, 1, 2], "triangle")
    click_row(panel.gallery, 3)
    drawn.press(Qt.Key.Key_Delete)
    drawn.settle()
    assert on_disk(drawn) == [1, 1, 1]
    for expected in [1, 1, 2], [2, 1, 1], [1, 1, 1]:
        drawn.do.undo.trigger()
        drawn.settle()
        assert on_disk(drawn) == expected


def test_the_model_and_its_examples_are_there_at_the_next_launch(drawn, launch):
    folder = drawn.session.editor.folder
    drawn.window.close()
    later = launch()
    later.settle()
    later.runs.select(later.runs.entries[1])
    later.draw(SMALL_TRIANGLE)
    assert (later.answer, later.maps.quantity, later.do.teach.isEnabled()) == ("triangle", "ink", False)
    later.choose_file(later.do.edit_dataset, folder)
    assert len(later.panels.examples.gallery.images) == 3


@pytest.mark.parametrize("count", [2, 26, 62])
def test_any_number_of_classes_is_readable_in_the_smallest_window(app, tmp_path, small, count):
    labels = np.array([f"<b>class {index % count}" for index in range(2000)])
    np.savez(tmp_path / "many.npz", x=small.digits.images, y=labels)
    app.drop(tmp_path / "many.npz")
    app.window.data_dialog.table.item(0, 0).setText("first")
    wait(5)
    app.train(steps=5)
    app.window.resize(1024, 640)
    app.write(3)
    assert app.maps.classes[:2] == ("first", "<b>class 1")
    assert box_of(app.tabs.weights.grid, count - 1).width() >= 36
    assert app.tabs.weights.grid.rect().contains(box_of(app.tabs.weights.grid, count - 1).toRect())
    for name, view in ("why", app.tabs.why.view), ("mistakes", app.tabs.mistakes.confusion):
        app.tabs.turn_to(name)
        app.settle()
        view.grab()
        assert min(box.height() for box in view.targets.values()) >= 12
    assert app.window.size().toTuple() == (1024, 640)
