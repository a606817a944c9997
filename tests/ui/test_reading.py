"""Numbers on the canvas, and pages in the window."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

import digitpad
from digitpad.ui.widgets.page_view import SURE
from tests import scenes
from tests.ui.driver import LEFT, click, share_in, wait

Key = Qt.Key


def write_number(app, number):
    size = 0.9 / max(len(number), 2)
    for place, digit in enumerate(number):
        for stroke in scenes.strokes(int(digit)):
            app.stroke(np.array([*stroke[::5], stroke[-1]]) * size + (0.05 + 0.95 * size * place, 0.3))
            yield place


@pytest.fixture
def page(app, tmp_path):
    scenes.sheet(["73 58", "27 40"]).save(tmp_path / "sheet.png")
    app.drop(tmp_path / "sheet.png")
    wait(5)
    return app.panels.page


@pytest.mark.parametrize("number", ["42", "81", "110", "2747"])
def test_a_number_is_read_as_it_is_written_and_no_digit_flickers_into_two(app, number):
    for place in write_number(app, number):
        assert len(app.answer.rstrip("?")) <= place + 1
    assert app.answer == number
    assert app.bars.argmax() == int(number[-1])
    app.panels.drawing.answer.grab()
    click(app.panels.drawing.answer, QPoint(3, 30))
    assert app.bars.argmax() == int(number[0])


def test_a_page_takes_the_place_of_the_plots_until_one_click(app, page):
    assert (page.isVisible(), app.plot.isVisible(), page.text.toPlainText()) == (True, False, "73 58\n27 40")
    assert share_in(SURE, page.view, page.view.box(3).adjusted(-2, -2, 2, 2)) > 0.01
    click(page.view, page.view.box(3).center().toPoint())
    assert app.answer == "8"
    click(page.back)
    assert app.plot.isVisible()


def test_typing_corrects_look_alikes_and_boxes_can_be_removed_and_added(app, page):
    QTest.keyClick(page.view, Key.Key_1)
    assert page.text.toPlainText() == "13 58\n21 40"
    assert app.window.messages.undoable.text.text() == "Also changed 1 look-alike on the page."
    app.do.undo.trigger()
    box = page.view.box(2).adjusted(-6, -6, 6, 6).toRect()
    click(page.view, box.center())
    app.press(Key.Key_Delete)
    assert page.text.toPlainText() == "73 8\n27 40"
    QTest.mousePress(page.view, LEFT, pos=box.topLeft())
    QTest.mouseRelease(page.view, LEFT, pos=box.bottomRight())
    assert page.text.toPlainText() == "73 58\n27 40"


def test_corrections_are_not_lost_without_asking(app, page):
    QTest.keyClick(page.view, Key.Key_1)
    assert not app.window.close()
    app.window.findChild(QMessageBox).reject()
    app.do.copy_page.trigger()
    assert QGuiApplication.clipboard().text() == "13 58\n21 40"
    QGuiApplication.clipboard().clear()
    assert app.window.close()


def test_a_page_is_saved_as_a_table_and_added_to_a_dataset_once(app, page, tmp_path):
    app.choose_file(app.do.save_page, tmp_path / "table")
    assert (tmp_path / "table.csv").read_text().split() == ["73,58", "27,40"]
    (tmp_path / "class").mkdir()
    app.choose_file(app.do.add_page, tmp_path / "class")
    count = len(digitpad.open_dataset(tmp_path / "class").digits)
    app.choose_file(app.do.add_page, tmp_path / "class")
    assert app.session.data.dataset.classes == ("0", "2", "3", "4", "5", "7", "8")
    assert len(app.session.data.dataset.digits) == count


def test_the_lesson_on_numbers_shows_what_it_says(app):
    app.action("From digits to numbers").trigger()
    app.settle()
    assert app.answer == "42"
    click(app.panels.lesson.next)
    app.settle()
    assert app.panels.page.text.toPlainText() == "3.14159\n2026 42\n-273 860"
