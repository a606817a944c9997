"""Softmax regression on handwritten digits. docs/python.md shows how to use these names."""

from digitpad.api import evaluate, predict, train, train_steps
from digitpad.basics import InputError
from digitpad.storage.exports import export_history, export_weights
from digitpad.storage.models import load, save
from digitpad.storage.opening import open_dataset

__all__ = [
    "InputError",
    "evaluate",
    "export_history",
    "export_weights",
    "load",
    "open_dataset",
    "predict",
    "save",
    "train",
    "train_steps",
]
