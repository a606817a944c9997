"""The words of the field, for tooltips and for the Help menu."""

import tomllib
from functools import cache

from digitpad.storage.bundled import RESOURCES


@cache
def glossary() -> dict[str, str]:
    return tomllib.loads((RESOURCES / "glossary.toml").read_text("utf-8"))


def explain(*terms: str) -> str:
    """Rich text."""
    return "".join(f"<p><b>{term[0].upper()}{term[1:]}.</b> {glossary()[term]}</p>" for term in terms)
