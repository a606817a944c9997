"""Model files, exports, lessons, the user's files, and writes that go wrong."""

import csv
import errno
import io
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import digitpad
from digitpad import InputError
from digitpad.storage import files, kept_runs, preferences, taught
from digitpad.storage.lessons import read_lesson
from tests.storage.saving import table, text

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "format-1"


@pytest.fixture
def saved(tmp_path, classic):
    digitpad.save(classic, tmp_path / "model.npz")
    return tmp_path / "model.npz"


def test_a_run_comes_back_whole(tmp_path, small):
    run = digitpad.train("early-stopping", small, epochs=3)
    digitpad.save(run, tmp_path / "no suffix")
    loaded = digitpad.load(tmp_path / "no suffix")
    for name, value in vars(run).items():
        if name == "checkpoints":
            for ours, theirs in zip(value, loaded.checkpoints, strict=True):
                assert ours[:-1] == theirs[:-1]
                assert (ours.model.theta == theirs.model.theta).all()
        elif name == "model":
            assert (value.theta == loaded.model.theta).all()
        else:
            assert np.all(getattr(loaded, name) == value), name


def test_numpy_alone_can_use_a_model_file(saved, classic, mnist):
    with np.load(saved, allow_pickle=False) as model:
        scores = mnist.own_test.images.reshape(-1, 784) / 255 @ model["weights"].T + model["bias"]
        assert all(model[name].dtype != object for name in model)
    assert np.mean(scores.argmax(axis=1) == mnist.own_test.labels) == pytest.approx(
        classic.test_accuracy, abs=2e-4
    )


@pytest.mark.parametrize("features", ["pixels", "upright", "directions", "pairs"])
def test_models_of_format_1_still_give_the_same_answers(mnist, features):
    run = digitpad.load(VERSION_1 / f"{features}.npz")
    expected = json.loads((VERSION_1 / "scores.json").read_text())[features]
    assert run.model.scores(mnist.own_test.images[:3]) == pytest.approx(np.array(expected), abs=0.02)
    assert (run.recipe.features, run.step, len(run.checkpoints), run.title) == (features, 1, 2, "One step")


def test_the_users_files_of_format_1_still_open(mnist):
    shutil.copytree(VERSION_1 / "taught", taught.folder(), copy_function=shutil.copy)
    [example] = map(taught.read, taught.names())
    assert (example.image == mnist.digits.images[0]).all()
    assert example.digit == 5
    preferences.path().parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(VERSION_1 / "settings.json", preferences.path())
    assert preferences.read() == preferences.Preferences("dark", train_at_launch=False, runs_open=True)
    [page] = read_lesson(VERSION_1 / "lesson.toml").pages
    assert (page.axis, page.run[0].recipe.learning_rate, page.drawing.count("|")) == ("log seconds", 0.1, 1)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format_version": 3}, "version 3, from a newer digitpad"),
        ({"weights": np.zeros((10, 5))}, "shape"),
        ({"bias": np.full(10, np.nan)}, "not finite"),
        ({"run": "{"}, "damaged"),
        ({"curve": np.zeros(3)}, "curve must be"),
        ({"weights": np.array([{}])}, "pickle"),
    ],
)
def test_a_bad_model_file_is_refused(saved, changes, cause):
    with np.load(saved) as model:
        arrays = dict(model) | changes
    np.savez(saved, **arrays)
    with pytest.raises(InputError, match=rf"model\.npz: .*{cause}"):
        digitpad.load(saved)


@given(st.floats(0, 1), st.binary(min_size=1, max_size=4))
def test_damage_never_changes_a_model_unnoticed(tmp_path, place, damage):
    content = io.BytesIO((VERSION_1 / "directions.npz").read_bytes())
    content.seek(int((1 - place**6) * len(content.getvalue())))
    content.write(damage)
    (tmp_path / "model.npz").write_bytes(content.getvalue())
    try:
        theta = digitpad.load(tmp_path / "model.npz").model.theta
    except InputError as error:
        assert "model.npz: " in str(error)
    else:
        assert (theta == digitpad.load(VERSION_1 / "directions.npz").model.theta).all()


def test_exported_weights_with_their_header_score_as_the_model_does(tmp_path, classic, mnist):
    digitpad.export_weights(classic, tmp_path / "weights.txt")
    _, classes, biases = (
        line.split(": ")[-1] for line in (tmp_path / "weights.txt").read_text().splitlines()[:3]
    )
    scores = mnist.test.images.reshape(-1, 784) / 255 @ np.loadtxt(tmp_path / "weights.txt").T + np.float64(
        biases.split()
    )
    assert json.loads(classes) == list("0123456789")
    assert np.mean(scores.argmax(axis=1) == mnist.test.labels) == pytest.approx(
        classic.test_accuracy, abs=2e-4
    )


