"""Model files: a run's model, recipe and history in one .npz. docs/formats.md describes them."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from digitpad.basics import DIGITS, Array, InputError
from digitpad.learn.history import POINT, Checkpoint, as_points
from digitpad.learn.model import Model
from digitpad.learn.recipe import Recipe
from digitpad.learn.run import DataRecord, Run, Status
from digitpad.storage.archives import Archive, open_archive, write_archive
from digitpad.storage.files import PathLike, check_version

FORMAT = 1

# The plain fields of a run, each with its type.
_FACTS: dict[str, Any] = {
    "status": Status,
    "step": int,
    "expected_steps": int,
    "epochs": float,
    "train_seconds": float,
    "note": str,
    "title": str,
}
_OPTIONAL_FACTS: dict[str, Any] = {
    "objective": float,
    "best_step": int,
    "patience": int,
    "test_accuracy": float,
}


def save(run: Run, path: PathLike) -> None:
    """Write a run to a model file."""
    facts = {name: getattr(run, name) for name in _FACTS | _OPTIONAL_FACTS}
    if not run.ended:
        facts["status"] = Status.STOPPED
    write_archive(
        path,
        format_version=FORMAT,
        weights=run.model.weights,
        bias=run.model.bias,
        features=run.model.features,
        run=json.dumps({"recipe": asdict(run.recipe), "data": run.data._asdict(), **facts}),
        curve=run.curve,
        checkpoints=as_points(run.checkpoints),
        checkpoint_models=np.array([checkpoint.model.theta for checkpoint in run.checkpoints], np.float32),
        seen=run.seen,
    )


def load(path: PathLike) -> Run:
    """Read a run from a model file."""
    with open_archive(Path(path)) as archive:
        if "format_version" not in archive.names:
            raise InputError("it is not a digitpad model file: it has no format_version.")
        try:
            return _read(archive)
        except (KeyError, IndexError, TypeError, ValueError, OverflowError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(f"the model file is damaged ({type(error).__name__}: {error}).") from None


def is_model(path: PathLike) -> bool:
    """Whether this is a model file, as opposed to a dataset, which may be an .npz too."""
    try:
        with open_archive(Path(path)) as archive:
            return "format_version" in archive.names
    except InputError:
        return False


def _read(archive: Archive) -> Run:
    check_version(int(archive.read("format_version").item()), FORMAT)
    stored = json.loads(str(archive.read("run")))
    recipe = Recipe(**stored["recipe"])
    name, path, *counts = DataRecord(**stored["data"])
    moments = zip(_points(archive, "checkpoints").tolist(), archive.read("checkpoint_models"), strict=True)
    return Run(
        recipe,
        DataRecord(str(name), str(path), *map(int, counts)),
        _model(np.column_stack([archive.read("weights"), archive.read("bias")]), recipe),
        curve=_points(archive, "curve"),
        checkpoints=tuple(
            Checkpoint(int(step), epoch, seconds, loss, accuracy, _model(theta, recipe))
            for (step, epoch, seconds, loss, accuracy), theta in moments
        ),
        seen=archive.read("seen").astype(np.uint64).ravel(),
        **{name: kind(stored[name]) for name, kind in _FACTS.items()},
        **{name: kind(stored[name]) for name, kind in _OPTIONAL_FACTS.items() if stored[name] is not None},
    )


def _points(archive: Archive, name: str) -> Array:
    points = archive.read(name)
    if points.dtype != POINT or points.ndim != 1:
        raise InputError(f"{name} must be a list of points with the fields {POINT.names}.")
    return points


def _model(theta: Array, recipe: Recipe) -> Model:
    model = Model(theta.astype(np.float32), recipe.features)
    if theta.shape != (DIGITS, model.feature_map.size + 1):
        raise InputError(
            f"{recipe.features} need weights of shape (10, {model.feature_map.size}) and 10 biases."
        )
    if not np.isfinite(model.theta).all():
        raise InputError("some of its weights are not finite numbers.")
    return model
