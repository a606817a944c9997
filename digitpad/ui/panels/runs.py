"""The list of runs."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListView

from digitpad.common.wording import counted, percent
from digitpad.training.run import Status
from digitpad.ui.panels.actions import Actions
from digitpad.ui.state.session import Session
from digitpad.ui.theme import current_theme
from digitpad.ui.widgets.controls import described, label, tool_button
from digitpad.ui.widgets.layout import STRETCH, Card, column, row
from digitpad.ui.widgets.run_row import Facts, RunRow


class RunsPanel(Card):
    """An item view of the runs, whose selection is the selected run."""

    wanted = Signal()  # it needs to be unfolded

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session, self._runs = session, session.runs
        self._following = False  # the view's selection is being changed to match the runs'
        self.list = described(QListView(), "Tick a run to plot it. Double-click to rename it.", "Runs")
        self.list.setObjectName("runs")
        self.list.setModel(session.runs)
        self.list.setItemDelegate(RunRow(self.list, self._facts))
        # Always on, so that rows keep their wrapping.
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        tools = [actions.rename_run, actions.save_model, actions.copy_command, actions.remove_run]
        self.list.addActions([actions.plot_alone, actions.reuse_settings, *tools, actions.clear_runs])
        heading = row(label("Runs", "heading"), STRETCH, *map(tool_button, tools), spacing=0)
        self.setLayout(column(heading, self.list, margin=10))

        self.list.selectionModel().selectionChanged.connect(self._select)
        self.list.clicked.connect(lambda: session.answers.prefer_reader(False))
        actions.rename_run.triggered.connect(self._rename)
        session.runs.changed.connect(self.refresh)
        session.controls.worth_keeping.connect(self.list.scheduleDelayedItemsLayout)  # its details are longer

    def showEvent(self, _: object) -> None:
        self.list.scrollTo(self.list.currentIndex())

    def refresh(self) -> None:
        runs = self._runs
        index = runs.index(runs.entries.index(runs.selected) if runs.selected in runs.entries else -1)
        if [index] != self.list.selectedIndexes():
            self._following = True
            self.list.setCurrentIndex(index)
            self._following = False

    def _select(self) -> None:
        if not self._following and not self._runs.removing:
            for index in self.list.selectedIndexes():
                self._runs.select(self._runs.entries[index.row()])

    def _rename(self) -> None:
        self.wanted.emit()
        self.list.edit(self.list.currentIndex())

    def _facts(self, row: int) -> Facts:
        entry = self._runs.entries[row]
        run, changes = entry.summary, entry.summary.recipe.describe_changes()
        steps = counted(run.step, "step")
        details = [
            f"{run.train_seconds:.2f} s" if run.ended else "",
            steps if run.ended and steps not in changes.split(", ") else "",
            run.status if run.status is not Status.FINISHED else "",
            run.recipe.name,
            changes,
            "" if run.data.is_bundled else f"on {run.data.name}",
        ]
        result = percent(run.test_accuracy) if run.ended else "…"
        return Facts(current_theme().run_colour(entry.colour), result, ", ".join(filter(None, details)))
