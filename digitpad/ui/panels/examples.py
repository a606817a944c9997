"""Drawing a dataset of one's own: a dialog that names its classes, and a panel for its examples."""

import re
from collections import Counter
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QFormLayout, QGridLayout, QLineEdit, QPushButton, QScrollArea, QWidget

from digitpad.common.arrays import SIDE
from digitpad.common.errors import InputError
from digitpad.common.wording import counted, shortened
from digitpad.model.classes import Classes
from digitpad.storage import example_folder
from digitpad.ui.state.editor import Example
from digitpad.ui.state.session import Session
from digitpad.ui.widgets.class_menu import ClassMenu
from digitpad.ui.widgets.controls import Line, button, described, label, literal
from digitpad.ui.widgets.gallery import Gallery
from digitpad.ui.widgets.layout import STRETCH, Card, column, row

SUGGESTED = "circle, cross, triangle"
MOST_BUTTON_ROWS = 3  # more scroll


class NewDatasetDialog(QDialog):
    """Two fields, both filled in already, so that Enter alone starts a dataset."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("New dataset")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._editor = session.editor
        self.classes = described(QLineEdit(SUGGESTED), name="Classes")
        self.name = described(QLineEdit(example_folder.free_name("My dataset")), name="Name")
        self.problem, self.start = (
            label(role="muted", wrap=True),
            button("Start drawing", self.accept, "primary"),
        )
        self.start.setDefault(True)
        form = QFormLayout()
        form.addRow("Classes", self.classes)
        form.addRow("Name", self.name)
        about = label(
            "Name the symbols that you want a model to tell apart, with commas between them.", wrap=True
        )
        buttons = row(STRETCH, button("Cancel", self.reject), self.start)
        self.setLayout(column(about, form, self.problem, buttons, spacing=10, margin=14))
        self.setMinimumWidth(26 * self.fontMetrics().height())
        self.classes.selectAll()

    def accept(self) -> None:
        names = _between_commas(self.classes.text())
        try:
            self._editor.create(self.name.text(), names[0].split() if len(names) == 1 else names)
        except InputError as error:
            self.problem.setText(str(error))
        else:
            super().accept()


class ExamplesPanel(Card):
    """A button for each class, which adds the drawing to it, over a gallery of all the examples."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._editor = session, session.editor
        self._classes: Classes = ()
        self._shown: list[Example] = []
        self.heading, self.advice = Line(muted=False), Line()
        self.buttons: dict[str, QPushButton] = {}
        self.gallery = Gallery("Examples", several=True)
        self.new_class = described(QLineEdit(placeholderText="Add a class…"), name="New class")
        self.remove, self.move_to = button("Remove", self._remove), button("Move to…")
        self.remove_class = button("Remove class…", tip="Remove a class with all its examples")
        self.move_menu, self.class_menu = ClassMenu(self), ClassMenu(self)
        self.remove_class.setMenu(self.class_menu)
        self.move_to.setMenu(self.move_menu)
        self.done = button(
            "Done", self._editor.finish, tip="Go back to the plots. Every example is saved already."
        )
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(
            column(
                row(self.heading, button("Show folder", self._show_folder), self.done),
                self.advice,
                self._scroller,
                (self.gallery, 1),
                row(self.new_class, self.remove_class, STRETCH, self.move_to, self.remove),
                margin=10,
            )
        )
        self.gallery.deleting.connect(self._remove)
        self.gallery.chosen.connect(self._refresh_buttons)
        self.move_menu.chosen.connect(lambda name: self._editor.move(self._selected, name))
        self.class_menu.chosen.connect(self._editor.remove_class)
        self.new_class.returnPressed.connect(self._add_class)
        for signal in self._editor.changed, self._editor.opened:
            signal.connect(self.refresh)
        session.sketch.changed.connect(self._refresh_buttons)
        self.refresh()

    def refresh(self) -> None:
        editor = self._editor
        if not editor.folder:
            return
        if editor.classes != self._classes:
            self._make_buttons()
        counts = Counter(example.label for example in editor.examples)
        for name, each in self.buttons.items():
            each.setText(literal(f"{shortened(name, 14)} ({counts[name]})"))
        self.heading.set_text(f"{editor.folder.name}: {counted(len(editor.examples), 'example')}")
        self.advice.set_text(
            "Draw again to try the model. If it is wrong, click the right class."
            if all(counts[name] for name in editor.classes)
            else "Draw an example on the canvas, then click its class. Do that for each class."
        )
        shown = self._shown = editor.examples
        images = np.array([example.image for example in shown], np.uint8).reshape(-1, SIDE, SIDE)
        self.gallery.set_images(images, lambda index: shown[index].label)
        for menu in self.move_menu, self.class_menu:
            menu.set_classes(editor.classes)
        self.remove_class.setEnabled(bool(editor.classes))
        self._refresh_buttons()

    @property
    def _selected(self) -> list[Example]:
        return [self._shown[index] for index in self.gallery.selected]

    def _make_buttons(self) -> None:
        self._classes, page, grid = self._editor.classes, QWidget(), QGridLayout()
        page.setObjectName("form")
        page.setLayout(grid)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        columns = 9 if max(map(len, self._classes), default=1) <= 2 else 4
        tip = "Add the drawing as an example of this class"
        self.buttons = {
            name: button(name, partial(self._session.add_example, name), "primary", tip)
            for name in self._classes
        }
        for index, each in enumerate(self.buttons.values()):
            each.setMinimumWidth(1)
            grid.addWidget(each, *divmod(index, columns))
        self._scroller.setWidget(page)
        rows = min(-(-len(self._classes) // columns), MOST_BUTTON_ROWS)
        self._scroller.setFixedHeight(rows * (self.done.sizeHint().height() + 4))

    def _refresh_buttons(self) -> None:
        if self._editor.folder:
            for each in self.buttons.values():
                each.setEnabled(not self._session.sketch.drawing.blank)
            for each in self.remove, self.move_to:
                each.setEnabled(bool(self.gallery.selected))

    def _remove(self) -> None:
        if self._selected:
            self._editor.remove(self._selected)

    def _add_class(self) -> None:
        try:
            self._editor.add_classes(_between_commas(self.new_class.text()))
            self.new_class.clear()
        except InputError as error:
            self._session.messages.failed.emit(f"The class was not added: {error}")

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._editor.folder)))


def _between_commas(text: str) -> list[str]:
    return [name for name in re.split("[,、\N{FULLWIDTH COMMA}]", text) if name.strip()]
