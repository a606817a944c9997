"""A field for every setting of the recipe."""

import re
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QScrollArea, QWidget

from digitpad.common.errors import InputError
from digitpad.training.recipe import RECIPES, SETTINGS, Recipe
from digitpad.ui.state.session import Session
from digitpad.ui.widgets.controls import button, choice, choose, label
from digitpad.ui.widgets.layout import STRETCH, Card, column, row

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


class SettingsPanel(Card):
    """A form whose rows are made from the recipe's settings. The rarely used ones fold away."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._controls = session, session.controls
        self._shown: Recipe | None = None
        self.fields = {name: self._field(name) for name in SETTINGS}
        self.reset = button("Reset", tip="Go back to the recipe's own settings")
        self.advanced = button("", self._refresh_rows, "link")
        self.advanced.setCheckable(True)
        page = QWidget()
        page.setObjectName("form")
        self._form = QFormLayout(page, verticalSpacing=4)
        self._form.setContentsMargins(0, 0, 4, 0)
        for name in sorted(SETTINGS, key=lambda name: SETTINGS[name].advanced):
            setting, field, title = SETTINGS[name], self.fields[name], label(SETTINGS[name].label)
            if setting.advanced and not self.advanced.parent():
                self._form.addRow(self.advanced)
            self._form.addRow(title, field)
            field.setAccessibleName(setting.label)
            for widget in title, field:
                widget.setToolTip(f"<p>{setting.help}</p>")  # as rich text, it wraps
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(page)
        self.setLayout(
            column(row(label("The next run", "heading"), STRETCH, self.reset), scroller, margin=10)
        )
        self.reset.clicked.connect(lambda: self._controls.set_recipe(RECIPES[self._controls.recipe.name]))
        self._controls.changed.connect(self.refresh)

    def commit(self) -> bool:
        """Take what has been typed but not yet entered, since a shortcut does not move the focus."""
        typed = [
            name for name, field in self.fields.items() if isinstance(field, QLineEdit) and field.isModified()
        ]
        return all([self._change(name) for name in typed])  # noqa: C419 (each must be taken)

    def refresh(self) -> None:
        if (recipe := self._controls.recipe) is self._shown:
            return
        self._shown = recipe
        for name, field in self.fields.items():
            value = getattr(recipe, name)
            with QSignalBlocker(field):
                if isinstance(field, QComboBox):
                    choose(field, value)
                elif isinstance(field, QCheckBox):
                    field.setChecked(value)
                elif SETTINGS[name].zero_is_all and not value:
                    field.setText("all")
                else:
                    field.setText(str(value) if isinstance(value, int) else f"{value:.6g}")
        self.reset.setEnabled(bool(recipe.changes()))
        if any(SETTINGS[name].advanced for name in recipe.changes().keys() & SETTINGS):
            self.advanced.setChecked(True)  # a changed setting is never out of sight
        self._refresh_rows()

    def _refresh_rows(self) -> None:
        unfolded = self.advanced.isChecked()
        self.advanced.setText("Advanced ▴" if unfolded else "Advanced ▾")
        for name, field in self.fields.items():
            self._form.setRowVisible(
                field, self._controls.recipe.uses(name) and (unfolded or not SETTINGS[name].advanced)
            )

    def _field(self, name: str) -> QComboBox | QCheckBox | QLineEdit:
        if choices := SETTINGS[name].choices:
            box = choice("", "", {value: each.label for value, each in choices.items()})
            box.setMinimumWidth(80)
            box.activated.connect(lambda: self._change(name))
            return box
        if SETTINGS[name].kind is bool:
            tick = QCheckBox()
            tick.clicked.connect(lambda: self._change(name))
            return tick
        text = QLineEdit()
        text.editingFinished.connect(partial(self._entered, name, text))
        return text

    def _entered(self, name: str, field: QLineEdit) -> None:
        if field.isModified():
            self._change(name)

    def _change(self, name: str) -> bool:
        field, recipe = self.fields[name], self._controls.recipe
        if isinstance(field, QLineEdit):
            means_all = SETTINGS[name].zero_is_all and field.text().strip().lower() == "all"
            value: Any = 0 if means_all else _number(field.text(), SETTINGS[name].kind)
        else:
            value = field.currentData() if isinstance(field, QComboBox) else field.isChecked()
        changes = {name: value}
        # Early stopping needs images to check on, so the two settings move together.
        if name == "early_stopping" and value and not recipe.validation_share:
            changes["validation_share"] = 0.1
        if name == "validation_share" and value == 0:
            changes["early_stopping"] = False
        self._shown = None
        try:
            self._controls.set_recipe(recipe.with_settings(**changes))
        except InputError as error:
            self._session.messages.failed.emit(str(error).replace(name, SETTINGS[name].label, 1))
            self.refresh()
            return False
        return True


def _number(text: str, kind: type) -> Any:
    """Commas that group digits in threes mark thousands, as the window prints them. Any other is decimal."""
    try:
        return kind(text.replace(",", "" if _THOUSANDS.fullmatch(text.strip()) else "."))
    except ValueError:
        return text  # the recipe will say what is wrong with it
