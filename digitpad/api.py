"""Train, evaluate and predict, each in one call."""

import os
from collections import deque
from typing import Any

from numpy.typing import ArrayLike

from digitpad.basics import InputError
from digitpad.learn import evaluation
from digitpad.learn.answer import Answer
from digitpad.learn.data import Dataset
from digitpad.learn.evaluation import Evaluation
from digitpad.learn.recipe import recipe_named
from digitpad.learn.run import Run
from digitpad.learn.training import Training
from digitpad.storage import bundled, models
from digitpad.storage.files import PathLike
from digitpad.storage.opening import dataset_of, open_dataset

Data = PathLike | Dataset | tuple[ArrayLike, ArrayLike] | None  # None is the bundled MNIST
AnyModel = PathLike | Run | None  # None is the bundled reader


def train(recipe: str = "classic", data: Data = None, **settings: Any) -> Run:
    """Train by a recipe, with any of its settings changed, and return the ended run."""
    return deque(train_steps(recipe, data, **settings), maxlen=1).pop()


def train_steps(recipe: str = "classic", data: Data = None, **settings: Any) -> Training:
    """Like `train`, but iterate over the result to see the run after every step."""
    return Training(recipe_named(recipe).with_settings(**settings), _as_dataset(data), bundled.skeletons())


def evaluate(model: AnyModel = None, data: Data = None) -> Evaluation:
    """Score a model on the data's test part, or on all of it if it has no parts."""
    run, dataset = as_run(model), _as_dataset(data)
    return evaluation.evaluate(run.model, dataset.own_test or dataset.digits, run.seen)


def predict(picture: Any, model: AnyModel = None) -> Answer:
    """Read the digit in a picture: a path, a Pillow image or an array."""
    from digitpad.storage.pictures import read_picture  # Pillow is slow to import, and only this needs it

    return bundled.reader().answer(read_picture(picture), as_run(model).model)


def as_run(model: AnyModel) -> Run:
    if model is None:
        return bundled.reader_run()
    if not isinstance(model, Run | str | os.PathLike):
        raise InputError(f"model must be a run or the path of a model file, not a {type(model).__name__}.")
    return model if isinstance(model, Run) else models.load(model)


def _as_dataset(data: Data) -> Dataset:
    if isinstance(data, tuple | list) and len(data) == 2:
        return dataset_of(*data)
    if not isinstance(data, Dataset | str | os.PathLike | None):
        raise InputError("data must be a path, an opened dataset, or a pair of arrays (images, labels).")
    return data if isinstance(data, Dataset) else open_dataset(data)