@pytest.mark.parametrize("write", [digitpad.save, digitpad.export_weights, digitpad.export_history])
def test_a_model_dataset_or_picture_is_not_replaced_with_another_kind(saved, classic, mnist, write):
    np.savez(dataset := saved.with_name("data.npz"), x=mnist.test.images[:3], y=mnist.test.labels[:3])
    (rows := saved.with_name("data.csv")).write_text(text(table(mnist.test[:3])))
    Image.fromarray(mnist.test.images[0]).save(picture := saved.with_name("seven.png"))
    (damaged := saved.with_name("damaged.npz")).write_bytes(dataset.read_bytes()[:-30])
    (wide := saved.with_name("wide.csv")).write_text("1" + ",255" * 256 * 256)
    (hdf5 := saved.with_name("data.h5")).write_bytes(b"\x89HDF\r\n\x1a\n\0\0\0\x08")
    for path in dataset, rows, picture, damaged, wide, hdf5, *[saved] * (write is not digitpad.save):
        before = path.read_bytes()
        with pytest.raises(InputError, match="will not be replaced"):
            write(classic, path)
        assert path.read_bytes() == before
    for _ in range(2):
        write(classic, saved.with_name("its own"))


def test_exports(tmp_path, classic):
    digitpad.export_weights(classic, tmp_path / "weights.txt")
    assert np.loadtxt(tmp_path / "weights.txt") == pytest.approx(classic.model.weights, abs=6e-7)
    digitpad.export_history(classic, tmp_path / "history.csv")
    rows = list(csv.DictReader((tmp_path / "history.csv").read_text().splitlines()))
    assert [int(row["step"]) for row in rows] == list(range(1001))
    assert float(rows[0]["train_loss"]) == pytest.approx(np.log(10), abs=1e-4)
    assert float(rows[-1]["test_accuracy"]) == classic.test_accuracy


@pytest.mark.parametrize("accident", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_whole(saved, monkeypatch, accident):
    def fail(_):
        raise accident

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((InputError, KeyboardInterrupt)) as caught:
        files.write_atomically(saved, b"new")
    assert caught.type is KeyboardInterrupt or "model.npz: cannot be written: No space" in str(caught.value)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.skipif(os.name != "posix", reason="needs links and permissions")
def test_a_write_keeps_links_and_permissions(saved):
    saved.chmod(0o640)
    (link := saved.with_name("link")).symlink_to(saved)
    files.write_atomically(link, b"new")
    assert (link.is_symlink(), saved.read_bytes(), saved.stat().st_mode & 0o777) == (True, b"new", 0o640)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("title = ", "not TOML"),
        ('title = "No runs"', "from 1 to 20"),
        ("colour = 1\n[[run]]", "no key 'colour'"),
        ("compare = 1\n[[run]]", "compare must be true or false"),
        ('axis = "up"\n[[run]]', "axis must be one of"),
        ('drawing = "1 2"\n[[run]]', "a drawing is"),
        ("[[run]]\n[[run]]\nl2 = -1", "run 2: l2 must be"),
        ("format_version = 9", "newer digitpad"),
    ],
)
def test_a_bad_lesson_is_refused(tmp_path, content, cause):
    (tmp_path / "mine.toml").write_text(content)
    with pytest.raises(InputError, match=rf"mine\.toml: .*{cause}"):
        read_lesson(tmp_path / "mine.toml")


@given(st.floats(0, 1), st.text('[]"=,|.- \n019aenx', max_size=5))
def test_any_slip_in_a_lesson_gives_a_lesson_or_a_refusal(tmp_path, place, slip):
    content = (VERSION_1 / "lesson.toml").read_text()
    at = int(place * len(content))
    (tmp_path / "mine.toml").write_text(content[:at] + slip + content[at + 1 :])
    try:
        assert read_lesson(tmp_path / "mine.toml").pages[0].run
    except InputError as error:
        assert "mine.toml: " in str(error)


def test_the_files_of_format_2_still_open():
    folder = VERSION_1.with_name("format-2")
    shutil.copytree(folder / "runs", kept_runs.folder(), copy_function=shutil.copy)
    [(path, summary)] = kept_runs.summaries(lambda _: None)[0].items()
    lesson, model = read_lesson(folder / "lesson.toml"), digitpad.load(path).model
    assert (summary.title, model.classes, model.reads_digits) == ("Shapes", ("a/b", "circle", "三角"), False)
    assert digitpad.evaluate(path, lesson.dataset).accuracy == 1
    first, second = lesson.pages
    assert (first.text, first.tab, first.pause_at, second.run) == ("A line.\nAnother.", "step", 3, ())
