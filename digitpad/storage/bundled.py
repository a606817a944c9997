"""What ships in resources/."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path

from digitpad.ink.styles import LETTER, Skeleton, parse_curves
from digitpad.model.novelty import Novelty
from digitpad.reader.reader import NOVELTY_LIMIT, Reader
from digitpad.storage import models
from digitpad.storage.archives import open_archive, write_archive
from digitpad.training.data import Dataset
from digitpad.training.recipe import Recipe
from digitpad.training.run import Run
from digitpad.training.training import Training

RESOURCES = Path(str(files("digitpad_resources")))
READER_MODEL = RESOURCES / "reader" / "model.npz"
READER_EXTRAS = RESOURCES / "reader" / "extras.npz"


@cache
def skeletons() -> list[Skeleton]:
    return [
        Skeleton(int(digit), name, parse_curves(curves))
        for digit, styles in tomllib.loads((RESOURCES / "styles.toml").read_text("utf-8")).items()
        for name, curves in styles.items()
    ]


def training(recipe: Recipe, dataset: Dataset) -> Training:
    """A new run, with the styles of handwriting if its recipe needs them: they are slow to read."""
    return Training(recipe, dataset, skeletons() if recipe.styles else [])


def letter_skeletons() -> list[Skeleton]:
    letters = tomllib.loads((RESOURCES / "letters.toml").read_text("utf-8"))
    return [Skeleton(LETTER, name, parse_curves(curves)) for name, curves in letters.items()]


@cache
def reader_run() -> Run:
    return models.load(READER_MODEL)


@cache
def reader() -> Reader:
    with open_archive(READER_EXTRAS) as extras:
        novelty = Novelty(extras.read("means"), extras.read("principal_components"), NOVELTY_LIMIT)
        others = map(extras.read, ("inverse_hessian_factor", "page_gate", "canvas_gate"))
        return Reader(reader_run().model, novelty, *others)


def replace_reader(run: Run, reader: Reader) -> None:
    models.write(run, READER_MODEL)
    write_archive(
        READER_EXTRAS,
        means=reader.novelty.means,
        principal_components=reader.novelty.principal_components,
        inverse_hessian_factor=reader.inverse_hessian_factor,
        page_gate=reader.page_gate,
        canvas_gate=reader.canvas_gate,
    )
