import gzip
import hashlib
import io
import pickle
import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import digitpad
from digitpad import InputError, open_dataset
from digitpad.common.progress import Cancelled
from digitpad.model.examples import Examples
from tests.storage.saving import KAGGLE, idx_bytes, same, save_idx, table, text

FASHION = Path("/usr/share/datasets/fashion-mnist")


@pytest.fixture
def train(mnist):
    return mnist.digits[:40]


@pytest.fixture
def test(mnist):
    return mnist.own_test[:10]


def test_the_bundled_mnist_is_the_canonical_one(mnist):
    arrays = mnist.digits.images, mnist.digits.labels, mnist.own_test.images, mnist.own_test.labels
    sums = [hashlib.md5(idx_bytes(array)).hexdigest()[:8] for array in arrays]
    assert sums == ["6bbc9ace", "a25bea73", "2646ac64", "27ae3e4e"]


@pytest.mark.parametrize(
    ("name", "zipped"),
    [
        ("{part}-{{kind}}-idx{{dims}}-ubyte", False),
        ("{part}-{{kind}}-idx{{dims}}-ubyte", True),
        ("{part}-{{kind}}-idx{{dims}}-ubyte.gz", False),
        ("{part}-{{kind}}.idx{{dims}}-ubyte", False),
        ("{part}-{{kind}}-IDX{{dims}}-UBYTE.GZ", True),
        ("MNIST/raw/{part}-{{kind}}-idx{{dims}}-ubyte.gz", True),
        ("{part}-{{kind}}-idx{{dims}}-ubyte/{part}-{{kind}}.idx{{dims}}-ubyte", False),
    ],
)
def test_idx_opens_by_folder_or_by_any_file(tmp_path, train, test, name, zipped):
    files = save_idx(tmp_path, train, name.format(part="train"), zipped)
    files += save_idx(tmp_path, test, name.format(part="t10k"), zipped)
    for path in tmp_path, *files:
        dataset = open_dataset(path)
        assert same(dataset.digits, train)
        assert same(dataset.own_test, test)


def test_emnist_digits_are_chosen_and_turned_upright(tmp_path, train):
    stored = Examples(train.images.mT, train.labels)
    save_idx(tmp_path, stored, "emnist-digits-train-{kind}-idx{dims}-ubyte.gz", zipped=True)
    save_idx(tmp_path, stored[:5], "emnist-balanced-train-{kind}-idx{dims}-ubyte.gz", zipped=True)
    assert same(open_dataset(tmp_path).digits, train)
    left_out, turned = open_dataset(tmp_path).notes
    assert ("emnist-balanced" in left_out, "transposed" in turned) == (True, True)


def test_two_sets_in_a_folder_are_not_guessed_between(tmp_path, train):
    save_idx(tmp_path / "MNIST" / "raw", train)
    save_idx(tmp_path / "FashionMNIST" / "raw", train)
    with pytest.raises(InputError, match="several datasets"):
        open_dataset(tmp_path)


@pytest.mark.skipif(not FASHION.exists(), reason="needs Debian's dataset-fashion-mnist")
def test_fashion_mnist():
    dataset = open_dataset(FASHION)
    assert dataset.notes == ()
    assert digitpad.train("exact", dataset).test_accuracy >= 0.84


@pytest.mark.parametrize(
    "change",
    [
        lambda x, y: (x, y),
        lambda x, y: (x.reshape(-1, 784) / 255, y.astype(str)),
        lambda x, y: (x[..., None].astype(np.float32), np.eye(10)[y]),
        lambda x, y: (np.asfortranarray(x.astype(">i4")), y[:, None]),
    ],
)
def test_npz(tmp_path, train, test, change):
    arrays = [*change(train.images, train.labels), *change(test.images, test.labels)]
    np.savez_compressed(
        tmp_path / "mnist.npz", **dict(zip(["x_train", "y_train", "x_test", "y_test"], arrays, strict=True))
    )
    dataset = open_dataset(tmp_path / "mnist.npz")
    assert same(dataset.digits, train)
    assert same(dataset.own_test, test)


