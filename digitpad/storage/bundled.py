"""What ships in resources/."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path

from digitpad.ink.styles import Skeleton, parse_curves
from digitpad.model.novelty import Novelty
from digitpad.reader.reader import NOVELTY_LIMIT, Reader
from digitpad.storage import models
from digitpad.storage.archives import open_archive, write_archive
from digitpad.training.run import Run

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


@cache
def reader_run() -> Run:
    return models.load(READER_MODEL)


@cache
def reader() -> Reader:
    with open_archive(READER_EXTRAS) as extras:
        novelty = Novelty(extras.read("means"), extras.read("principal_components"), NOVELTY_LIMIT)
        return Reader(reader_run().model, novelty, extras.read("inverse_hessian_factor"), extras.read("gate"))


def replace_reader(run: Run, reader: Reader) -> None:
    models.write(run, READER_MODEL)
    write_archive(
        READER_EXTRAS,
        means=reader.novelty.means,
        principal_components=reader.novelty.principal_components,
        inverse_hessian_factor=reader.inverse_hessian_factor,
        gate=reader.gate,
    )
