"""A dataset that the user is drawing, and the model that is trained again after each change to it."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from digitpad.common.arrays import Bytes
from digitpad.common.errors import InputError
from digitpad.common.progress import Progress
from digitpad.common.wording import counted
from digitpad.ink.framing import MNIST_FRAMING
from digitpad.model.classes import DIGITS, Classes, check_names, clean_name, in_order
from digitpad.model.examples import Examples
from digitpad.storage import example_folder, user_files
from digitpad.storage.datasets.picture_folder import files_in
from digitpad.storage.datasets.reading import role_of
from digitpad.storage.files import FileError, blaming
from digitpad.storage.sniffing import is_picture_name
from digitpad.training.data import FEWEST_TO_SPLIT, Dataset
from digitpad.training.recipe import RECIPES
from digitpad.training.run import Run
from digitpad.training.training import Training
from digitpad.ui.state.data import Data
from digitpad.ui.state.messages import Messages
from digitpad.ui.state.runs import Entry, Runs
from digitpad.ui.state.undo import UndoStack
from digitpad.ui.workers.jobs import Jobs


class Example(NamedTuple):
    path: Path
    label: str
    image: Bytes


class _Fitted(NamedTuple):
    classes: Classes
    examples: list[Example]
    errors: list[InputError]
    dataset: Dataset | None  # once two classes have examples
    run: Run | None


class Editor(QObject):
    """Every change is first made in the folder, and then the model is fitted to what that holds."""

    changed = Signal()
    opened = Signal()  # or closed
    worth_keeping = Signal(object)  # its Entry

    def __init__(self, runs: Runs, data: Data, jobs: Jobs, undo: UndoStack, messages: Messages) -> None:
        super().__init__(jobs)
        self.folder: Path | None = None
        self.classes: Classes = ()
        self.examples: list[Example] = []
        self.entry: Entry | None = None  # of its model, in the list of runs
        self._runs, self._data, self._jobs, self._undo, self._messages = runs, data, jobs, undo, messages
        self._images: dict[Path, Bytes | InputError] = {}  # so that each picture is read once
        self._reported: set[InputError] = set()

    def create(self, name: str, classes: list[str]) -> None:
        names = tuple(map(clean_name, classes))
        if len(names) < 2:
            raise InputError("Name two or more classes, with commas between them.")
        check_names(names)
        folder = example_folder.home() / example_folder.safe_name(clean_name(name) or "My dataset")
        if folder.exists():
            raise InputError(f"You already have a dataset named {folder.name}. Choose another name.")
        for each in names:
            user_files.make_folder(example_folder.class_folder(folder, each))
        self.open(folder)

    def open(self, folder: Path) -> None:
        classes = in_order(example_folder.class_folders(folder))
        with blaming(folder):
            check_names(classes)
        if {"train", "test"} <= set(map(role_of, classes)):
            raise FileError(folder, "it has a training part and a test part. Choose the one to add to.")
        self.close()
        self.folder, self.classes = folder, classes
        # Its model from an earlier time is replaced, so that each folder has one in the list.
        same = (each for each in self._runs.entries if each.title == folder.name == each.summary.data.name)
        self.entry = next(
            (each for each in same if each.summary.recipe == RECIPES["reader"] and self._runs.load(each)),
            None,
        )
        self.opened.emit()
        self._refit()

    def finish(self) -> None:
        """Close it, and leave all its examples as the open dataset, even those that are not learned yet."""
        folder = self.folder if self in self._jobs.running else None
        self.close()
        if folder:
            self._data.open(str(folder))

    def close(self) -> None:
        if self.folder:
            self._jobs.cancel(self)
            self.folder, self.classes, self.examples, self.entry, self._images = None, (), [], None, {}
            self.opened.emit()
            self.changed.emit()

    def add_class(self, name: str) -> None:
        if self.folder:
            check_names(classes := (*self.classes, clean_name(name)))
            user_files.make_folder(example_folder.class_folder(self.folder, classes[-1]))
            self.classes = in_order(classes)
            self.changed.emit()

    def add(self, image: Bytes, label: str) -> None:
        if self.folder:
            path = example_folder.new_path(self.folder, label)
            self._images[path] = image
            aside = [(path, example_folder.removed_path(self.folder, path))]
            self._undo.do(
                "example",
                partial(self._write, self.folder, path, image),
                partial(self._move, self.folder, aside),
            )

    def remove(self, examples: list[Example]) -> None:
        if folder := self.folder:
            moves = [(each.path, example_folder.removed_path(folder, each.path)) for each in examples]
            self._do_moves("removal of examples", folder, moves)
            self._messages.undoable.emit(f"Removed {counted(len(examples), 'example')}.")

    def move(self, examples: list[Example], label: str) -> None:
        if folder := self.folder:
            # A new name, so that nothing is replaced.
            new_path = partial(example_folder.new_path, folder, label)
            self._do_moves(
                "move", folder, [(each.path, new_path().with_suffix(each.path.suffix)) for each in examples]
            )

    def _do_moves(self, text: str, folder: Path, moves: list[tuple[Path, Path]]) -> None:
        self._undo.do(
            text,
            partial(self._move, folder, moves),
            partial(self._move, folder, [move[::-1] for move in moves]),
        )

    def _write(self, folder: Path, path: Path, image: Bytes) -> None:
        example_folder.write(path, image)
        self._show(folder)

    def _move(self, folder: Path, moves: list[tuple[Path, Path]]) -> None:
        try:
            for source, target in moves:
                user_files.move(source, target)
        finally:
            self._show(folder)

    def _show(self, folder: Path) -> None:
        """Undo may change a dataset that has been closed, and the user must see that."""
        if folder == self.folder:
            self._refit()
        else:
            self.open(folder)

    def _refit(self) -> None:
        if folder := self.folder:
            self._jobs.start(self, partial(_fit, folder, self._images), self._take, f"Learning {folder.name}")

    def _take(self, fitted: _Fitted) -> None:
        self.classes, self.examples = fitted.classes, fitted.examples
        if new := [error for error in fitted.errors if error not in self._reported]:
            self._reported.update(new)
            self._messages.failed.emit(f"Left out {counted(len(new), 'picture')}. {new[0]}")
        if self.entry and (self.entry not in self._runs.entries or not fitted.run):
            self._runs.remove([self.entry])
            self.entry = None
        if fitted.dataset and fitted.run:
            self._data.use(fitted.dataset)
            self.entry = self.entry or self._runs.add(fitted.run, fitted.dataset.name, fitted.dataset.test)
            self._runs.update(self.entry, fitted.run)
            self._runs.plot_alone(self.entry)
            self._runs.select(self.entry)
            self.worth_keeping.emit(self.entry)
        self.changed.emit()


def _fit(folder: Path, images: dict[Path, Bytes | InputError], progress: Progress) -> _Fitted:
    folders = example_folder.class_folders(folder)
    classes = in_order(folders)
    files = [(path, name) for name in classes for path in files_in(folders[name]) if is_picture_name(path)]
    examples, errors = [], []
    for index, (path, name) in enumerate(files):
        if path not in images:
            progress(index / len(files))
            images[path] = _read(path)
        if isinstance(image := images[path], InputError):
            errors.append(image)
        else:
            examples.append(Example(path, name, image))
    present = in_order(example.label for example in examples)
    if len(present) < 2:
        return _Fitted(classes, examples, errors, None, None)

    labels = np.array([present.index(example.label) for example in examples], np.uint8)
    every = Examples(np.array([example.image for example in examples]), labels, present)
    dataset = Dataset(folder.name, every, path=str(folder), of_digits=False)
    # Read from its folder, it would give up some for testing, or gain invented digits.
    if len(every) >= FEWEST_TO_SPLIT * len(present) or set(present) <= set(DIGITS):
        dataset = replace(dataset, own_test=every[:0], path="")
    training = Training(RECIPES["reader"], dataset, [])
    for _ in training.advance():
        progress(training.progress)
    return _Fitted(classes, examples, errors, dataset, training.snapshot())


def _read(path: Path) -> Bytes | InputError:
    from digitpad.ink.picture import frame_picture
    from digitpad.storage.pictures import decode  # Pillow would slow the launch

    try:
        with blaming(path):
            return frame_picture(decode(path).pixels, MNIST_FRAMING)
    except InputError as error:
        return error
