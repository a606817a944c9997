"""What the commands print: results to standard output, progress and messages to standard error."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from digitpad.basics import DIGITS, counted, percent
from digitpad.learn.evaluation import Evaluation
from digitpad.learn.run import Run

QUIET_SECONDS = 0.3  # a job that is over sooner needs no bar


def show(text: str) -> None:
    print(_printable(text), flush=True)


def show_json(**fields: Any) -> None:
    print(json.dumps(fields), flush=True)


def tell(*messages: str) -> None:
    for message in filter(None, messages):
        print(_printable(message), file=sys.stderr)


def _printable(text: str) -> str:
    """A file's name or cells may hold escape codes, which must not reach the terminal."""
    return "".join(
        letter if letter.isprintable() or letter == "\n" else ascii(letter)[1:-1] for letter in text
    )


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal; in a log, a line now and then."""
    bar: Any = None
    due = time.monotonic() + QUIET_SECONDS

    def advance(share: float) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        due = time.monotonic() + (0.1 if sys.stderr.isatty() else 5)
        if not sys.stderr.isatty():
            tell(f"{title}: {share:.0%}")
            return
        if not bar:
            from rich.console import Console
            from rich.progress import Progress

            bar = Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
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


def describe_evaluation(result: Evaluation) -> str:
    def line(heading: object, cells: Any, end: str = "") -> str:
        return f"{heading!s:>9}" + "".join(f"{cell:>{width}}" for cell in cells) + f"{end:>8}".rstrip()

    width = max(7, len(str(result.confusion.max())) + 1)
    wrong = result.count - result.confusion.trace()
    return "\n".join(
        [
            f"Accuracy {percent(result.accuracy)} on {result.count:,} images ({wrong:,} wrong)\n",
            line("read as", range(DIGITS), "recall"),
            *(
                line(f"true {digit}", [count or "." for count in counts], percent(result.recall[digit], 1))
                for digit, counts in enumerate(result.confusion)
            ),
            line("precision", [percent(share, 1) for share in result.precision]),
        ]
    )
