"""Softmax regression on handwriting. docs/python.md shows how to use these names."""

from digitpad.api import evaluate, extract_features, predict, read, train, train_steps
from digitpad.common.errors import InputError
from digitpad.storage.datasets.open import open_dataset
from digitpad.storage.exports import export_history, export_weights, save
from digitpad.storage.models import load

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