def test_the_same_digits_train_the_same_model_in_any_format(tmp_path, train):
    np.savez(tmp_path / "digits.npz", x_train=train.images, y_train=train.labels)
    (tmp_path / "digits.csv").write_text(text([KAGGLE, *table(train)]))
    sources = (
        save_idx(tmp_path, train)[0],
        tmp_path / "digits.npz",
        tmp_path / "digits.csv",
        (train.images, train.labels),
    )
    first, *others = (digitpad.train("classic", data, steps=20) for data in sources)
    assert all((run.model.theta == first.model.theta).all() for run in others)
    assert first.data.path == str(sources[0])


def test_a_folder_of_two_tables_has_two_parts(tmp_path, train, test):
    for name, digits in ("mnist_train.csv", train), ("mnist_test.csv", test):
        (tmp_path / name).write_text(text(table(digits)))
    assert same(open_dataset(tmp_path).own_test, test)


def test_each_part_is_turned_by_itself(tmp_path, train, test):
    np.savez(tmp_path / "d.npz", x=train.images, y=train.labels, x_test=~test.images.mT, y_test=test.labels)
    dataset = open_dataset(tmp_path / "d.npz")
    assert same(dataset.digits, train)
    assert same(dataset.own_test, test)


def test_zeros_and_ones_are_black_and_white_in_any_format(tmp_path, train):
    inked = train.images > 127
    np.savez(tmp_path / "d.npz", x=inked * 1.0000001, y=train.labels)
    for path in tmp_path / "d.npz", save_idx(tmp_path, Examples(inked.astype(np.uint8), train.labels))[0]:
        assert (open_dataset(path).digits.images == 255 * inked).all()


def test_kaggles_folder_opens_even_with_a_model_saved_in_it(tmp_path, train, classic):
    (tmp_path / "train.csv").write_text(text([KAGGLE, *table(train)]))
    (tmp_path / "test.csv").write_text(text(row[1:] for row in [KAGGLE, *table(train)]))
    digitpad.save(classic, tmp_path / "trained.npz")
    dataset = open_dataset(tmp_path)
    assert same(dataset.digits, train)
    assert "test.csv: it has no labels" in dataset.notes[0]


def test_a_validation_folder_is_the_test_part_if_there_is_no_other(tmp_path, train):
    for part, index in ("train", 0), ("val", 1):
        (folder := tmp_path / part / str(train.labels[index])).mkdir(parents=True)
        Image.fromarray(train.images[index]).save(folder / "digit.png")
    assert open_dataset(tmp_path).own_test.present == (str(train.labels[1]),)


def test_a_folder_of_pictures(tmp_path, train):
    for index, (image, label) in enumerate(zip(train.images, train.labels, strict=True)):
        (tmp_path / str(label)).mkdir(exist_ok=True)
        Image.fromarray(~image).resize((90, 90)).save(tmp_path / str(label) / f"images{index}.PNG")
    for litter in ".DS_Store", "3/.DS_Store", "3/Thumbs.db", "3/._1.png", "3/broken.png":
        (tmp_path / litter).write_text("not a picture")
    dataset = open_dataset(tmp_path)
    assert (dataset.digits.counts == train.counts).all()
    assert digitpad.evaluate(data=dataset).accuracy == 1
    [note] = (note for note in dataset.notes if note.startswith("Left out"))
    assert "broken.png" in note


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda good: good[:5000], "truncated: it ends after 6 of its 40"),
        (lambda good: good[:9], "truncated"),
        (lambda good: gzip.compress(good)[:-200], "truncated"),
        (lambda good: gzip.compress(good)[:-8] + bytes(8), "damaged"),
        (lambda good: b"", "empty"),
        (lambda good: b"\n<!DOCTYPE html><title>404</title>", "HTML page"),
        (lambda good: good[:4] + struct.pack(">I", 39) + good[8:], "39 images, but .* has 40 labels"),
        (lambda good: good[:4] + struct.pack(">I", 4 * 10**9) + good[8:], "claims 4,000,000,000 images"),
        (lambda good: good[:8] + struct.pack(">II", 32, 20) + good[16:], "32×20, not grey squares"),
        (lambda good: gzip.compress(good + bytes(10**7), 1), "goes on after the 40"),
    ],
)
def test_a_bad_idx_file_is_refused(tmp_path, train, spoil, cause):
    images, labels = save_idx(tmp_path, train, "train-{kind}-idx{dims}-ubyte.gz")
    images.write_bytes(spoil(images.read_bytes()))
    for path in tmp_path, images, labels:
        with pytest.raises(InputError, match=f"{images.name}: .*{cause}"):
            open_dataset(path)


