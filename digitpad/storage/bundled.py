"""What ships in resources/."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path

from digitpad.basics import Progress, ignore_progress
from digitpad.ink.styles import Skeleton, parse_curves
from digitpad.learn.data import Dataset
from digitpad.learn.doubt import Shapes
from digitpad.learn.reader import Reader
from digitpad.learn.run import Run
from digitpad.storage import models
from digitpad.storage.archives import open_archive, write_archive
from digitpad.storage.datasets import idx

RESOURCES = Path(str(files("digitpad_resources")))
READER_MODEL = RESOURCES / "reader" / "model.npz"
READER_EXTRAS = RESOURCES / "reader" / "extras.npz"


def mnist(progress: Progress = ignore_progress) -> Dataset:
    train, test = idx.read(RESOURCES / "mnist", progress)
    return Dataset("MNIST", train, test)


@cache
def skeletons() -> list[Skeleton]:
    return [
        Skeleton(int(digit), name, parse_curves(curves))
        for digit, styles in tomllib.loads((RESOURCES / "styles.toml").read_text("utf-8")).items()
        for name, curves in styles.items()
    ]


@cache
def reader_run() -> Run:
    return models.load(READER_MODEL)


@cache
def reader() -> Reader:
    with open_archive(READER_EXTRAS) as extras:
        shapes = Shapes(extras.read("means"), extras.read("ways"))
        return Reader(reader_run().model, shapes, extras.read("bowl"))


def replace_reader(run: Run, reader: Reader) -> None:
    models.save(run, READER_MODEL)
    write_archive(READER_EXTRAS, bowl=reader.bowl, **reader.shapes._asdict())
