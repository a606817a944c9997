"""The names of classes. A label is an index into a tuple of them."""

import re
import unicodedata
from collections.abc import Iterable

from digitpad.common.errors import InputError

Classes = tuple[str, ...]

DIGITS: Classes = tuple("0123456789")
MOST_CLASSES = 256  # a label is stored in a byte
LONGEST_NAME = 100


def in_order(names: Iterable[str]) -> Classes:
    """The distinct names, alphabetically, but with numbers sorted as numbers: 2 before 10."""

    def key(name: str) -> tuple[list[int | str], str]:
        parts = re.split(r"((?:^-)?[0-9]{1,18})", name.casefold())  # text and numbers by turns
        return [int(part) if index % 2 else part for index, part in enumerate(parts)], name

    return tuple(sorted(set(names), key=key))


def clean_name(name: str) -> str:
    """macOS stores é as two characters and Windows as one, so names are brought to one form."""
    return unicodedata.normalize("NFC", name.strip())


def check_names(classes: Classes) -> None:
    if len(classes) > MOST_CLASSES:
        raise InputError(f"it has {len(classes):,} classes, past the limit of {MOST_CLASSES}.")
    for index, name in enumerate(classes):
        if not 0 < len(name) <= LONGEST_NAME:
            raise InputError(f"a class's name needs 1 to {LONGEST_NAME} characters, not {len(name):,}.")
        if name in classes[:index]:
            raise InputError(f"two classes are named {name!r}.")
