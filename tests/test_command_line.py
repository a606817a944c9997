import json
import os
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import digitpad
from digitpad.cli import commands
from digitpad.training.command import train_command
from digitpad.training.training import Training
from tests import scenes


def test_train_then_evaluate_then_export(run, classic):
    status, out, _ = run("train --recipe classic --out model.npz --json")
    result = json.loads(out)
    assert (status, result["test_accuracy"]) == (0, classic.test_accuracy)
    assert result["epochs"] == pytest.approx(5 / 3, abs=1e-3)
    assert result["train_seconds"] > 0

    result = json.loads(run("evaluate --model model.npz --json")[1])
    assert (result["count"], result["accuracy"]) == (10_000, classic.test_accuracy)
    assert np.sum(result["confusion"], axis=1)[:2].tolist() == [980, 1135]
    assert f"Accuracy {classic.test_accuracy:.2%}" in run("evaluate --model model.npz")[1]

    assert run("export --model model.npz --weights w.txt --history h.csv")[0] == 0
    assert np.loadtxt("w.txt").shape == (10, 784)


def test_own_data_is_split_and_seen_images_are_pointed_out(run):
    _, out, messages = run("train --data digits.csv --steps 50 --out model.npz")
    assert "no test part" in messages
    assert "Test accuracy" in out
    _, out, messages = run("evaluate --data digits.csv --model model.npz --json")
    assert json.loads(out)["count"] == 200
    assert f"trained on {digitpad.load('model.npz').data.train_count} of these 200" in messages


def test_the_copied_command_repeats_a_run(run):
    original = digitpad.train(
        "early-stopping", "digits.csv", features="upright", shuffle=True, epochs=3, l2=1 / 3, seed=7
    )
    assert run(train_command(original, "linux").removeprefix("digitpad") + " --out again.npz")[0] == 0
    assert (digitpad.load("again.npz").model.theta == original.model.theta).all()


def test_predict_goes_on_after_a_bad_file(run):
    scenes.as_image(255 * scenes.ink(3)).save("three.png")
    status, out, _ = run("predict ./three.png digits.csv missing.png three.png --json")
    lines = [json.loads(line) for line in out.splitlines()]
    assert status == 1
    assert [line["file"] for line in lines] == ["./three.png", "digits.csv", "missing.png", "three.png"]
    assert (lines[0]["digit"], lines[0]["doubt"], sum(lines[0]["probabilities"])) == (
        3,
        False,
        pytest.approx(1),
    )
    assert [set(line) for line in lines[1:3]] == [{"file", "error"}] * 2
    assert run("predict three.png")[:2] == (0, f"3  {lines[0]['probabilities'][3]:6.1%}  three.png\n")


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("train --learning-rate -1", 2, "learning_rate must be a number from"),
        ("train --recipe magic", 2, "recipe must be one of"),
        ("train --steps 5 --epochs 5", 2, "not in both"),
        ("export", 2, "weights"),
        ("train --data nowhere", 1, "nowhere: "),
        ("train --data '\x1b[2J'", 1, "\\x1b[2J: "),
        ("train --data nowhere --out missing/model.npz", 1, "its folder does not exist"),
        ("train --out .", 1, "it is a folder"),
        ("train --data digits.csv --out ./digits.csv", 1, "it is a dataset, which will not be replaced"),
        ("train --data . --out digits.csv", 1, "it is a dataset"),
        ("export --weights same --history same", 1, "would overwrite"),
        ("evaluate --model digits.csv", 1, "digits.csv: it is not an .npz"),
        ("train --data digits.csv --learning-rate 1e6", 1, "blew up"),
    ],
)
def test_errors(run, line, status, message):
    result = run(line)
    assert result[0] == status
    assert message in result[2]


def test_a_diverged_run_does_not_replace_a_good_model(run):
    run("train --data digits.csv --steps 5 --out model.npz")
    assert "model-diverged-1.npz" in run("train --data digits.csv --learning-rate 1e6 --out model.npz")[2]
    assert digitpad.load("model.npz").step == 5


def test_the_command_line_works_without_qt(run):
    program = "import sys; sys.modules.update(PySide6=None); from digitpad.__main__ import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", program, "train", "--data", "digits.csv"], capture_output=True
    )
    assert (result.returncode, b"Test accuracy" in result.stdout) == (0, True)
    result = subprocess.run([sys.executable, "-c", program], capture_output=True)
    assert (result.returncode, b"install" in result.stderr, b"Traceback" in result.stderr) == (
        1,
        True,
        False,
    )


TRAIN_AND_SAVE = [sys.executable, "-m", "digitpad", "train", "--data=digits.csv", "--out=model.npz"]


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_keeps_what_was_learned(run):
    line = [*TRAIN_AND_SAVE, "--steps=1000000000"]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        next(message for message in process.stderr if message.startswith("Training"))
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    assert digitpad.load("model.npz").status == "stopped"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a device that is always full")
def test_the_model_is_saved_even_if_nothing_can_be_printed(run):
    with Path("/dev/full").open("w") as full:
        line = [*TRAIN_AND_SAVE, "--steps=5"]
        assert subprocess.run(line, stdout=full, stderr=full).returncode == 1
    assert digitpad.load("model.npz").step == 5


def test_running_out_of_memory_is_said_plainly(run, monkeypatch):
    monkeypatch.setattr(Training, "_work", lambda _: np.empty(1 << 60, np.uint8))
    status, _, messages = run("train --data digits.csv")
    assert (status, "not enough memory" in messages) == (1, True)


@pytest.mark.parametrize(
    ("path", "quoted"),
    [
        (r"C:\data\a.csv", r"C:\data\a.csv"),
        (r"C:\R&D\(a).csv", r'"C:\R&D\(a).csv"'),
        (r"C:\$it's", r"'C:\$it''s'"),
    ],
)
def test_the_command_is_quoted_for_windows(classic, path, quoted):
    assert train_command(replace(classic, data=replace(classic.data, path=path)), "win32").endswith(
        f"--data {quoted}"
    )


def test_on_windows_a_files_own_name_is_no_pattern(run, monkeypatch):
    for name in "7[1].png", "71.png":
        Path(name).touch()
    monkeypatch.setattr(commands, "sys", SimpleNamespace(platform="win32"))
    assert commands._expanded(["7[1].png", "*1.png", "none*"]) == ["7[1].png", "71.png", "none*"]
