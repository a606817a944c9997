"""How the user likes the window."""

import uuid
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from msgspec import Meta

from digitpad.common import validation
from digitpad.common.errors import InputError
from digitpad.storage import user_files
from digitpad.storage.files import blaming

ZOOMS = (0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5)


@dataclass(frozen=True)
class Preferences:
    """Each field is a key of settings.json."""

    theme: Literal["system", "light", "dark"] = "system"
    zoom: Annotated[float, Meta(ge=ZOOMS[0], le=ZOOMS[-1])] = 1.0
    train_at_launch: bool = True
    offer_first_lesson: bool = True
    settings_open: bool = False
    runs_open: bool = False
    # The window's size and place, and its three splitters, as Qt saves them.
    geometry: str = ""
    columns: str = ""
    centre: str = ""
    lists: str = ""


def path() -> Path:
    return platformdirs.user_config_path("digitpad", appauthor=False) / "settings.json"


def read() -> Preferences:
    preferences, stored = Preferences(), _stored()
    for field in fields(Preferences):
        with suppress(KeyError, InputError):  # one bad value must not cost the others
            value = validation.checked(field.name, stored[field.name], field.type)
            preferences = replace(preferences, **{field.name: value})
    return preferences


def update(**changes: Any) -> None:
    """Change some preferences and keep the rest, which another window may have written."""
    try:
        stored = _stored()
    except InputError:
        stored = {}
        with blaming(path()):
            path().rename(path().with_stem(f"settings-unreadable-{uuid.uuid4().hex[:8]}"))
    user_files.write_json(path(), stored | changes)


def _stored() -> dict[str, Any]:
    with blaming(path()):
        return user_files.read_json(path()) if path().exists() else {}
