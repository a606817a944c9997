"""Named classes, in every format that can hold them."""

import gzip
import io
import json
import struct
from pathlib import Path

import numpy as np
import pytest
from arro3.core import Array, DataType, Field, Table, struct_array
from arro3.io import write_parquet
from PIL import Image
from sklearn.datasets import load_digits

import digitpad
from digitpad import InputError, open_dataset
from digitpad.ink.styles import Skeleton, parse_curves
from digitpad.model.classes import in_order
from digitpad.model.examples import Examples
from digitpad.storage import example_folder
from tests.storage.saving import names, same, save_idx, save_pictures

FASHION = Path("/usr/share/datasets/fashion-mnist")
needs_fashion = pytest.mark.skipif(not FASHION.exists(), reason="needs Debian's dataset-fashion-mnist")
SHAPES = {
    "circle": "50,5 15,30 15,70 50,95 85,70 85,30 50,5",
    "equals": "10,30 90,30 | 10,70 90,70",
    "三角": "50,5 5,90 | 5,90 95,90 | 95,90 50,5",
}


def shapes(count, seed=0):
    rng = np.random.default_rng(seed)
    images = [Skeleton(0, name, parse_curves(curves)).write(count, rng) for name, curves in SHAPES.items()]
    return Examples(np.concatenate(images), np.arange(3, dtype=np.uint8).repeat(count), tuple(SHAPES))


@pytest.fixture(scope="module")
def fashion():
    return open_dataset(FASHION)


def test_numbers_sort_as_numbers():
    assert in_order(["10", "b", "2", "-1", "A", "room 10", "room 9"]) == (
        "-1",
        "2",
        "10",
        "A",
        "b",
        "room 9",
        "room 10",
    )


def test_one_picture_a_class_makes_a_model_that_carries_its_names_and_doubt(tmp_path, mnist):
    save_pictures(tmp_path / "shapes", shapes(1), side=140)
    digitpad.save(run := digitpad.train("reader", tmp_path / "shapes"), tmp_path / "model.npz")
    assert (run.model.classes, run.data.train_count, run.test_accuracy) == (tuple(SHAPES), 3, None)
    new = shapes(10, seed=1)
    answers = [digitpad.predict(~image, tmp_path / "model.npz") for image in new.images]
    assert np.mean([answer.label for answer in answers] == names(new)) >= 0.9
    assert np.mean([answer.doubt for answer in answers]) < 0.5
    zigzag = Skeleton(0, "", parse_curves("5,5 25,95 | 25,95 50,5 | 50,5 75,95 | 75,95 95,5"))
    assert digitpad.predict(zigzag.write(1, np.random.default_rng(0))[0], tmp_path / "model.npz").doubt
    with pytest.raises(InputError, match=r"classes that the model does not: 0, 1, 2.*circle"):
        digitpad.evaluate(run, mnist)


