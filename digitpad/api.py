"""Train, evaluate, predict and read, each in one call."""

import os
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from digitpad.common.arrays import Floats
from digitpad.common.errors import InputError
from digitpad.common.wording import listed
from digitpad.features import FEATURES
from digitpad.model import evaluation
from digitpad.model.answer import Answer
from digitpad.model.classes import DIGITS
from digitpad.model.evaluation import Evaluation
from digitpad.model.model import Model, checked_images
from digitpad.reader.transcript import Transcript
from digitpad.storage import bundled
from digitpad.storage.datasets.open import dataset_of, open_dataset
from digitpad.storage.exports import export_history, export_weights, save
from digitpad.storage.files import PathLike, blaming
from digitpad.storage.models import load
from digitpad.training.data import Dataset
from digitpad.training.recipe import SETTINGS, recipe_named
from digitpad.training.run import Run
from digitpad.training.training import Training

__all__ = [
    "InputError",
    "evaluate",
    "export_history",
    "export_weights",
    "extract_features",
    "load",
    "open_dataset",
    "predict",
    "read",
    "save",
    "train",
    "train_steps",
]

Data = PathLike | Dataset | tuple[ArrayLike, ArrayLike] | None  # None is the bundled MNIST
AnyModel = PathLike | Run | None  # None is the bundled reader


def train(recipe: str = "classic", data: Data = None, **settings: Any) -> Run:
    """Train by a recipe, with any of its settings changed, and return the ended run."""
    return train_steps(recipe, data, **settings).finish()


def train_steps(recipe: str = "classic", data: Data = None, **settings: Any) -> Training:
    """Like `train`, but iterate over the result to see the run after every step."""
    return bundled.training(recipe_named(recipe).with_settings(**settings), _as_dataset(data))


def evaluate(model: AnyModel = None, data: Data = None) -> Evaluation:
    """Score a model on the data's test part, or on all of it if it has no parts."""
    run, dataset = as_run(model), _as_dataset(data)
    dataset = dataset.named_for(run)
    with blaming(dataset.path or dataset.name):
        return evaluation.evaluate(run.model, dataset.own_test or dataset.digits, run.seen)


def predict(picture: Any, model: AnyModel = None) -> Answer:
    """Classify the one mark in a picture: a path, a Pillow image or an array."""
    # Pillow is slow to import, and only pictures need it.
    from digitpad.reader.page import read_mark
    from digitpad.storage.pictures import read_picture

    chosen, pixels = as_run(model).model, read_picture(picture).pixels
    with _blaming_picture(picture):
        return read_mark(pixels, bundled.reader(), chosen)


def read(picture: Any, model: AnyModel = None) -> Transcript:
    """Read the numbers in a picture. The bundled reader finds the digits, and `model` says which they are."""
    from digitpad.reader.page import read_page
    from digitpad.storage.pictures import read_picture

    chosen, (pixels, reduction) = as_run(model).model, read_picture(picture)
    check_reads_digits(chosen)
    with _blaming_picture(picture):
        transcript = read_page(pixels, bundled.reader())
    return replace(transcript if model is None else transcript.read_by(chosen), scale=reduction)


def check_reads_digits(model: Model) -> None:
    if not set(model.classes) <= set(DIGITS):
        raise InputError(
            f"read needs a model of digits, not of {listed(model.classes)}. Use predict for other marks."
        )
    if not model.reads_digits:
        raise InputError(
            "read needs a model of digits. This one was drawn by hand, or its images were not recognised as "
            "digits, so use predict."
        )


def _blaming_picture(picture: Any) -> AbstractContextManager[None]:
    return blaming(picture) if isinstance(picture, str | os.PathLike) else nullcontext()


def extract_features(images: ArrayLike, features: str = "pixels") -> Floats:
    """The (n, d) features of (n, 28, 28) images of bytes, as a model's weights take them."""
    feature_map = FEATURES[SETTINGS["features"].checked("features", features)]
    return feature_map.values(checked_images(np.asarray(images)))


def as_run(model: AnyModel) -> Run:
    if model is None:
        return bundled.reader_run()
    if not isinstance(model, Run | str | os.PathLike):
        raise InputError(f"model must be a run or the path of a model file, not a {type(model).__name__}.")
    return model if isinstance(model, Run) else load(model)


def _as_dataset(data: Data) -> Dataset:
    if data is None:
        return _mnist()
    if isinstance(data, tuple | list) and len(data) == 2:
        return dataset_of(*data)
    if not isinstance(data, Dataset | str | os.PathLike):
        raise InputError("data must be a path, an opened dataset, or a pair of arrays (images, labels).")
    return data if isinstance(data, Dataset) else open_dataset(data)


@cache
def _mnist() -> Dataset:
    """Unzipping it takes longer than most training, so it is kept."""
    return open_dataset()
