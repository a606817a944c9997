"""Lessons: TOML files that set the window up, and say what to look at. docs/formats.md describes them."""

import json
import re
import tomllib
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, get_args

from msgspec import Meta

from digitpad.common import validation
from digitpad.common.errors import InputError
from digitpad.ink.styles import parse_curves
from digitpad.storage.bundled import RESOURCES
from digitpad.storage.files import PathLike, blaming, check_version
from digitpad.training.recipe import Recipe, recipe_named

FORMAT = 2
LARGEST_FILE = 100_000
MOST_RUNS, MOST_PAGES = 20, 50
WRAPPED_LINE = 80  # version 1 ignored line breaks, so its files wrap their text at about this length or more

Axis = Literal["epochs", "log epochs", "seconds", "log seconds"]
Tab = Literal["weights", "mistakes", "why", "step", "numbers", "score"]
AXES: tuple[Axis, ...] = get_args(Axis)


class LessonRun(NamedTuple):
    title: str
    recipe: Recipe


@dataclass(frozen=True)
class Page:
    """Some words, and how the window is set up for them. Each field is a key of the file."""

    title: str = ""
    text: str = ""
    tab: Tab = "weights"
    plots: bool = True  # if not, the tab takes their room
    axis: Axis = "epochs"
    log_loss: bool = False
    compare: bool = False  # show the first run's weights beside the selected one's
    normalise: bool = True
    drawing: str = ""
    test_image: Annotated[int, Meta(ge=0, le=10**7)] = 0  # its number from 1, to put on the canvas
    pause_at: Annotated[int, Meta(ge=0, le=10**6)] = 0  # a step
    watch: bool = True  # if not, its runs train at full speed
    picture: str = ""  # a file to read
    run: tuple[LessonRun, ...] = ()


@dataclass(frozen=True)
class Lesson:
    """A lesson's file, and its pages."""

    path: Path
    title: str
    dataset: Path | None  # None is the bundled MNIST
    pages: tuple[Page, ...]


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


def lesson_text(page: Page, dataset: str) -> str:
    """The file of a lesson with this one page."""
    import tomli_w  # only saving needs it

    stored = {
        each.name: getattr(page, each.name)
        for each in fields(Page)
        if getattr(page, each.name) != each.default
    }
    stored["run"] = [
        {"title": title, "recipe": recipe.name, **recipe.changes()} for title, recipe in page.run
    ]
    return tomli_w.dumps({"format_version": FORMAT} | ({"dataset": dataset} if dataset else {}) | stored)


def copy_text(lesson: Lesson) -> str:
    """A lesson's file, with the files that it names given in full, so that a copy works in any folder."""

    def in_full(match: re.Match[str]) -> str:
        [(key, name)] = tomllib.loads(match[0]).items()
        return f"{key} = {json.dumps(str(lesson.path.parent / name), ensure_ascii=False)}"

    with blaming(lesson.path):
        content = lesson.path.read_bytes()
    return re.sub(
        r"""(?m)^[ \t]*(dataset|picture)[ \t]*=[ \t]*("[^"\n]+"|'[^'\n]+')""",
        in_full,
        content.decode(json.detect_encoding(content)),
    )


def _lesson(path: Path, stored: dict[str, Any]) -> Lesson:
    version = validation.checked("format_version", stored.pop("format_version", 1), int)
    check_version(version, FORMAT)
    dataset = validation.checked("dataset", stored.pop("dataset", ""), str)
    tables = _tables(stored, "page", MOST_PAGES)
    first = _page(stored, version)
    pages = [first] if first.run or first.text or not tables else []
    for number, table in enumerate(tables, 1):
        try:
            pages.append(_page(table, version))
        except InputError as error:
            raise InputError(f"page {number}: {error}") from None
    if not tables and not first.run:
        raise InputError(f"a lesson needs from 1 to {MOST_RUNS} [[run]] tables, or some [[page]] tables.")
    return Lesson(path, first.title or path.stem, path.parent / dataset if dataset else None, tuple(pages))


def _page(stored: dict[str, Any], version: int) -> Page:
    runs = tuple(_run(number, table) for number, table in enumerate(_tables(stored, "run", MOST_RUNS), 1))
    page = validation.build(Page, stored, "a lesson")
    parse_curves(page.drawing)
    text = page.text.strip()
    if version == 1:
        text = re.sub(rf"(?m)^(.{{{WRAPPED_LINE},}})\n(?=\w)", r"\1 ", text)
    return replace(page, text=text, run=runs)


def _tables(stored: dict[str, Any], key: str, most: int) -> list[dict[str, Any]]:
    tables = stored.pop(key, [])
    if (
        not isinstance(tables, list)
        or len(tables) > most
        or not all(isinstance(each, dict) for each in tables)
    ):
        raise InputError(f"a lesson takes from 1 to {most} [[{key}]] tables.")
    return tables


def _run(number: int, settings: dict[str, Any]) -> LessonRun:
    try:
        title, recipe = str(settings.pop("title", "")), recipe_named(settings.pop("recipe", "classic"))
        return LessonRun(title, recipe.with_settings(**settings))
    except InputError as error:
        raise InputError(f"run {number}: {error}") from None
