"""A recipe's settings as command-line options, and back."""

import inspect
import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import fields
from typing import Annotated, Any

from digitpad.learn.recipe import SETTINGS, Recipe
from digitpad.learn.run import Run


def with_setting_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace the command's `**settings` with an option for each setting, so that none is listed twice."""
    import typer  # the window uses this module too, and has no need of Typer

    kinds: dict[str, Any] = {entry.name: entry.type for entry in fields(Recipe)}
    options = {name: (kinds[name], setting.help) for name, setting in SETTINGS.items()}
    for name in ("features", "optimiser"):
        options[name] = str, f"{', '.join(SETTINGS[name].choices)}. {SETTINGS[name].help}"
    del options["length"], options["unit"]
    options |= {unit: (int, f"Train for at most this many {unit}.") for unit in SETTINGS["unit"].choices}

    signature = inspect.signature(command)
    parameters = list(signature.parameters.values())[:-1]
    for name, (kind, text) in options.items():
        option = typer.Option(
            help=text, show_default=False, rich_help_panel="Settings (each overrides the recipe's)"
        )
        annotation: Any = Annotated[kind | None, option]
        parameters.append(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        )
    command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    return command


def train_command(run: Run) -> str:
    """The command that repeats a run, quoted for this system's shell."""
    words = ["digitpad", "train", "--recipe", run.recipe.name]
    if run.data.path:
        words += ["--data", run.data.path]
    for name, value in run.repeating_recipe.changes().items():
        option = name.replace("_", "-")
        words += (
            [f"--{'' if value else 'no-'}{option}"]
            if isinstance(value, bool)
            else [f"--{option}", str(value)]
        )
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
