"""From labels as files hold them (numbers, words or one-hot rows) to classes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from digitpad.common.arrays import Array, Bytes
from digitpad.common.errors import InputError
from digitpad.model.classes import MOST_CLASSES, check_names, clean_name, in_order
from digitpad.model.examples import Examples
from digitpad.storage.datasets.reading import Reading

FEW_WORDS = 0.05  # if a smaller share of the labels are not numbers, one that occurs once may be a slip
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?", re.ASCII)
# What numpy, pandas, databases and spreadsheets write in place of a value.
_MISSING = re.compile(r"nan|NaN|NAN|None|-?[iI]nf|<NA>|NULL|n/a|#?N/A|#[A-Z/0]+[!?]")


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def labelled(
    images: Bytes, labels: Array | Sequence[str], place: Callable[[int], str], reading: Reading
) -> Examples:
    """`place` names an image by its index, for an error."""
    values, first, indices = np.unique(np.asarray(labels), return_index=True, return_inverse=True)
    if len(values) > 4 * MOST_CLASSES:  # a class may be spelled in a few ways
        raise InputError(
            f"it has {len(values):,} different labels, past the limit of {MOST_CLASSES} classes."
        )
    names = [_name(value, place(index)) for value, index in zip(values.tolist(), first.tolist(), strict=True)]
    counts = np.bincount(indices)
    names = _in_one_case(names, counts, reading)
    words = [index for index, name in enumerate(names) if not is_number(name)]
    for index in words if counts[words].sum() < FEW_WORDS * len(indices) else []:
        if counts[index] == 1:
            reading.note(
                f"Only {place(first[index])} has the label {names[index]!r}. It is a class of its own, "
                "so correct it if it is a slip."
            )
    check_names(classes := in_order(names))
    return Examples(images, np.array([classes.index(name) for name in names], np.uint8)[indices], classes)


def from_array(labels: Array, name: str) -> Array:
    """One label for each image, from a column or from one-hot rows."""
    rows = labels.reshape(len(labels), -1)
    if rows.shape[1] == 1:
        return rows[:, 0].astype(str) if rows.dtype.kind == "O" else rows[:, 0]
    is_numbers = rows.dtype.kind in "buif" and rows.size
    if is_numbers and ((rows.max(axis=1) == 1) & (np.count_nonzero(rows, axis=1) == 1)).all():
        indices: Array = rows.argmax(axis=1)
        return indices
    raise InputError(f"{name} must hold one label for each image.")


def _name(value: object, place: str) -> str:
    text = clean_name(value.decode(errors="replace") if isinstance(value, bytes) else str(value))
    if not text:
        raise InputError(f"{place} has no label.")
    if _MISSING.fullmatch(text):
        raise InputError(f"{place} has no label: {text!r} stands for a missing value.")
    if text.isdecimal():  # East Asian keyboards type full-width digits
        text = unicodedata.normalize("NFKC", text)
    if "\N{REPLACEMENT CHARACTER}" in text:
        raise InputError(f"{place} has a label that is not in UTF-8: {text!r}. Save the file as UTF-8.")
    if not is_number(text) or re.fullmatch(r"\d+[eE]\d+", text):  # 30e1 is a character's code, in hexadecimal
        return text
    number = float(text.replace(",", "."))
    if not number.is_integer():
        raise InputError(f"{place} has the label {number:g}; a label must be a whole number or a word.")
    return str(int(number))


def _in_one_case(names: list[str], counts: Array, reading: Reading) -> list[str]:
    """ "Cat" and "cat" are one class, with the commoner spelling. Single letters keep their case."""
    spellings: Counter[str] = Counter()
    for name, count in zip(names, counts.tolist(), strict=True):
        spellings[name] += count
    commonest = {name.casefold(): name for name, _ in reversed(spellings.most_common())}
    merged = [name if len(name) == 1 else commonest[name.casefold()] for name in names]
    for name, other in zip(names, merged, strict=True):
        if name != other:
            reading.note(f"The label {name!r} was taken to be {other!r}.")
    return merged
