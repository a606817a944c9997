"""The list of runs, and which of them is being looked at."""

from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from digitpad.common.errors import InputError
from digitpad.model.examples import Examples
from digitpad.model.model import Model
from digitpad.storage import bundled, kept_runs
from digitpad.training.history import Checkpoint
from digitpad.training.run import Run, Summary
from digitpad.training.step_report import StepReport

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
NO_PARENT = QModelIndex()


@dataclass(eq=False)
class Entry:
    """A row of the list. A run from an earlier launch is only a summary until it is looked at."""

    summary: Summary
    title: str
    colour: int = 0  # its number in the theme
    visible: bool = True
    test: Examples | None = None  # its own test images, if it was trained in this window
    last_step: StepReport | None = None
    path: Path | None = None  # where it is kept between launches

    @property
    def run(self) -> Run:
        """It is loaded, if it is selected, compared or plotted."""
        assert isinstance(self.summary, Run)
        return self.summary

    @property
    def titled_run(self) -> Run:
        return replace(self.run, title=self.title)


class Runs(QAbstractListModel):
    """The entries, as an item model: a row's text is its title, and it is ticked if it is plotted."""

    changed = Signal()
    chosen = Signal()  # the user has turned to a run
    renamed = Signal(object)
    unreadable = Signal(object)  # an error

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.reader = Entry(bundled.reader_run(), "Shipped reader", colour=-1, visible=False)
        self.entries = [self.reader]
        self.selected: Entry | None = None
        self.compared: Entry | None = None
        self.moment: Checkpoint | None = None  # of the selected run, if it is rewound
        self.removing = False  # a view moves its selection meanwhile, which is not the user's choice

    @property
    def model(self) -> Model | None:
        """The selected run's model, at the moment that the timeline shows."""
        if self.moment:
            return self.moment.model
        return self.selected.run.model if self.selected else None

    @property
    def plotted(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.visible]

    def add(self, run: Run, title: str, test: Examples | None = None) -> Entry:
        titles = {entry.title for entry in self.entries}
        numbered = (f"{title} ({number})" if number > 1 else title for number in count(1))
        entry = Entry(
            run, next(name for name in numbered if name not in titles), self._free_colour(), test=test
        )
        self.selected, self.moment = entry, None
        self.insert([entry], len(self.entries))
        return entry

    def insert(self, entries: list[Entry], row: int) -> None:
        if entries:
            row = min(row, len(self.entries))
            self.beginInsertRows(NO_PARENT, row, row + len(entries) - 1)
            self.entries[row:row] = entries
            self.endInsertRows()
            self.changed.emit()

    def remove(self, entries: list[Entry]) -> None:
        self.removing = True
        for entry in filter(self.entries.__contains__, entries):
            row = self.entries.index(entry)
            self.beginRemoveRows(NO_PARENT, row, row)
            del self.entries[row]
            self.endRemoveRows()
        self.removing = False
        if self.selected in entries:
            self.selected, self.moment = next(reversed(self.plotted), None), None
        if self.compared in entries:
            self.compared = None
        self.changed.emit()

    def update(self, entry: Entry, run: Run, last_step: StepReport | None = None) -> None:
        if run is not entry.summary or last_step is not entry.last_step:
            for other in self.entries:
                other.last_step = None  # it holds all of a run's features, so only the newest is kept
            # A row shows nothing of a run's progress, and a view lays out all its rows again for any change.
            row_changes = run.ended or run.status is not entry.summary.status
            entry.summary, entry.last_step = run, last_step
            self._announce([entry] if row_changes else [])

    def select(self, entry: Entry) -> None:
        if self._plot(entry):
            self.selected, self.moment = entry, None
        self._announce([entry])
        self.chosen.emit()

    def rewind(self, moment: Checkpoint | None) -> None:
        self.moment = moment
        self.changed.emit()
        self.chosen.emit()

    def compare(self, entry: Entry | None) -> None:
        self.compared = entry if entry and self.load(entry) else None
        self.changed.emit()

    def rename(self, entry: Entry, title: str) -> None:
        if title.strip() and title.strip() != entry.title and self.load(entry):
            entry.title = title.strip()
            self.renamed.emit(entry)
            self._announce([entry])

    def set_visible(self, entries: list[Entry], visible: bool) -> None:
        for entry in entries:
            entry.visible = visible and self._plot(entry)
        self._announce(entries)

    def plot_alone(self, chosen: Entry) -> None:
        self.set_visible([entry for entry in self.plotted if entry is not chosen], False)
        self.set_visible([chosen], True)

    def load(self, entry: Entry) -> bool:
        try:
            if entry.path and not isinstance(entry.summary, Run):
                entry.summary = kept_runs.load(entry.path)
        except InputError as error:
            self.unreadable.emit(error)
        return isinstance(entry.summary, Run)

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def flags(self, _: Index) -> Qt.ItemFlag:
        flag = Qt.ItemFlag
        return flag.ItemIsEnabled | flag.ItemIsSelectable | flag.ItemIsEditable | flag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        entry = self.entries[index.row()]
        if role == Role.CheckStateRole:
            return Qt.CheckState.Checked if entry.visible else Qt.CheckState.Unchecked
        return entry.title if role in (Role.DisplayRole, Role.EditRole) else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        entry = self.entries[index.row()]
        if role == Role.CheckStateRole:
            self.set_visible([entry], Qt.CheckState(value) == Qt.CheckState.Checked)
        else:
            self.rename(entry, str(value))
        return True

    def _plot(self, entry: Entry) -> bool:
        if not entry.visible and self.load(entry):
            if entry.colour in (other.colour for other in self.plotted):
                entry.colour = self._free_colour()
            entry.visible = True
        return entry.visible

    def _free_colour(self) -> int:
        taken = {entry.colour for entry in self.plotted}
        return next(number for number in count() if number not in taken)

    def _announce(self, entries: list[Entry]) -> None:
        if rows := [row for row, entry in enumerate(self.entries) if entry in entries]:
            self.dataChanged.emit(self.index(rows[0]), self.index(rows[-1]))
        self.changed.emit()
