"""Keeps runs between launches, and removes them so that they can be brought back."""

import time
from functools import partial
from itertools import chain, repeat
from pathlib import Path

from PySide6.QtCore import QObject

from digitpad.common.errors import InputError
from digitpad.common.progress import Progress
from digitpad.common.wording import counted
from digitpad.storage import kept_runs
from digitpad.training.run import Summary
from digitpad.ui.state.messages import Messages
from digitpad.ui.state.runs import Entry, Runs
from digitpad.ui.state.undo import UndoStack
from digitpad.ui.workers.jobs import Jobs

# Reading a kept run holds Python's global lock. Waiting before each one keeps the window quick, and a longer
# wait before the first lets the window open.
FIRST_WAIT, WAIT = 0.3, 0.003  # seconds


class Keeper(QObject):
    """It holds the folder of kept runs in step with the list."""

    def __init__(self, runs: Runs, jobs: Jobs, undo: UndoStack, messages: Messages) -> None:
        super().__init__(jobs)
        self._runs, self._jobs, self._undo, self._messages = runs, jobs, undo, messages
        runs.renamed.connect(self._write)
        jobs.start(self, _read_earlier_runs, self._list)

    def keep(self, entry: Entry) -> None:
        """Call this when a run has ended."""
        entry.path = entry.path or kept_runs.new_path()
        self._write(entry)
        if entry not in self._runs.entries:  # it was removed while it ran, and Undo may yet bring it back
            self._jobs.write(partial(kept_runs.remove, [entry.path]))

    def remove(self, entries: list[Entry]) -> None:
        if entries := [entry for entry in entries if entry is not self._runs.reader]:
            row, selected = self._runs.entries.index(entries[0]), self._runs.selected
            what = f"“{entries[0].title}”" if len(entries) == 1 else counted(len(entries), "run")
            restore = partial(self._restore, entries, row, selected)
            self._undo.do(f"removal of {what}", partial(self.discard, entries), restore)
            self._messages.undoable.emit(f"Removed {what}.")

    def discard(self, entries: list[Entry]) -> None:
        self._runs.remove(entries)
        paths = [entry.path for entry in entries if entry.path]
        self._jobs.write(partial(kept_runs.remove, paths))

    def _restore(self, entries: list[Entry], row: int, selected: Entry | None) -> None:
        paths = [entry.path for entry in entries if entry.path]
        self._jobs.write(partial(kept_runs.restore, paths))
        self._jobs.wait_for_writes()  # the user may turn to one at once
        plotted = [entry for entry in entries if entry.visible]
        self._runs.set_visible(plotted, False)  # their colours may have been taken meanwhile
        self._runs.insert(entries, row)
        self._runs.set_visible(plotted, True)
        if selected and selected in entries:
            self._runs.select(selected)

    def _write(self, entry: Entry) -> None:
        if entry.path:
            self._jobs.write(partial(kept_runs.keep, entry.titled_run, entry.path))

    def _list(self, found: tuple[dict[Path, Summary], list[InputError]]) -> None:
        summaries, errors = found
        listed = {entry.path for entry in self._runs.entries}
        entries = [
            Entry(summary, summary.title or summary.recipe.name, visible=False, path=path)
            for path, summary in summaries.items()
            if path not in listed
        ]
        self._runs.insert(entries, 1)
        self._messages.report_new(
            errors, lambda count: f"Passed over {count} of your kept runs; none is deleted."
        )


def _read_earlier_runs(progress: Progress) -> tuple[dict[Path, Summary], list[InputError]]:
    waits = chain([FIRST_WAIT], repeat(WAIT))

    def wait(share: float) -> None:
        time.sleep(next(waits))
        progress(share)

    kept_runs.delete_long_removed()
    return kept_runs.summaries(wait)
