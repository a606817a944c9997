"""What the readers of all formats share while one dataset is opened."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from digitpad.common.errors import InputError
from digitpad.common.progress import Progress, ignore_progress, part_of
from digitpad.ink.framing import Framing
from digitpad.model.examples import Examples

Parts = tuple[Examples, Examples | None]  # training images, then test images if the data has them
Role = Literal["train", "test", "validation"]

ONLY_TWO_PARTS = "only one training part and one labelled test part are used"

_ROLES: dict[Role, str] = {
    "train": "train(ing)?",
    "test": "test(ing)?|t10k",
    "validation": "val|valid|validation|dev",
}


class NoLabels(InputError):
    """The images have no labels, like those of a competition's test set."""


@dataclass(frozen=True)
class Reading:
    """Where a reader reports its progress, and anything that the user should know."""

    progress: Progress = ignore_progress
    notes: list[str] = field(default_factory=list)
    framings: list[Framing] = field(default_factory=list)  # that pictures were put into, if any
    files: list[Path] = field(default_factory=list)  # that were read; their names may say what the set is

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def left_out(self, what: Path | str, why: str) -> None:
        self.note(f"Left out {what}: {why}.")

    def part(self, index: int, count: int) -> "Reading":
        return replace(self, progress=part_of(self.progress, index, count))


def role_of(name: str) -> Role | None:
    """What a file, folder or array is for, by a word in its name: `train_set`, `mnistTest`, `x_val`."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    found = [
        role
        for role, word in _ROLES.items()
        if re.search(rf"(?<![a-z])[xy]?({word})(set|data|images|labels|[xy])?(?![a-z])", words)
    ]
    return found[0] if found else None


def choose_parts(names: list[str]) -> tuple[list[str], list[str], list[str]]:
    """Which names are for training, which for testing, and which for neither.

    Validation images are the test part if there is no other. A lone part is the data, whatever its name.
    """
    train, test, validation, unnamed = (
        [name for name in names if role_of(name) == role] for role in (*_ROLES, None)
    )
    train, test = train or unnamed, test or validation
    if not train:
        train, test = test, []
    return train, test, [name for name in names if name not in train + test]