def test_invented_digits_join_only_data_of_digits(mnist):
    threes_and_eights = mnist.digits[np.flatnonzero(np.isin(mnist.digits.labels[:1000], [3, 8]))]
    images, labels = threes_and_eights.images, threes_and_eights.labels
    for given, invented in (labels, True), (labels // 8, False):
        training = digitpad.train_steps("reader", (images, given), steps=1)
        run = training.finish()
        assert (len(training.examples.made_up) > 0, run.model.weights.shape[0]) == (invented, 2)
        assert np.array_equal(training.dataset.digits.images, images)  # and they are not "turned upright"
    assert digitpad.predict(images[labels == 8][0], digitpad.train("exact", (images, labels))).digit == 8


@needs_fashion
def test_a_model_of_photographs_reads_pictures_of_them(fashion, tmp_path):
    run, test = digitpad.train("classic", fashion), fashion.test[:300]
    assert (fashion.classes[7], fashion.framing.whole) == ("Sneaker", True)
    pictures = [Image.fromarray(image).resize((112, 112), Image.Resampling.NEAREST) for image in test.images]
    answers = [digitpad.predict(picture, run) for picture in pictures]
    assert np.mean([answer.index for answer in answers] == run.model.classify(test.images)) > 0.99
    assert np.mean([answer.novel for answer in answers]) < 0.05

    save_pictures(tmp_path, test)
    assert sorted(open_dataset(tmp_path).digits.fingerprints()) == sorted(test.fingerprints())
    assert (
        digitpad.train("classic", (fashion.test.images, fashion.test.labels), steps=1).model.classes[9]
        == "Ankle boot"
    )


@needs_fashion
def test_photographs_on_a_light_background_come_through_unchanged(fashion, tmp_path):
    np.savez(
        tmp_path / "light.npz",
        x=(light := 200 - fashion.test.images[20:220] // 2),
        y=fashion.test.labels[20:220],
    )
    assert np.array_equal(open_dataset(tmp_path / "light.npz").digits.images, light)


def test_a_model_of_pixels_reads_pictures_of_its_test_images_as_it_scores_them(classic, mnist):
    images = mnist.test.images[:200]
    answers = [digitpad.predict(Image.fromarray(~image), classic).digit for image in images]
    assert np.mean(answers == classic.model.classify(images)) >= 0.99


def test_emnist_letters_are_named_and_turned(tmp_path):
    stored = Examples(shapes(4).images.mT, np.uint8([1, 2, 26]).repeat(4))
    save_idx(tmp_path, stored, "emnist-letters-train-{kind}-idx{dims}-ubyte")
    dataset = open_dataset(tmp_path)
    assert (dataset.classes, np.array_equal(dataset.digits.images, shapes(4).images)) == (
        ("A", "B", "Z"),
        True,
    )


def test_qmnist_keeps_its_class_in_the_first_column(tmp_path, mnist):
    digits = mnist.digits[:30]
    save_idx(tmp_path, digits, "qmnist-train-{kind}-idx{dims}-ubyte")[1].unlink()
    table = np.column_stack([digits.labels, np.full((30, 7), 4000)]).astype(">i4")
    content = struct.pack(">HBBII", 0, 0x0C, 2, 30, 8) + table.tobytes()
    (tmp_path / "qmnist-train-labels-idx2-int.gz").write_bytes(gzip.compress(content))
    assert same(open_dataset(tmp_path).digits, digits)


def test_kmnist_comes_as_pairs_of_npz_files(tmp_path):
    for part, examples in ("train", shapes(4)), ("test", shapes(2)):
        np.savez(tmp_path / f"kmnist-{part}-imgs.npz", examples.images)
        np.savez(tmp_path / f"kmnist-{part}-labels.npz", examples.labels)
    for path in tmp_path, tmp_path / "kmnist-test-labels.npz":
        dataset = open_dataset(path)
        assert (dataset.classes, len(dataset.digits), len(dataset.own_test)) == (("お", "き", "す"), 12, 6)


def test_quick_draw_has_a_file_for_each_class(tmp_path):
    examples = shapes(5)
    for label, name in enumerate(examples.classes):
        np.save(
            tmp_path / f"full_numpy_bitmap_{name}.npy",
            examples.images[examples.labels == label].reshape(-1, 784),
        )
    assert same(open_dataset(tmp_path).digits, examples)


def test_hugging_faces_parquet_in_shards(tmp_path):
    def save(name, examples):
        files = [io.BytesIO() for _ in examples.images]
        for image, file in zip(examples.images, files, strict=True):
            Image.fromarray(image).save(file, "PNG")
        encoded = Array([file.getvalue() for file in files], DataType.binary())
        image = struct_array([encoded], fields=[Field("bytes", DataType.binary())])
        table = Table.from_pydict(
            {"image": image, "label": Array.from_numpy(2 - examples.labels.astype(np.int64))}
        )
        about = {"info": {"features": {"label": {"names": list(SHAPES)[::-1], "_type": "ClassLabel"}}}}
        write_parquet(
            table.with_schema(table.schema.with_metadata({"huggingface": json.dumps(about)})), tmp_path / name
        )

    train = shapes(4)
    save("train-00000-of-00002.parquet", train[:5])
    save("train-00001-of-00002.parquet", train[5:])
    save("test-00000-of-00001.parquet", shapes(1))
    dataset = open_dataset(tmp_path)
    assert (dataset.classes, same(dataset.digits, train), len(dataset.test)) == (tuple(SHAPES)[::-1], True, 3)
    (tmp_path / "cut.parquet").write_bytes((tmp_path / "test-00000-of-00001.parquet").read_bytes()[:-20])
    with pytest.raises(InputError, match=r"cut\.parquet: .*damaged"):
        open_dataset(tmp_path / "cut.parquet")


def test_a_parquet_table_of_pixels(tmp_path):
    examples = shapes(3)
    columns = {
        f"pixel{i}": Array.from_numpy(values / 255)
        for i, values in enumerate(examples.images.reshape(-1, 784).T)
    }
    write_parquet(
        Table.from_pydict(columns | {"class": Array(names(examples).tolist(), DataType.string())}),
        tmp_path / "t",
    )
    assert same(open_dataset(tmp_path / "t").digits, examples)


def test_scikit_learns_digits_are_resized_and_train():
    training = digitpad.train_steps("exact", load_digits(return_X_y=True))
    assert "8×8" in " ".join(training.dataset.notes)
    assert training.finish().test_accuracy > 0.94


@pytest.mark.parametrize("name", ["a/b", "CON", ".", "100%", "%41", "Thumbs.db", "é:*"])
def test_any_name_can_be_a_classs_folder(tmp_path, name):
    example_folder.write(example_folder.new_path(tmp_path, name), shapes(1).images[0])
    assert open_dataset(tmp_path).classes == (name,)


def test_too_many_classes_and_a_single_class_are_refused(mnist):
    with pytest.raises(InputError, match="300 classes, past the limit of 256"):
        digitpad.train(data=(mnist.digits.images[:300], np.arange(300)))
    with pytest.raises(InputError, match="only the class 'a'"):
        digitpad.train(data=(mnist.digits.images[:3], ["a"] * 3))


def test_the_python_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8").split("```python")[1:]
    scope = {}
    for block in blocks:
        exec(block.split("```")[0], scope)
    assert np.mean(scope["answers"] == scope["run"].model.classify(scope["images"])) > 0.999
