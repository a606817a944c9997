"""Write to files that the user names: a model, or numbers as text for other programs."""

import csv
import io
import json
import re

import numpy as np

from digitpad.common.errors import InputError
from digitpad.model.model import Model
from digitpad.storage import models
from digitpad.storage.files import PathLike, write_atomically
from digitpad.storage.overwriting import Kind, check_replaceable
from digitpad.training.run import Run


def save(run: Run, path: PathLike) -> None:
    """Write a run to a model file."""
    _check_is_run(run)
    check_replaceable(path, Kind.MODEL)
    models.write(run, path)


def _check_is_run(run: object) -> None:
    if not isinstance(run, Run):
        raise InputError(
            f"the first argument must be a run, as train and load give, not a {type(run).__name__}."
        )


def write_text(path: PathLike, text: str) -> None:
    check_replaceable(path, Kind.TEXT)
    write_atomically(path, text.encode(errors="backslashreplace"))  # a file's name may not be Unicode


def export_weights(run: Run, path: PathLike) -> None:
    """Write a row of weights for each class, under `#` lines with the formula, the classes and the biases."""
    _check_is_run(run)
    write_text(path, weights_text(run.model))


def weights_text(model: Model) -> str:
    x = "image.ravel() / 255"
    if model.features != "pixels":
        x = f'digitpad.extract_features(image[None], "{model.features}")[0]'
    header = [
        f"scores = weights @ x + biases, where x = {x}, for a 28x28 image of bytes",
        f"classes: {json.dumps(model.classes)}",  # in ASCII, which every program reads alike
        f"biases: {' '.join(f'{bias:.6f}' for bias in model.bias)}",
    ]
    text = io.StringIO()
    np.savetxt(text, model.weights, fmt="%.6f", header="\n".join(header))
    return text.getvalue()


def export_history(run: Run, path: PathLike) -> None:
    """Write a CSV row for each recorded step. A cell is empty where nothing was measured at that step."""
    _check_is_run(run)
    trained = {int(step): rest for step, *rest in run.curve.tolist()}
    scored = {checkpoint.step: list(checkpoint[1:5]) for checkpoint in run.checkpoints}
    lines = [f"step,epoch,seconds,train_loss,train_accuracy,{run.held_out}_loss,{run.held_out}_accuracy"]
    unmeasured = [np.nan] * 4
    for step in sorted(trained | scored):
        when = (trained.get(step) or scored[step])[:2]
        numbers = [*when, *trained.get(step, unmeasured)[2:], *scored.get(step, unmeasured)[2:]]
        lines.append(
            ",".join([str(step), *("" if np.isnan(number) else f"{number:.6g}" for number in numbers)])
        )
    write_text(path, "\n".join([*lines, ""]))


def write_rows(path: PathLike, rows: list[list[str]]) -> None:
    """As CSV. A cell that a spreadsheet would take for a formula, such as -1-2, is marked as text."""

    def as_text(cell: str) -> str:
        is_formula = cell.startswith(("=", "+", "-", "@", "\t", "\r")) and not re.fullmatch(r"-[\d.,]*", cell)
        return f"'{cell}" if is_formula else cell

    text = io.StringIO()
    csv.writer(text).writerows([as_text(cell) for cell in row] for row in rows)
    write_text(path, text.getvalue())
