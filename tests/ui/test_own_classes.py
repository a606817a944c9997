"""Drawing a dataset, and the window with other classes than digits."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import digitpad
from digitpad.storage import example_folder, kept_runs, taught
from digitpad.ui.panels.examples import NewDatasetDialog
from tests.storage.saving import save_pictures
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


def test_folders_of_the_same_name_each_keep_their_own_model(app, small, tmp_path):
    for index, parent in enumerate("AB"):
        save_pictures(tmp_path / parent / "train", small.digits[index:20:2])
    for parent in "ABAB":
        app.session.editor.open(tmp_path / parent / "train")
        app.settle()
    assert [entry.title for entry in app.runs.entries[1:]] == ["train", "train (2)"]


def test_a_model_goes_when_only_one_class_is_left(drawn):
    drawn.session.editor.remove(drawn.session.editor.examples[1:])
    drawn.settle()
    assert (len(drawn.runs.entries), list(kept_runs.folder().glob("*.npz"))) == (1, [])
    assert drawn.session.data.dataset is drawn.session.data.mnist


def test_finishing_at_once_leaves_the_same_dataset_as_finishing_later(app, small, tmp_path):
    save_pictures(tmp_path / "many", small.digits[:200])
    app.session.editor.open(tmp_path / "many")
    app.session.editor.finish()
    app.settle()
    assert len(app.session.data.dataset.train_indices) == 200


def test_a_removal_that_fails_halfway_removes_nothing(drawn):
    editor, said = drawn.session.editor, []
    drawn.session.messages.undoable.connect(said.append)
    (editor.folder / ".removed").mkdir()
    (editor.folder / ".removed" / "cross").touch()  # a file where the folder would go
    editor.remove(editor.examples[:2])
    drawn.settle()
    assert (on_disk(drawn), said) == ([1, 1, 1], [])
    assert drawn.error


@pytest.mark.parametrize(("name", "classes"), [("cars", ["train", "test"]), ("a" * 300, ["a", "b"])])
def test_a_dataset_that_cannot_be_made_leaves_no_folder(app, name, classes):
    with pytest.raises(digitpad.InputError):
        app.session.editor.create(name, classes)
    assert not list(example_folder.home().glob("*"))


def test_classes_that_differ_in_case_get_folders_that_every_system_tells_apart(app):
    app.session.editor.create("cases", ["ab", "Ab", "AB"])
    assert len({inner.name.casefold() for inner in app.session.editor.folder.iterdir()}) == 3
    assert set(app.session.editor.classes) == {"ab", "Ab", "AB"}


def test_classes_can_be_added_and_removed_with_undo(drawn):
    panel = drawn.panels.examples
    QTest.keyClicks(panel.new_class, "star, square root\r")
    assert list(panel.buttons) == ["circle", "cross", "square root", "star", "triangle"]
    for name in "star", "cross":
        next(action for action in panel.class_menu.actions() if action.text() == name).trigger()
        drawn.settle()
    assert (list(panel.buttons), drawn.maps.classes) == (
        ["circle", "square root", "triangle"],
        ("circle", "triangle"),
    )
    drawn.do.undo.trigger()
    drawn.settle()
    assert drawn.maps.classes == tuple(SHAPES)


def test_the_folder_of_all_datasets_is_not_taken_for_one(drawn):
    folder = drawn.session.editor.folder
    drawn.choose_file(drawn.do.edit_dataset, folder.parent)
    assert "Choose one" in drawn.error
    assert drawn.session.editor.folder == folder
