"""A field for every setting of the recipe."""

from dataclasses import fields
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QPushButton, QScrollArea, QWidget

from digitpad.basics import InputError
from digitpad.learn.optimisers import OPTIMISERS
from digitpad.learn.recipe import RECIPES, SETTINGS, Recipe
from digitpad.ui.state.session import Session
from digitpad.ui.widgets.kit import STRETCH, Card, choice, choose, column, described, label, row

_KINDS: dict[str, Any] = {entry.name: entry.type for entry in fields(Recipe)}
_ZERO_IS_ALL = ("batch_size", "train_size")


class SettingsPanel(Card):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._controls = session, session.controls
        self._shown: Recipe | None = None
        self.fields = {name: self._field(name) for name in SETTINGS}
        self.reset = described(QPushButton("Reset"), "Go back to the recipe's own settings")
        page = QWidget()
        page.setObjectName("form")
        self._form = QFormLayout(page, verticalSpacing=4)
        self._form.setContentsMargins(0, 0, 4, 0)
        for name, field in self.fields.items():
            title = label(SETTINGS[name].label)
            self._form.addRow(title, field)
            field.setAccessibleName(SETTINGS[name].label)
            for widget in title, field:
                widget.setToolTip(f"<p>{SETTINGS[name].help}</p>")  # as rich text, it wraps
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(page)
        self.setLayout(
            column(
                row(label("Settings of the next run", "heading"), STRETCH, self.reset), scroller, margin=10
            )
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
        others = {name for optimiser in OPTIMISERS.values() for name in optimiser.settings}
        for name, field in self.fields.items():
            value = getattr(recipe, name)
            with QSignalBlocker(field):
                if isinstance(field, QComboBox):
                    choose(field, value)
                elif isinstance(field, QCheckBox):
                    field.setChecked(value)
                elif name in _ZERO_IS_ALL and not value:
                    field.setText("all")
                else:
                    field.setText(str(value) if isinstance(value, int) else f"{value:.6g}")
            self._form.setRowVisible(
                field, name not in others or name in OPTIMISERS[recipe.optimiser].settings
            )
        self.reset.setEnabled(bool(recipe.changes()))

    def _field(self, name: str) -> QComboBox | QCheckBox | QLineEdit:
        if choices := SETTINGS[name].choices:
            box = choice("", "", choices)
            box.setMinimumWidth(80)
            box.activated.connect(lambda: self._change(name))
            return box
        if _KINDS[name] is bool:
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
            means_all = name in _ZERO_IS_ALL and field.text().strip().lower() == "all"
            value: Any = 0 if means_all else _number(field.text(), _KINDS[name])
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
            self._session.jobs.failed.emit(str(error).replace(name, SETTINGS[name].label, 1))
            self.refresh()
            return False
        return True


def _number(text: str, kind: type) -> Any:
    """In a whole number a comma groups thousands; in any other it is a decimal comma."""
    try:
        return kind(text.replace(",", "" if kind is int else "."))
    except ValueError:
        return text  # the recipe will say what is wrong with it
