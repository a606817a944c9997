"""The commands: train, evaluate, predict, read and export."""

import glob
import io
import os
import signal
import sys
from dataclasses import asdict
from functools import partial
from importlib import import_module
from itertools import filterfalse
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

import digitpad
from digitpad import InputError
from digitpad.api import as_run, check_reads_digits
from digitpad.cli import terminal
from digitpad.cli.batch import for_each
from digitpad.cli.settings import with_setting_options
from digitpad.common.errors import OUT_OF_MEMORY
from digitpad.common.wording import printable
from digitpad.storage.exports import write_rows
from digitpad.storage.files import FileError, check_writable
from digitpad.storage.overwriting import Kind, check_replaceable
from digitpad.training.data import Dataset
from digitpad.training.recipe import RECIPES, recipe_named
from digitpad.training.run import Run, Status

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Data = Annotated[
    str | None,
    typer.Option(
        metavar="PATH",
        help="IDX, numpy, CSV, Parquet, or a folder of pictures.",
        show_default="the bundled MNIST",
    ),
]
ModelFile = Annotated[
    str | None, typer.Option(metavar="FILE", help="A model file.", show_default="the bundled reader")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # On Windows, Click would take a name like 7[1].png for a pattern. `_expanded` does that job instead.
        app(prog_name="digitpad", windows_expand_args=False)
    except InputError as error:
        _fail(str(error))
    except MemoryError:
        _fail(OUT_OF_MEMORY)
    except OSError as error:  # files raise InputError, so this is standard output
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again at exit
        _fail(f"the output cannot be written: {error.strerror or error}.")


def _fail(message: str) -> NoReturn:
    terminal.tell(f"digitpad: {message}")
    sys.exit(1)


def _show_version(wanted: bool) -> None:
    if wanted:
        terminal.show(f"digitpad {import_module('importlib.metadata').version('digitpad')}")
        raise typer.Exit


@app.callback()
def about(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Softmax regression on handwriting. With no command, digitpad opens its window."""


@app.command()
@with_setting_options
def train(
    recipe: Annotated[str, typer.Option(help=f"{', '.join(RECIPES)}.")] = "classic",
    data: Data = None,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Save the model here, as .npz.")] = None,
    as_json: Json = False,
    **settings: Any,
) -> None:
    """Train a model. Ctrl+C stops it early, and keeps what it has learned."""
    settings = {name: value for name, value in settings.items() if value is not None}
    try:
        # A bad setting should not wait for the data to load.
        chosen = recipe_named(recipe).with_settings(**settings)
    except InputError as error:
        terminal.tell(f"digitpad: {error}")
        raise typer.Exit(2) from None
    for name in filterfalse(chosen.uses, settings):
        terminal.tell(f"--{name.replace('_', '-')} has no effect with the optimiser {chosen.optimiser}.")
    _check_outputs([out], Kind.MODEL)
    dataset = _open(data)
    training = digitpad.train_steps(recipe, dataset, **settings)
    terminal.tell(dataset.split_note)
    signal.signal(signal.SIGINT, lambda *_: training.stop())
    with terminal.progress_bar("Training") as advance:
        for _ in training.advance():
            advance(training.progress)
    run = training.snapshot()
    if out is not None:
        _save(run, Path(out))  # before printing, which fails if the program that reads it has gone
    signal.signal(signal.SIGINT, signal.default_int_handler)

    terminal.tell(run.note)
    if as_json:
        terminal.show_json(
            test_accuracy=run.test_accuracy,
            epochs=round(run.epochs, 1) if run.epochs >= 10 else round(run.epochs, 4),
            train_seconds=run.train_seconds,
            steps=run.step,
            objective=run.objective,
            status=run.status,
            note=run.note,
            recipe=asdict(run.recipe),
            data=asdict(run.data),
            classes=run.model.classes,
        )
    else:
        terminal.show(terminal.describe_run(run))
    raise typer.Exit({Status.DIVERGED: 1, Status.STOPPED: 130}.get(run.status, 0))


@app.command()
def evaluate(model: ModelFile = None, data: Data = None, as_json: Json = False) -> None:
    """Score a model on the data's test part, or on all of it if it has no parts."""
    result = digitpad.evaluate(as_run(model), _open(data))
    if result.trained_on:
        terminal.tell(
            f"The model was trained on {result.trained_on:,} of these {result.count:,} images, "
            "so expect it to do worse on new ones."
        )
    if as_json:
        terminal.show_json(
            count=result.count,
            accuracy=result.accuracy,
            classes=result.classes,
            confusion=result.confusion.tolist(),
            trained_on=result.trained_on,
        )
    else:
        terminal.show(terminal.describe_evaluation(result))


@app.command()
def predict(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Pictures of one mark each.")],
    model: ModelFile = None,
    as_json: Json = False,
) -> None:
    """Classify the one mark in each picture. A ? marks a doubtful answer."""
    run, failed = as_run(model), False
    for file, answer in for_each(partial(digitpad.predict, model=run), _expanded(files)):
        if isinstance(answer, InputError):
            failed = _report(file, answer, as_json)
        elif as_json:
            probabilities = answer.probabilities.tolist()
            terminal.show_json(
                file=file,
                digit=answer.digit,
                label=answer.label,
                doubt=answer.doubt,
                probabilities=probabilities,
            )
        else:
            label = printable(answer.label) + ("?" if answer.doubt else " ")
            terminal.show(f"{label} {answer.probabilities.max():6.1%}  {file}")
    raise typer.Exit(failed)


@app.command()
def read(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Pictures of numbers or of sheets.")],
    model: ModelFile = None,
    as_json: Json = False,
    csv: Annotated[
        str | None, typer.Option(metavar="FILE", help="Also write the numbers here, as a table.")
    ] = None,
) -> None:
    """Print the numbers in each picture. A ? stands for what is not a digit."""
    _check_outputs([csv], Kind.TEXT)
    run, files, failed = None if model is None else as_run(model), _expanded(files), False
    if run:
        check_reads_digits(run.model)
    rows: list[list[str]] = []
    for file, page in for_each(partial(digitpad.read, model=run), files):
        if isinstance(page, InputError):
            failed = _report(file, page, as_json)
            continue
        rows += [[file, *row] for row in page.rows] if len(files) > 1 else page.rows
        if as_json:
            digits = [
                digit._asdict() | {"probabilities": digit.probabilities.tolist()} for digit in page.digits
            ]
            terminal.show_json(file=file, text=page.text, digits=digits)
        else:
            terminal.show(f"{file}:\n{page.text}\n" if len(files) > 1 else page.text)
        terminal.tell(terminal.describe_doubts(file, page))
    if csv is not None and (rows or not failed):  # a mistyped name must not empty a good table
        write_rows(csv, rows)
        terminal.tell(f"Wrote {csv}")
    raise typer.Exit(failed)


@app.command()
def export(
    model: ModelFile = None,
    weights: Annotated[
        str | None, typer.Option(metavar="TXT", help="Write the weights here, a row a class.")
    ] = None,
    history: Annotated[
        str | None, typer.Option(metavar="CSV", help="Write the loss and accuracy here.")
    ] = None,
) -> None:
    """Write a model's numbers as text."""
    if weights is None and history is None:
        raise typer.BadParameter("give --weights, --history or both.")
    _check_outputs([weights, history], Kind.TEXT)
    run = as_run(model)
    for path, write in (weights, digitpad.export_weights), (history, digitpad.export_history):
        if path is not None:
            write(run, path)
            terminal.tell(f"Wrote {path}")


def _report(file: str, error: InputError, as_json: bool) -> bool:
    if as_json:
        terminal.show_json(file=file, error=str(error))
    else:
        terminal.tell(f"digitpad: {error}")
    return True


def _open(path: str | None) -> Dataset:
    with terminal.progress_bar("Reading") as advance:
        dataset = digitpad.open_dataset(path, advance)
    terminal.tell(*dataset.notes)
    return dataset


def _save(run: Run, path: Path) -> None:
    if run.status is not Status.FINISHED and path.exists():  # a good model must not give way to a cut-off one
        names = (path.with_stem(f"{path.stem}-{run.status}-{number}") for number in range(1, sys.maxsize))
        path = next(name for name in names if not name.exists())
    digitpad.save(run, path)
    terminal.tell(f"Saved {path}")


def _check_outputs(outputs: list[str | None], kind: Kind) -> None:
    """Fail now, rather than after the work."""
    taken = set()
    for path in outputs:
        if path is not None:
            check_writable(path)
            check_replaceable(path, kind)
            if os.path.realpath(path) in taken:
                raise FileError(path, "this command already uses that file, and would overwrite it.")
            taken.add(os.path.realpath(path))


def _expanded(names: list[str]) -> list[str]:
    """Windows's shells leave `*.png` to the program. A name that a file really has is never a pattern."""
    if sys.platform != "win32":
        return names
    matches = ([name] if os.path.lexists(name) else sorted(glob.glob(name)) for name in names)  # noqa: PTH207
    return [file for name, found in zip(names, matches, strict=True) for file in found or [name]]
