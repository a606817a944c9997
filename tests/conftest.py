import os
import shlex
import sys

import hypothesis
import pytest

import digitpad
from digitpad.cli import commands
from digitpad.training.data import Dataset
from tests.storage.saving import table, text

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if sys.platform == "win32":  # there, Qt finds no fonts offscreen unless it is told where they are
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))

hypothesis.settings.register_profile(
    "digitpad",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("digitpad")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test may touch the files of whoever runs it."""
    folder = tmp_path_factory.mktemp("home")
    for kind in "data", "config":
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(folder / kind))
        monkeypatch.setattr(
            f"platformdirs.user_{kind}_path", lambda name, kind=kind, **_: folder / kind / name
        )
    return folder


@pytest.fixture(scope="session")
def mnist():
    return digitpad.open_dataset()


@pytest.fixture(scope="session")
def small(mnist):
    return Dataset("MNIST", mnist.digits[:2000], mnist.own_test[:500])


@pytest.fixture(scope="session")
def classic(mnist):
    return digitpad.train("classic", mnist)


@pytest.fixture
def run(capsys, monkeypatch, tmp_path, mnist):
    """Run a command in a folder that holds digits.csv, and return its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "digits.csv").write_text(text(table(mnist.digits[:200])))

    def run(line):
        monkeypatch.setattr(sys, "argv", ["digitpad", *shlex.split(line)])
        with pytest.raises(SystemExit) as finish:
            commands.main()
        return finish.value.code, *capsys.readouterr()

    return run
