"""The `digitpad train` command that repeats a run."""

import re
import shlex
import sys

from digitpad.common.errors import InputError
from digitpad.training.run import Summary


def train_command(run: Summary, platform: str = sys.platform) -> str:
    """Quoted for that platform's shell."""
    if not run.data.path and not run.data.is_bundled:
        raise InputError(f"No command repeats this run: it was trained on {run.data.name}, not on a file.")
    words = ["digitpad", "train", "--recipe", run.recipe.name]
    if run.data.path:
        words += ["--data", run.data.path]
    for name, value in run.repeating_recipe.changes().items():
        option = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{option}" if value else f"--no-{option}")
        else:
            words += [f"--{option}", str(value)]
    return " ".join(map(_quoted_for_windows if platform == "win32" else shlex.quote, words))


def _quoted_for_windows(word: str) -> str:
    """Double quotes suit both cmd and PowerShell, unless one of them would expand something inside."""
    if re.fullmatch(r"[\w.:\\/+-]+", word):
        return word
    if re.search(r"[$`]|%.*%", word):
        return "'" + word.replace("'", "''") + "'"  # for PowerShell
    return f'"{word}"'
