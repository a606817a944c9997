"""The list of runs."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from digitpad.basics import counted, percent
from digitpad.learn.run import Run, Status
from digitpad.ui.actions import Actions
from digitpad.ui.state.runs import Entry
from digitpad.ui.state.session import Session
from digitpad.ui.theme import current_theme
from digitpad.ui.widgets.kit import STRETCH, Card, button, column, described, label, row
from digitpad.ui.widgets.run_row import Facts, RunRow


class RunsPanel(Card):
    wanted = Signal()  # it needs to be unfolded

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._entries: list[Entry] = []
        self.list = described(QListWidget(), name="Runs")
        # Always on, so that rows keep their wrapping.
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setToolTip("Tick a run to plot it. Double-click to rename it.")
        self.list.setItemDelegate(RunRow(self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        tools = [actions.rename_run, actions.save_model, actions.copy_command, actions.remove_run]
        self.list.addActions([actions.plot_alone, actions.reuse_settings, *tools])
        self.setLayout(
            column(
                row(label("Runs", "heading"), STRETCH, *map(button, tools), spacing=0), self.list, margin=10
            )
        )

        self.list.itemSelectionChanged.connect(self._select)
        self.list.itemClicked.connect(lambda: session.pad.set_reader_speaks(False))
        self.list.itemChanged.connect(self._edited)
        actions.rename_run.triggered.connect(self._rename)
        session.runs.changed.connect(lambda: session.turns.take(self.refresh))

    def showEvent(self, _: object) -> None:
        self.refresh()

    def resizeEvent(self, _: object) -> None:
        self.list.scrollTo(self.list.currentIndex())

    def refresh(self) -> None:
        if not self.isVisible():
            return
        runs, theme = self._session.runs, current_theme()
        with QSignalBlocker(self.list):
            for index in reversed(range(len(self._entries))):
                if self._entries[index] not in runs.entries:
                    self.list.takeItem(index)
            self._entries = list(runs.entries)
            for index, entry in enumerate(self._entries):
                item = self.list.item(index) or _editable_item()
                if index == self.list.currentRow() and self.list.state() == QListWidget.State.EditingState:
                    continue  # new data would wipe out what is being typed
                if item.data(RunRow.FACTS) != (facts := _facts(entry.run, theme.runs[entry.colour])):
                    item.setData(RunRow.FACTS, facts)
                    self.list.scheduleDelayedItemsLayout()
                item.setText(entry.title)
                item.setCheckState(Qt.CheckState.Checked if entry.visible else Qt.CheckState.Unchecked)
                if index == self.list.count():
                    self.list.addItem(item)
            self.list.setCurrentRow(self._entries.index(runs.selected) if runs.selected else -1)

    def _select(self) -> None:
        for item in self.list.selectedItems():
            self._session.runs.select(self._entries[self.list.row(item)])

    def _edited(self, item: QListWidgetItem) -> None:
        entry, title = self._entries[self.list.row(item)], item.text()
        if title != entry.title:
            self._session.runs.rename(entry, title)
        else:
            self._session.runs.set_visible([entry], item.checkState() == Qt.CheckState.Checked)

    def _rename(self) -> None:
        self.wanted.emit()
        self.list.editItem(self.list.currentItem())


def _editable_item() -> QListWidgetItem:
    item = QListWidgetItem()
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    return item


def _facts(run: Run, colour: str) -> Facts:
    steps, changes = counted(run.step, "step"), run.recipe.describe_changes()
    details = [
        f"{run.train_seconds:.2f} s" if run.ended else "",
        steps if run.ended and steps not in changes.split(", ") else "",
        run.status if run.status is not Status.FINISHED else "",
        run.recipe.name,
        changes,
        f"on {run.data.name}" if run.data.path else "",
    ]
    return Facts(colour, percent(run.test_accuracy) if run.ended else "…", ", ".join(filter(None, details)))
