"""Softmax regression on handwriting. Its names are in `api.py`, and docs/python.md shows how to use them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from digitpad.api import *  # noqa: F403
else:
    # They are imported on first use, so that the window can choose how and when its modules load.
    def __getattr__(name: str) -> object:
        return getattr(import_module("digitpad.api"), name)

    def __dir__() -> list[str]:
        return import_module("digitpad.api").__all__
