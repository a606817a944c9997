"""A run's numbers as text, for other programs."""

import io

import numpy as np

from digitpad.learn.run import Run
from digitpad.storage.files import PathLike, write_atomically


def export_weights(run: Run, path: PathLike) -> None:
    """Write 10 rows of weights, a column for each feature."""
    text = io.BytesIO()
    np.savetxt(text, run.model.weights, fmt="%.6f")
    write_atomically(path, text.getvalue())


def export_history(run: Run, path: PathLike) -> None:
    """Write a CSV row for each recorded step. A cell is empty where nothing was measured at that step."""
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
    write_atomically(path, "\n".join([*lines, ""]).encode())
