"""The open dataset."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from digitpad.common.progress import Progress
from digitpad.model.classes import Classes
from digitpad.storage.datasets.open import open_dataset
from digitpad.storage.files import PathLike
from digitpad.training.data import Dataset
from digitpad.ui.workers.jobs import Jobs


class Data(QObject):
    """The bundled MNIST, and the user's own dataset if one is open."""

    changed = Signal()
    opened = Signal()  # the user's own data has arrived
    available = Signal()  # `wanted` may have become a dataset

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.mnist: Dataset | None = None
        self._own: Dataset | None = None
        self._jobs = jobs
        jobs.changed.connect(self.available)
        jobs.start(object(), partial(read_dataset, None), self._take_mnist)

    @property
    def dataset(self) -> Dataset | None:
        return self._own or self.mnist

    @property
    def wanted(self) -> Dataset | None:
        """The dataset to train on: none while another is being read."""
        return None if self in self._jobs.running else self.dataset

    def open(self, path: str) -> None:
        self.read(Path(path).name, partial(read_dataset, path), then=self.opened.emit)

    def read(
        self, name: str, work: Callable[[Progress], Dataset | None], then: Callable[[], object] = lambda: None
    ) -> None:
        """Use the dataset that some slow work gives. Training waits for it."""

        def take(dataset: Dataset | None) -> None:
            self.use(dataset)
            then()

        self._jobs.start(self, work, take, f"Reading {name}")

    def use(self, dataset: Dataset | None) -> None:
        """None goes back to MNIST."""
        self._own = dataset
        self._jobs.cancel(self)
        self.changed.emit()

    def rename_classes(self, classes: Classes) -> None:
        if self._own and classes != self._own.classes:
            self.use(self._own.renamed(classes))

    def _take_mnist(self, dataset: Dataset) -> None:
        self.mnist = dataset
        self.changed.emit()


def read_dataset(path: PathLike | None, progress: Progress) -> Dataset:
    dataset = open_dataset(path, progress)
    _ = dataset.test, dataset.train_indices  # split it here, rather than on the window's thread
    return dataset
