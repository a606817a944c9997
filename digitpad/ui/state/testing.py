"""The images that a run can be tested on, and its results on them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from digitpad.common.errors import InputError
from digitpad.model.evaluation import Evaluation, evaluate
from digitpad.model.examples import Examples
from digitpad.model.model import Model
from digitpad.training.data import Dataset
from digitpad.training.run import Run
from digitpad.ui.state.data import Data
from digitpad.ui.state.runs import Entry
from digitpad.ui.workers.jobs import Jobs


class Result(NamedTuple):
    """An evaluation on images that the model was not trained on, or why there is none."""

    evaluation: Evaluation | None
    source: str = ""  # the dataset's name, if it is not the run's own
    left_out: int = 0  # test images that the model was trained on
    problem: str = ""


class _Question(NamedTuple):
    entry: Entry
    model: Model
    source: Examples | Dataset


class Testing(QObject):
    """The latest result. A new one is worked out off the window's thread."""

    tested = Signal()

    def __init__(self, data: Data, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._data, self._jobs = data, jobs
        self._answered: tuple[_Question, Result] | None = None

    def result(self, entry: Entry, model: Model) -> Result | None:
        """The newest for this run. If it lags behind the model, `tested` says when to ask again."""
        if (source := self._source(entry)) is None:
            return None
        question, run = _Question(entry, model, source), entry.run
        asked = self._answered[0] if self._answered else None
        if question != asked and self not in self._jobs.running:
            self._jobs.start(self, lambda _: (question, _test(run, model, source)), self._take)
        return (
            self._answered[1]
            if self._answered and asked and (asked.entry, asked.source) == (entry, source)
            else None
        )

    def now(self, entry: Entry, model: Model) -> Evaluation:
        """Test it at once, on this thread."""
        source = self._source(entry)
        result = (
            Result(None, problem="The images are still being read.")
            if source is None
            else _test(entry.run, model, source)
        )
        if not result.evaluation:
            raise InputError(result.problem)
        return result.evaluation

    def sample(self, entry: Entry) -> Examples | None:
        """Some images of a run's classes, to draw its model with."""
        source, run = self._source(entry), entry.run
        if isinstance(source, Dataset):
            fits = source.of_digits if run.model.reads_digits else source.classes == run.model.classes
            source = source.digits if fits else None
        return source or _averages(run) or (self._data.mnist.test if self._data.mnist else None)

    def _source(self, entry: Entry) -> Examples | Dataset | None:
        if entry.test is not None:
            return entry.test
        own = self._data.dataset
        suits_own = own and set(own.classes) <= set(entry.run.model.classes) and own.of_digits
        return self._data.mnist if entry.run.data.is_bundled and not suits_own else own

    def _take(self, answered: tuple[_Question, Result]) -> None:
        self._answered = answered
        self.tested.emit()


def _test(run: Run, model: Model, source: Examples | Dataset) -> Result:
    name, examples = "", source
    if isinstance(source, Dataset):
        dataset = source.named_for(run)
        name, examples = dataset.name, dataset.test or dataset.digits
    assert isinstance(examples, Examples)
    seen = np.isin(examples.fingerprints(), run.seen)
    if seen.all():
        why = f"The model was trained on every image of {name}" if name else "This run has no test images"
        return Result(None, problem=f"{why}, so its accuracy is not known.")
    try:
        return Result(evaluate(model, examples[~seen] if seen.any() else examples), name, int(seen.sum()))
    except InputError as error:
        return Result(None, problem=f"It cannot be tested on {name}: {error}")


@lru_cache(2)
def _averages(run: Run) -> Examples | None:
    if run.averages is None:
        return None
    return Examples(run.averages, np.arange(len(run.averages)).astype(np.uint8), run.model.classes)
