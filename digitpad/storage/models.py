"""Model files: a run's model, recipe and history in one .npz. docs/formats.md describes them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from digitpad.common import validation
from digitpad.common.arrays import SIDE, Array
from digitpad.common.errors import InputError
from digitpad.features import FEATURES
from digitpad.ink.framing import Framing
from digitpad.model.classes import check_names
from digitpad.model.model import Model
from digitpad.model.novelty import Novelty
from digitpad.storage.archives import Archive, open_archive, write_archive
from digitpad.storage.files import PathLike, check_version
from digitpad.training.curve import POINT
from digitpad.training.history import Checkpoint, as_points
from digitpad.training.recipe import Recipe
from digitpad.training.run import Run, Status, Summary

FORMAT = 2
LARGEST_HISTORY = 256 << 20  # bytes: 120 checkpoints of 256 classes


def write(run: Run, path: PathLike) -> None:
    """Write a run to a model file."""
    summary = Summary(**{field.name: getattr(run, field.name) for field in fields(Summary)})
    model, optional = run.model, dict[str, Array]()
    if model.novelty:
        optional |= {"novelty_means": model.novelty.means, "novelty_limit": np.array(model.novelty.limit)}
    if run.averages is not None:
        optional["averages"] = run.averages
    write_archive(
        path,
        format_version=FORMAT,
        weights=model.weights,
        bias=model.bias,
        classes=model.classes,
        features=model.features,
        framing=json.dumps(asdict(model.framing)),
        run=json.dumps(asdict(summary if run.ended else replace(summary, status=Status.STOPPED))),
        curve=run.curve,
        checkpoints=as_points(run.checkpoints),
        checkpoint_models=np.array([checkpoint.model.theta for checkpoint in run.checkpoints], np.float32),
        seen=run.seen,
        **optional,
    )


def load(path: PathLike) -> Run:
    """Read a run from a model file."""
    with _open(path) as archive:
        summary = _summary(archive)
        blank = _blank_model(archive, summary.recipe.features)
        points, thetas = _points(archive, "checkpoints"), archive.read("checkpoint_models", LARGEST_HISTORY)
        if len(summary.data.labels) not in (0, len(blank.classes)):
            raise InputError("its run has another number of labels than it has classes.")
        averages = archive.read("averages") if "averages" in archive.names else None
        return Run(
            **vars(summary),
            model=_with_theta(blank, np.column_stack([archive.read("weights"), archive.read("bias")])),
            curve=_points(archive, "curve"),
            checkpoints=tuple(
                Checkpoint(int(step), epoch, seconds, loss, accuracy, _with_theta(blank, theta))
                for (step, epoch, seconds, loss, accuracy), theta in zip(points.tolist(), thetas, strict=True)
            ),
            seen=archive.read("seen").astype(np.uint64).ravel(),
            averages=None
            if averages is None
            else averages.astype(np.uint8).reshape(len(blank.classes), SIDE, SIDE),
        )


def load_summary(path: PathLike) -> Summary:
    """Read only what is needed to list a run."""
    with _open(path) as archive:
        return _summary(archive)


def is_model(path: PathLike) -> bool:
    """Whether this is a model file, as opposed to a dataset, which may be an .npz too."""
    try:
        with open_archive(Path(path)) as archive:
            return "format_version" in archive.names
    except InputError:
        return False


@contextmanager
def _open(path: PathLike) -> Iterator[Archive]:
    with open_archive(Path(path)) as archive:
        if "format_version" not in archive.names:
            raise InputError("it is not a digitpad model file: it has no format_version.")
        try:
            check_version(int(archive.read("format_version").item()), FORMAT)
            yield archive
        except InputError:
            raise
        except (KeyError, IndexError, TypeError, ValueError, OverflowError, RecursionError) as error:
            raise InputError(f"the model file is damaged ({type(error).__name__}: {error}).") from None


def _summary(archive: Archive) -> Summary:
    stored = _json(archive, "run")
    settings = dict(stored.pop("recipe"))
    recipe = Recipe(str(settings.pop("name"))).with_settings(**settings)
    summary: Summary = validation.checked("its run", stored | {"recipe": {}}, Summary)
    return replace(summary, recipe=recipe)


def _blank_model(archive: Archive, features: str) -> Model:
    if "classes" not in archive.names:  # version 1 had only models of MNIST's kind
        return Model.blank(features)
    check_names(classes := tuple(map(str, archive.read("classes").tolist())))
    if len(classes) < 2:
        raise InputError("it needs two or more classes.")
    novelty = None
    if "novelty_means" in archive.names:
        means = (
            archive.read("novelty_means")
            .astype(np.float32)
            .reshape(len(classes), FEATURES["directions"].size)
        )
        novelty = Novelty(means, means[:, None][:, :0], float(archive.read("novelty_limit")))
    framing = validation.checked("its framing", _json(archive, "framing"), Framing)
    return replace(Model.blank(features, classes), framing=framing, novelty=novelty)


def _json(archive: Archive, name: str) -> dict[str, Any]:
    return dict(json.loads(str(archive.read(name))))


def _points(archive: Archive, name: str) -> Array:
    points = archive.read(name)
    if points.dtype != POINT or points.ndim != 1:
        raise InputError(f"{name} must be a list of points with the fields {POINT.names}.")
    return points


def _with_theta(blank: Model, theta: Array) -> Model:
    if theta.shape != blank.theta.shape:
        raise InputError(
            f"its classes and features need weights of shape {blank.weights.shape}, and a bias for each row."
        )
    if not (abs(theta) < 1e30).all():
        raise InputError("some of its weights are not finite numbers.")
    return replace(blank, theta=theta.astype(np.float32))
