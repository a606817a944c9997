"""The open dataset, and a model's results on its test images."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from digitpad.basics import Progress
from digitpad.learn.data import Dataset, Digits
from digitpad.learn.evaluation import Evaluation, evaluate
from digitpad.learn.model import Model
from digitpad.storage.opening import open_dataset
from digitpad.ui.state.jobs import Jobs


class Question(NamedTuple):
    owner: object
    model: Model
    digits: Digits


class Data(QObject):
    changed = Signal()
    opened = Signal()  # the user's own data has arrived
    evaluated = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.mnist: Dataset | None = None
        self._own: Dataset | None = None
        self._jobs = jobs
        self._question: Question | None = None
        self._evaluation: Evaluation | None = None
        jobs.start("mnist", lambda progress: _read(None, progress), self._take_mnist)

    @property
    def dataset(self) -> Dataset | None:
        return self._own or self.mnist

    @property
    def wanted(self) -> Dataset | None:
        """The dataset to train on: none while another is being read."""
        return None if "dataset" in self._jobs.running else self.dataset

    @property
    def test(self) -> Digits | None:
        return self.dataset.parts[1] if self.dataset else None

    def open(self, path: str) -> None:
        self._jobs.start(
            "dataset", lambda progress: _read(path, progress), self._take_own, f"Reading {Path(path).name}"
        )

    def use_mnist(self) -> None:
        self._jobs.cancel("dataset")
        self._own = None
        self.changed.emit()

    def evaluation(self, owner: object, model: Model, digits: Digits) -> Evaluation | None:
        """The newest results for the model's owner. If they lag, `evaluated` says when to ask again."""
        question = Question(owner, model, digits)
        if question != self._question and "evaluation" not in self._jobs.running:
            self._jobs.start(
                "evaluation", lambda _: (question, evaluate(model, digits)), self._take_evaluation
            )
        answered = self._question
        return self._evaluation if answered and (answered.owner, answered.digits) == (owner, digits) else None

    def _take_mnist(self, dataset: Dataset) -> None:
        self.mnist = dataset
        self.changed.emit()

    def _take_own(self, dataset: Dataset) -> None:
        self._own = dataset
        self.changed.emit()
        self.opened.emit()

    def _take_evaluation(self, result: tuple[Question, Evaluation]) -> None:
        self._question, self._evaluation = result
        self.evaluated.emit()


def _read(path: str | None, progress: Progress) -> Dataset:
    dataset = open_dataset(path, progress)
    _ = dataset.parts  # split it here, rather than on the window's thread
    return dataset
