"""A recipe's settings as command-line options."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from digitpad.training.recipe import SETTINGS, UNITS


def with_setting_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace the command's `**settings` with an option for each setting, so that none is listed twice."""
    options = {
        name: (
            setting.kind,
            f"{', '.join(setting.choices)}. {setting.help}" if setting.choices else setting.help,
        )
        for name, setting in SETTINGS.items()
        if name not in ("length", "unit")
    }
    options |= {unit: (int, f"Train for at most this many {unit}.") for unit in UNITS}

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
