"""The list of runs, and which of them is being looked at."""

from dataclasses import dataclass
from itertools import count

from PySide6.QtCore import QObject, Signal

from digitpad.learn.data import Digits
from digitpad.learn.history import Checkpoint
from digitpad.learn.model import Model
from digitpad.learn.run import Run
from digitpad.storage import bundled

COLOURS = 8


@dataclass(eq=False)
class Entry:
    run: Run
    title: str
    colour: int  # its number in the theme's list
    test: Digits | None = None  # its own test images, if it was trained in this window
    visible: bool = True


class Runs(QObject):
    changed = Signal()
    chosen = Signal()  # the user has turned to a run

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.reader = Entry(bundled.reader_run(), "Shipped reader", colour=-1, visible=False)
        self.entries = [self.reader]
        self.selected: Entry | None = None
        self.compared: Entry | None = None
        self.moment: Checkpoint | None = None  # of the selected run, if it is rewound

    @property
    def model(self) -> Model | None:
        """The selected run's model, at the moment that the timeline shows."""
        if self.moment:
            return self.moment.model
        return self.selected.run.model if self.selected else None

    @property
    def plotted(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.visible]

    def add(self, run: Run, title: str, test: Digits | None = None, clearest: bool = False) -> Entry:
        """`clearest` takes the first colour that is not plotted, even if a hidden run has it."""
        titles = {entry.title for entry in self.entries}
        numbered = (f"{title} ({number})" if number > 1 else title for number in count(1))
        plotted = [entry.colour for entry in self.plotted]
        listed = [] if clearest else [entry.colour for entry in self.entries]
        colour = min(range(COLOURS), key=lambda number: (plotted.count(number), listed.count(number)))
        entry = Entry(run, next(name for name in numbered if name not in titles), colour, test)
        self.entries.append(entry)
        self.selected, self.moment = entry, None
        self.changed.emit()
        return entry

    def update(self, entry: Entry, run: Run) -> None:
        if run is not entry.run:
            entry.run = run
            self.changed.emit()

    def select(self, entry: Entry) -> None:
        self.selected, self.moment, entry.visible = entry, None, True
        self.changed.emit()
        self.chosen.emit()

    def rewind(self, moment: Checkpoint | None) -> None:
        self.moment = moment
        self.changed.emit()
        self.chosen.emit()

    def compare(self, entry: Entry | None) -> None:
        self.compared = entry
        self.changed.emit()

    def rename(self, entry: Entry, title: str) -> None:
        entry.title = title.strip() or entry.title
        self.changed.emit()

    def set_visible(self, entries: list[Entry], visible: bool) -> None:
        for entry in entries:
            entry.visible = visible
        self.changed.emit()

    def plot_alone(self, chosen: Entry) -> None:
        for entry in self.entries:
            entry.visible = entry is chosen
        self.changed.emit()

    def remove(self, entry: Entry) -> None:
        self.entries.remove(entry)
        if self.selected is entry:
            self.selected, self.moment = self.entries[-1] if len(self.entries) > 1 else None, None
        if self.compared is entry:
            self.compared = None
        self.changed.emit()
