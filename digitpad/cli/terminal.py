"""What the commands print: results to standard output, progress and messages to standard error."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from typing import Any

from digitpad.common.wording import counted, listed, percent, printable, shortened
from digitpad.model.evaluation import Evaluation
from digitpad.reader.transcript import Transcript
from digitpad.training.run import Run

MOST_IN_MATRIX = 16  # classes; more are listed instead
QUIET_SECONDS = 0.3  # a job that is over sooner needs no bar


def show(text: str) -> None:
    print(_printable(text), flush=True)


def show_json(**fields: Any) -> None:
    print(json.dumps(fields), flush=True)


def tell(*messages: str) -> None:
    for message in filter(None, messages):
        with suppress(OSError):  # a closed or full log must not end the work
            print(_printable(message), file=sys.stderr, flush=True)


def _printable(text: str) -> str:
    """A file's name or cells may hold escape codes, which must not reach the terminal."""
    return "\n".join(map(printable, text.split("\n")))


@contextmanager
def progress_bar(title: str, beside_output: bool = False) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal; in a log, a line now and then."""
    bar: Any = None
    due = time.monotonic() + QUIET_SECONDS

    def advance(share: float) -> None:
        nonlocal bar, due
        # Results that appear on the same terminal show the progress themselves.
        if time.monotonic() < due or (beside_output and sys.stdout.isatty()):
            return
        due = time.monotonic() + (0.1 if sys.stderr.isatty() else 5)
        if not sys.stderr.isatty():
            tell(f"{title}: {share:.0%}")
            return
        if not bar:
            from rich.console import Console
            from rich.progress import Progress

            bar = Progress(
                console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
            )
            bar.add_task(title, total=1)
            bar.start()
        bar.update(0, completed=share, refresh=True)

    try:
        yield advance
    finally:
        if bar:
            bar.stop()


def describe_run(run: Run) -> str:
    tested = f" on {run.data.test_count:,} images" if run.test_accuracy is not None else ""
    return (
        f"Recipe         {run.recipe.name} {run.recipe.describe_changes()}".rstrip() + "\n"
        f"Data           {run.data.name}, {run.data.train_count:,} training images\n"
        f"Training       {run.status} after {counted(run.step, 'step')}, "
        f"{run.epochs:.1f} epochs, {run.train_seconds:.2f} s\n"
        f"Test accuracy  {percent(run.test_accuracy)}{tested}"
    )


def describe_doubts(file: str, page: Transcript) -> str:
    if not page.marks:
        return f"{file}: it is blank."
    doubted = [
        f"the {digit.digit} on line {line + 1} (digit {place})"
        for line, digits in groupby(page.digits, lambda digit: digit.line)
        for place, digit in enumerate(digits, 1)
        if digit.doubt
    ]
    return f"{file}: in doubt about {listed(doubted)}." if doubted else ""


def describe_evaluation(result: Evaluation) -> str:
    wrong = result.count - result.confusion.trace()
    names = [printable(name) for name in result.classes]
    is_small = len(names) <= MOST_IN_MATRIX and max(map(len, names)) <= 6
    rows = _matrix(result, names) if is_small else _list(result, names)
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    table = ["".join(map(str.rjust, row, widths)).rstrip() for row in rows]
    return "\n".join(
        [f"Accuracy {percent(result.accuracy)} on {result.count:,} images ({wrong:,} wrong)\n", *table]
    )


def _matrix(result: Evaluation, names: list[str]) -> list[list[str]]:
    rows = [["read as", *names, "recall"]]
    for name, counts, recall in zip(names, result.confusion, result.recall, strict=True):
        rows.append([f"true {name}", *(str(count or ".") for count in counts), percent(recall, 1)])
    return [*rows, ["precision", *(percent(share, 1) for share in result.precision), ""]]


def _list(result: Evaluation, names: list[str]) -> list[list[str]]:
    rows = [["class", "images", "recall", "precision", "most often misread as"]]
    for label, name in enumerate(names):
        misread = result.confusion[label].copy()
        misread[label] = 0
        commonest = f"{shortened(names[misread.argmax()], 30)} ({misread.max():,})" if misread.any() else ""
        shares = percent(result.recall[label], 1), percent(result.precision[label], 1)
        rows.append([shortened(name, 30), f"{result.confusion[label].sum():,}", *shares, commonest])
    return rows
