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
from digitpad.ui.state.keeper import Keeper
from digitpad.ui.state.messages import Messages
from digitpad.ui.state.runs import Entry, Runs
from digitpad.ui.state.undo import UndoStack
from digitpad.ui.workers.jobs import Jobs


class Example(NamedTuple):
    path: Path
    label: str
    image: Bytes


class _Contents(NamedTuple):
    classes: Classes
    examples: list[Example]
    errors: list[InputError]
    dataset: Dataset | None  # once two classes have examples


class Editor(QObject):
    """Every change is first made in the folder, and then the model is fitted to what that holds."""

    changed = Signal()
    opened = Signal()  # or closed

    def __init__(
        self, runs: Runs, keeper: Keeper, data: Data, jobs: Jobs, undo: UndoStack, messages: Messages
    ) -> None:
        super().__init__(jobs)
        self.folder: Path | None = None
        self.classes: Classes = ()
        self.examples: list[Example] = []
        self.entry: Entry | None = None  # of its model, in the list of runs
        self._runs, self._keeper, self._data = runs, keeper, data
        self._jobs, self._undo, self._messages = jobs, undo, messages
        self._images: dict[Path, Bytes | InputError] = {}  # so that each picture is read once

    def create(self, name: str, classes: list[str]) -> None:
        names = tuple(map(clean_name, classes))
        if len(names) < 2:
            raise InputError("Name two or more classes, with commas between them.")
        check_names(names)
        if _are_parts(names):
            raise InputError("Classes cannot be named train and test: those are the parts of a dataset.")
        folder = example_folder.home() / example_folder.safe_name(clean_name(name) or "My dataset")
        with blaming(folder):
            is_taken = folder.exists()
        if is_taken:
            raise InputError(f"You already have a dataset named {folder.name}. Choose another name.")
        for each in names:
            user_files.make_folder(example_folder.class_folder(folder, each))
        self.open(folder)

    def open(self, folder: Path) -> None:
        if folder.resolve() == example_folder.home().resolve():
            raise FileError(folder, "it holds all your datasets. Choose one of the folders in it.")
        classes = in_order(example_folder.class_folders(folder))
        with blaming(folder):
            check_names(classes)
        if _are_parts(classes):
            raise FileError(folder, "it has a training part and a test part. Choose the one to add to.")
        self.close()
        self.folder, self.classes = folder, classes
        self.opened.emit()
        self._refit()

    def finish(self) -> None:
        """Close it, and leave all its examples as the open dataset, even those that are not learned yet."""
        folder, images, is_learning = self.folder, self._images, self in self._jobs.running
        self.close()
        if folder and is_learning:
            self._data.read(folder.name, lambda progress: _contents(folder, images, progress).dataset)

    def close(self) -> None:
        if self.folder:
            self._jobs.cancel(self)
            self.folder, self.classes, self.examples, self.entry, self._images = None, (), [], None, {}
            self.opened.emit()
            self.changed.emit()

    def add_classes(self, names: list[str]) -> None:
        if self.folder:
            new = tuple(map(clean_name, names))
            check_names((*self.classes, *new))
            for name in new:
                user_files.make_folder(example_folder.class_folder(self.folder, name))
            self.classes = in_order((*self.classes, *new))
            self.changed.emit()

    def remove_class(self, name: str) -> None:
        if folder := self.folder:
            aside = folder / user_files.REMOVED / user_files.new_name("")
            if self._do_moves(
                "removal of a class", folder, [(example_folder.class_folder(folder, name), aside)]
            ):
                self._messages.undoable.emit(f"Removed the class “{name}”.")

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
            if self._do_moves("removal of examples", folder, moves):
                self._messages.undoable.emit(f"Removed {counted(len(examples), 'example')}.")

    def move(self, examples: list[Example], label: str) -> None:
        if folder := self.folder:
            # A new name, so that nothing is replaced.
            new_path = partial(example_folder.new_path, folder, label)
            self._do_moves(
                "move", folder, [(each.path, new_path().with_suffix(each.path.suffix)) for each in examples]
            )

    def _do_moves(self, text: str, folder: Path, moves: list[tuple[Path, Path]]) -> bool:
        """Whether it worked."""
        back = [(target, source) for source, target in moves]
        change = self._undo.do(text, partial(self._move, folder, moves), partial(self._move, folder, back))
        return self._undo.last is change

    def _write(self, folder: Path, path: Path, image: Bytes) -> None:
        example_folder.write(path, image)
        self._show(folder)

    def _move(self, folder: Path, moves: list[tuple[Path, Path]]) -> None:
        try:
            user_files.move_all(moves)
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

    def _take(self, fitted: tuple[_Contents, Run | None]) -> None:
        (self.classes, self.examples, errors, dataset), run = fitted
        self._messages.report_new(errors, lambda count: f"Left out {counted(count, 'picture')}.")
        if self.entry not in self._runs.entries:
            self.entry = None
        if dataset and run:
            self._data.use(dataset)
            self.entry = self.entry or self._earlier_model(run) or self._runs.add(run, dataset.name)
            self.entry.test = dataset.test
            self._runs.update(self.entry, run)
            self._runs.plot_alone(self.entry)
            self._runs.select(self.entry)
            self._keeper.keep(self.entry)
        elif self.entry:
            self._data.use(None)
            self._keeper.discard([self.entry])
            self.entry = None
        self.changed.emit()

    def _earlier_model(self, run: Run) -> Entry | None:
        """The folder's earlier model, to be replaced. Another folder may have the same name."""
        for entry in self._runs.entries:
            is_named_so = entry.summary.data.name == run.data.name and entry.title.startswith(run.data.name)
            is_alike = is_named_so and entry.summary.recipe == run.recipe and self._runs.load(entry)
            if is_alike and np.isin(run.seen, entry.run.seen).any():
                return entry
        return None


def _are_parts(names: Classes) -> bool:
    return {"train", "test"} <= set(map(role_of, names))


def _fit(
    folder: Path, images: dict[Path, Bytes | InputError], progress: Progress
) -> tuple[_Contents, Run | None]:
    contents = _contents(folder, images, progress)
    if not contents.dataset:
        return contents, None
    training = Training(RECIPES["reader"], contents.dataset, [])
    for _ in training.advance():
        progress(training.progress)
    return contents, training.snapshot()


def _contents(folder: Path, images: dict[Path, Bytes | InputError], progress: Progress) -> _Contents:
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
        return _Contents(classes, examples, errors, None)

    labels = np.array([present.index(example.label) for example in examples], np.uint8)
    every = Examples(np.array([example.image for example in examples]), labels, present)
    dataset = Dataset(folder.name, every, path=str(folder), of_digits=False)
    # Training on the folder's path would hold some examples out for testing, or add invented digits.
    # That is not this run, so it then records no path.
    if len(every) >= FEWEST_TO_SPLIT * len(present) or set(present) <= set(DIGITS):
        dataset = replace(dataset, own_test=every[:0], path="")
    return _Contents(classes, examples, errors, dataset)


def _read(path: Path) -> Bytes | InputError:
    from digitpad.ink.picture import frame_picture
    from digitpad.storage.pictures import decode  # Pillow would slow the launch

    try:
        with blaming(path):
            return frame_picture(decode(path).pixels, MNIST_FRAMING)
    except InputError as error:
        return error
