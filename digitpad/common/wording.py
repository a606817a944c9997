"""Numbers and names as people read them."""

import math
from collections.abc import Sequence


def percent(share: float | None, decimals: int = 2) -> str:
    """A share as a percentage, or a dash if it is unknown."""
    return "-" if share is None or math.isnan(share) else f"{share:.{decimals}%}"


def counted(number: int, noun: str) -> str:
    plural = "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{plural if number != 1 else ''}"


def listed(names: Sequence[str], most: int = 6) -> str:
    """The first few names, and how many more there are."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def printable(text: str) -> str:
    """Text with each control character spelled out, so that it cannot act on a terminal or break a file."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
