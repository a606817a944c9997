"""Lessons: TOML files that set up a few runs, and say what to look at. docs/formats.md describes them."""

import json
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from digitpad.basics import InputError
from digitpad.ink.styles import Curves, parse_curves
from digitpad.learn.recipe import Recipe, recipe_named
from digitpad.storage.bundled import RESOURCES
from digitpad.storage.files import PathLike, blaming, check_version

FORMAT = 1
LARGEST_FILE = 100_000
MOST_RUNS = 20
AXES = ("epochs", "log epochs", "seconds", "log seconds")
_KINDS = {
    "format_version": int,
    "title": str,
    "text": str,
    "axis": str,
    "log_loss": bool,
    "compare": bool,
    "normalise": bool,
    "drawing": str,
    "run": list,
}


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    text: str
    runs: list[tuple[str, Recipe]]  # each with its title
    axis: str = "epochs"
    log_loss: bool = False
    compare: bool = False  # show the first run's weights beside the last one's
    normalise: bool = True
    drawing: Curves = ()


def bundled_lessons() -> list[Lesson]:
    return [read_lesson(path) for path in sorted((RESOURCES / "lessons").glob("*.toml"))]


def read_lesson(path: PathLike) -> Lesson:
    with blaming(path), Path(path).open("rb") as file:
        content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise InputError(f"it is past the limit of {LARGEST_FILE:,} bytes for a lesson.")
        try:
            stored = tomllib.loads(content.decode(json.detect_encoding(content)))
        except (ValueError, RecursionError) as error:
            raise InputError(f"it is not TOML text in UTF-8 ({error}).") from None
        return _lesson(Path(path), stored)


def _lesson(path: Path, stored: dict[str, Any]) -> Lesson:
    if isinstance(version := stored.pop("format_version", FORMAT), int):
        check_version(version, FORMAT)
    for key, value in stored.items():
        if key not in _KINDS:
            raise InputError(f"a lesson has no key {key!r}. Its keys are {', '.join(_KINDS)}.")
        if not isinstance(value, _KINDS[key]):
            kind = {str: "text in quotes", bool: "true or false"}.get(_KINDS[key], "written as [[run]]")
            raise InputError(f"{key} must be {kind}.")
    runs = stored.pop("run", [])
    if not 1 <= len(runs) <= MOST_RUNS or not all(isinstance(run, dict) for run in runs):
        raise InputError(f"a lesson needs from 1 to {MOST_RUNS} [[run]] tables.")
    if stored.get("axis", AXES[0]) not in AXES:
        raise InputError(f"axis must be one of {', '.join(AXES)}.")
    return Lesson(
        path,
        title=stored.pop("title", path.stem),
        text=" ".join(stored.pop("text", "").split()),
        runs=[_run(number, run) for number, run in enumerate(runs, 1)],
        drawing=parse_curves(stored.pop("drawing", "")),
        **stored,
    )


def _run(number: int, settings: dict[str, Any]) -> tuple[str, Recipe]:
    try:
        title, recipe = str(settings.pop("title", "")), recipe_named(settings.pop("recipe", "classic"))
        return title, recipe.with_settings(**settings)
    except InputError as error:
        raise InputError(f"run {number}: {error}") from None