def test_bad_or_missing_labels_are_refused(tmp_path, train):
    images, labels = save_idx(tmp_path, train)
    labels.write_bytes(labels.read_bytes()[:-1])
    with pytest.raises(InputError, match=f"{labels.name}: the file is truncated"):
        open_dataset(images)
    labels.unlink()
    with pytest.raises(InputError, match="labels file is missing"):
        open_dataset(images)


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("protocol", range(6))
def test_a_pickle_is_never_loaded(tmp_path, protocol):
    (tmp_path / "mnist.pkl.gz").write_bytes(gzip.compress(pickle.dumps(Trap(tmp_path / "sprung"), protocol)))
    np.savez(tmp_path / "objects.npz", x_train=np.array([Trap(tmp_path / "sprung")]), y_train=[1])
    with pytest.raises(InputError, match=r"pickle.*bundled"):
        open_dataset(tmp_path / "mnist.pkl.gz")
    with pytest.raises(InputError, match="pickle"):
        open_dataset(tmp_path / "objects.npz")
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize(("count", "cause"), [(3 * 10**9, "past the limit"), (2 * 10**6, "truncated")])
def test_an_npz_header_is_checked_before_memory_is_taken(tmp_path, count, cause):
    with zipfile.ZipFile(tmp_path / "big.npz", "w") as archive:
        for name, shape in ("x_train", (count, 28, 28)), ("y_train", (count,)):
            with archive.open(f"{name}.npy", "w") as member:
                np.lib.format.write_array_header_1_0(
                    member, {"descr": "|u1", "fortran_order": False, "shape": shape}
                )
    with pytest.raises(InputError, match=rf"big\.npz: .*{cause}"):
        open_dataset(tmp_path / "big.npz")


@given(st.sampled_from(["images", "labels", "npz"]), st.floats(0, 1), st.binary(max_size=4), st.booleans())
def test_any_damage_gives_digits_or_a_refusal(tmp_path_factory, train, kind, place, damage, cut):
    folder = tmp_path_factory.mktemp("damaged")
    files = dict(
        zip(["images", "labels"], save_idx(folder, train[:2]), strict=True), npz=folder / "digits.npz"
    )
    np.savez_compressed(files["npz"], x_train=train.images[:2], y_train=train.labels[:2])
    content = io.BytesIO(files[kind].read_bytes())
    content.seek(int(place**3 * len(content.getvalue())))
    content.write(damage)
    files[kind].write_bytes(content.getvalue()[: content.tell() if cut else None])
    try:
        assert len(open_dataset(files[kind]).digits) == 2
    except InputError as error:
        assert str(folder) in str(error)


def test_reading_reports_progress_and_can_be_cancelled():
    shares = []

    def progress(share):
        shares.append(share)
        if share > 0.25:
            raise Cancelled

    with pytest.raises(Cancelled):
        open_dataset(progress=progress)
    assert len(set(shares)) > 10
