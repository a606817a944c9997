"""Parquet: a column of encoded pictures, as Hugging Face has, or a column for each pixel."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from arro3.core import DataType
from arro3.io import read_parquet

from digitpad.common.arrays import Array, Bytes
from digitpad.common.errors import InputError
from digitpad.model.classes import check_names, clean_name
from digitpad.model.examples import Examples
from digitpad.storage.datasets import limits, picture_set
from digitpad.storage.datasets.labels import from_array, labelled
from digitpad.storage.datasets.layout import INDEX_NAMES, LABEL_NAMES, named_columns
from digitpad.storage.datasets.pixels import Pixels, as_images
from digitpad.storage.datasets.reading import NoLabels, Parts, Reading

UNLABELLED = -1  # in Hugging Face's test sets


def read(path: Path, reading: Reading) -> Parts:
    with path.open("rb") as file:
        with _library_errors():
            batches = read_parquet(file)
            schema = batches.schema
        names = list(schema.names)
        nested = [name for name in names if DataType.is_nested(schema.field(name).type)]
        binary = [
            name for name in names if schema.field(name).type in (DataType.binary(), DataType.large_binary())
        ]
        if nested or binary:
            image = min(nested + binary, key=lambda name: not re.search(r"(?i)im(a?ge?|g)|pixel|png", name))
            label = _label_column([name for name in names if name != image], schema)
            images, labels = _read_nested(_counted(batches), image, label, reading)
        else:
            label, *columns = (names[column] for column in named_columns(names))
            if re.search(r"\d", label):
                raise NoLabels('its columns are all numbered: name the one with the labels "label".')
            images, labels = _read_table(_counted(batches), label, columns, reading)
    examples = labelled(images, labels, lambda row: f"row {row + 1}", reading)
    return _with_names(examples, _class_names(schema).get(label)), None


@contextmanager
def _library_errors() -> Iterator[None]:
    try:
        yield
    except (MemoryError, KeyboardInterrupt):
        raise
    except BaseException as error:  # the library raises plain exceptions, and Rust's panics
        raise InputError(f"the Parquet file is damaged ({error}).") from None


def _counted(batches: Any) -> Iterator[Any]:
    count = 0
    while True:
        with _library_errors():
            batch = next(batches, None)
        limits.check_count(count := count + (0 if batch is None else batch.num_rows))
        if batch is None:
            return
        yield batch


def _class_names(schema: Any) -> dict[str, list[str]]:
    """The names of the classes in each column that has them."""
    try:
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        return {name: list(map(str, about["names"])) for name, about in features.items() if "names" in about}
    except (KeyError, TypeError, ValueError, AttributeError):
        return {}


def _label_column(names: list[str], schema: Any) -> str:
    found = [name for name in names if name.lower() in LABEL_NAMES] or list(_class_names(schema))
    found = found or [name for name in names if name.lower() not in INDEX_NAMES]
    if len(found) != 1 and "label" not in found:
        raise NoLabels('the table has no labels: it needs a column named "label".')
    return "label" if "label" in found else found[0]


def _read_table(
    batches: Iterator[Any], label: str, columns: list[str], reading: Reading
) -> tuple[Bytes, Array]:
    pixels, labels = Pixels(lambda row, pixel: f"row {row + 1}, column {columns[pixel]}", reading), []
    for batch in batches:
        reading.progress(0.5)
        if empty := next((name for name in columns if batch.column(name).null_count), None):
            raise InputError(f"its column {empty} has an empty cell.")
        with _library_errors():
            labels += batch.column(label).to_pylist()
            rows = np.column_stack([batch.column(name).to_numpy() for name in columns])
        if rows.dtype.kind not in "buif":
            raise InputError("some of its pixel columns do not hold numbers.")
        pixels.add(rows)
    return pixels.images(), np.array(labels, str)


def _read_nested(batches: Iterator[Any], image: str, label: str, reading: Reading) -> tuple[Bytes, Array]:
    cells, labels = [], []
    for batch in batches:
        reading.progress(0)
        with _library_errors():
            cells += batch.column(image).to_pylist()
            labels += batch.column(label).to_pylist()
    if isinstance(labels[0], list):  # one-hot
        if any(not isinstance(each, list) or len(each) != len(labels[0]) for each in labels):
            raise InputError(f"{label} must hold one label for each image.")
        labels = from_array(np.array(labels), label).tolist()
    if all(each == UNLABELLED for each in labels):
        raise NoLabels("the table has no labels: they are all -1.")
    if isinstance(cells[0], list):  # the pixels themselves
        try:
            array = np.array(cells, np.float32)
        except (TypeError, ValueError):
            raise InputError(f"its column {image} does not hold images of one size.") from None
        limits.check_shape(array.shape)
        return as_images(array, image, reading), np.array(labels, str)
    encoded = [cell.get("bytes") if isinstance(cell, dict) else cell for cell in cells]
    pictures = [
        picture_set.Source(f"row {row}", io.BytesIO(data if isinstance(data, bytes) else b""))
        for row, data in enumerate(encoded, 1)
    ]
    images, kept = picture_set.read(pictures, reading, of_digits=False)
    return images, np.array(labels, str)[kept]


def _with_names(examples: Examples, names: list[str] | None) -> Examples:
    if names is None or not all(label.isdecimal() and int(label) < len(names) for label in examples.classes):
        return examples
    check_names(classes := tuple(map(clean_name, names)))
    return replace(examples, classes=tuple(classes[int(label)] for label in examples.classes)).with_classes(
        classes
    )
