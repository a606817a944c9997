"""Data that could be misread without a word."""

import tracemalloc

import cv2
import numpy as np
import pytest
from scipy.io import savemat

import digitpad
from digitpad import InputError, open_dataset
from digitpad.ink.framing import Framing
from digitpad.storage.datasets.open import dataset_of
from digitpad.training.data import Dataset
from tests.storage.saving import same, save_idx, save_pictures

NOISE = np.random.default_rng(0).normal(0, 3, (200, 28, 28))
PAPERS = {
    "grey": lambda ink: 160 - 100 * ink,
    "dim": lambda ink: 120 - 100 * ink,
    "chalk": lambda ink: 140 + 115 * ink,
    "faint on black": lambda ink: 70 * ink,
    "grainy and shaded": lambda ink: np.linspace(150, 210, 28) - 110 * ink + NOISE,
    "a different one each": lambda ink: np.where(
        np.arange(200)[:, None, None] % 2, 200 - 150 * ink, 40 + 150 * ink
    ),
}
RANGES = {
    "an overshoot": lambda x: np.where(x == x.max(), 1.01, x / 255),
    "standardised": lambda x: (x / 255 - 0.1307) / 0.3081,
    "-1 to 1": lambda x: x / 127.5 - 1,
    "-0.5 to 0.5": lambda x: x / 255 - 0.5,
    "16 bits": lambda x: x.astype(np.uint16) * 257,
    "signed bytes": lambda x: (x.astype(int) - 128).astype(np.int8),
}


@pytest.fixture
def digits(mnist):
    return mnist.test[:200]


@pytest.mark.parametrize("paper", PAPERS)
def test_digits_on_any_paper_score_as_they_do_on_black(digits, classic, paper):
    images = PAPERS[paper](digits.images / 255).astype(np.uint8)
    before = images.copy()
    for model in None, classic:
        expected = digitpad.evaluate(model, (digits.images, digits.labels)).accuracy
        assert digitpad.evaluate(model, (images, digits.labels)).accuracy == pytest.approx(
            expected, abs=0.016
        )
    assert np.array_equal(images, before)


@pytest.mark.parametrize("name", RANGES)
def test_any_range_of_pixels_gives_the_same_images(digits, name):
    scaled = RANGES[name](digits.images)
    assert same(digitpad.train_steps(data=(scaled, digits.labels)).dataset.digits, digits)
    assert [digitpad.predict(image).digit for image in scaled[:5]] == list(digits.labels[:5])


def test_bytes_of_0_and_1_have_ink(digits):
    assert digitpad.predict((digits.images[0] > 127).astype(np.uint8)).digit == digits.labels[0]


@pytest.mark.parametrize(
    ("train", "test"),
    [
        ("train_set", "test"),
        ("Training", "testSet"),
        ("archive/data/train", "archive/data/val"),
        ("trainingSet/trainingSet", "test/test"),
    ],
)
def test_parts_are_found_under_any_usual_name_and_inside_wrappers(tmp_path, digits, train, test):
    save_pictures(tmp_path / train, digits[:30])
    save_pictures(tmp_path / test, digits[30:50])
    (tmp_path / "__MACOSX" / "0").mkdir(parents=True)
    dataset = open_dataset(tmp_path)
    assert (len(dataset.digits), len(dataset.own_test), len(dataset.classes)) == (
        30,
        20,
        len(digits[:50].present),
    )


def test_whatever_is_left_out_is_said(tmp_path, digits):
    for part in "train", "test", "val":
        save_pictures(tmp_path / "folder" / part, digits[:20])
    (tmp_path / "folder" / "train" / "empty").mkdir()
    notes = " ".join(open_dataset(tmp_path / "folder").notes)
    assert ("val: only one" in notes, "empty: it holds no pictures" in notes) == (True, True)

    arrays = {"images": digits.images, "labels": digits.labels, "writers": digits.labels}
    np.savez(tmp_path / "d.npz", **arrays, test_images=digits.images[:9], test_labels=digits.labels[:9])
    dataset = open_dataset(tmp_path / "d.npz")
    assert (len(dataset.own_test), "writers" in dataset.notes[0]) == (9, True)


def test_a_class_may_be_named_train(tmp_path, digits):
    save_pictures(
        tmp_path, digitpad.train_steps(data=(digits.images[:4], ["bus", "train"] * 2)).dataset.digits
    )
    assert open_dataset(tmp_path).classes == ("bus", "train")


def test_linked_folders_are_followed_once(tmp_path, digits):
    save_pictures(tmp_path / "data", digits[:20])
    save_pictures(tmp_path / "elsewhere", digits[20:40])
    try:
        (tmp_path / "data" / "7" / "more").symlink_to(tmp_path / "elsewhere" / "7", target_is_directory=True)
        (tmp_path / "data" / "7" / "loop").symlink_to(tmp_path / "data" / "7", target_is_directory=True)
    except OSError:
        pytest.skip("this user may not make links")
    if not (tmp_path / "data" / "7" / "more").is_symlink():
        pytest.skip("this system makes no links")
    assert len(open_dataset(tmp_path / "data").digits) == 20 + digits[20:40].counts[7]


def test_matlab_and_arff_files_are_named_with_a_way_to_convert_them(tmp_path, digits):
    savemat(tmp_path / "course.mat", {"X": digits.images})
    (tmp_path / "mnist.arff").write_text("% MNIST\n%\n\n@RELATION mnist\n@ATTRIBUTE pixel1 real\n")
    for name, words in ("course.mat", "MATLAB.*loadmat"), ("mnist.arff", "ARFF.*CSV"):
        with pytest.raises(InputError, match=words):
            open_dataset(tmp_path / name)


def test_splitting_a_dataset_does_not_copy_its_training_images(mnist):
    tracemalloc.start()
    digitpad.train("classic", Dataset("own", mnist.digits), steps=10)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 0.6 * mnist.digits.images.nbytes


def test_bold_digits_on_paper_are_cleaned_too(digits):
    bold = np.array([cv2.dilate(image, np.ones((3, 3), np.uint8)) for image in digits.images])
    assert digitpad.evaluate(data=(200 - bold // 2, digits.labels)).accuracy > 0.95


@pytest.mark.parametrize("train", ["data", "."])
def test_a_lone_test_folder_is_never_the_training_part(tmp_path, digits, train):
    save_pictures(tmp_path / train, digits[:60])
    save_pictures(tmp_path / "test", digits[60:80])
    dataset = open_dataset(tmp_path)
    assert (len(dataset.digits), len(dataset.own_test)) == (60, 20)


def test_two_writers_folders_are_not_taken_for_classes(tmp_path, digits):
    for writer in "first", "second":
        save_pictures(tmp_path / writer, digits[:40])
    with pytest.raises(InputError, match="several datasets"):
        open_dataset(tmp_path)


def test_data_that_is_centred_pixel_by_pixel_is_refused(digits):
    with pytest.raises(InputError, match="own mean has been taken"):
        digitpad.train(data=(digits.images - digits.images.mean(axis=0), digits.labels))


def test_a_model_with_renamed_classes_is_scored_on_its_file(digits):
    dataset = Dataset("own", digits)
    run = digitpad.train("reader", dataset.renamed(tuple("jihgfedcba")))
    assert digitpad.evaluate(run, dataset).accuracy > 0.9


def test_a_model_of_digits_in_another_framing_reads_its_own_images(mnist):
    images = np.array([Framing(size=26, by_mass=False).ink(image) for image in mnist.test.images[:600]])
    run = digitpad.train("exact", (images, mnist.test.labels[:600]))
    assert [digitpad.predict(image, run).digit for image in images[:50]] == list(
        run.model.classify(images[:50])
    )


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ("images", "labels"),
        ("image_array", "label_array"),
        ("xtrain", "ytrain"),
        ("trainX", "trainY"),
        ("mnistX", "mnistY"),
        ("Xs", "Ys"),
        ("xdata", "ydata"),
    ],
)
def test_other_arrays_are_not_taken_for_images_or_labels(tmp_path, digits, x, y):
    others = dict.fromkeys(["day", "year", "index"], np.arange(200) % 3)
    np.savez(tmp_path / "set.npz", **{x: digits.images, y: digits.labels}, **others)
    assert same(open_dataset(tmp_path / "set.npz").digits, digits)


def test_hexadecimal_codes_stay_as_they_are(digits):
    codes = ("30e0", "30e1", "3e1", "4e8c")
    assert set(dataset_of(digits.images, codes * 50).classes) == set(codes)


def test_x_and_y_may_be_classes_of_an_alphabet(tmp_path, digits):
    for index, letter in enumerate("wxyz"):
        np.save(tmp_path / letter, digits.images[index::4])
    assert open_dataset(tmp_path).classes == tuple("wxyz")


def test_a_list_of_labels_does_not_hide_a_folder_of_pictures(tmp_path, digits):
    save_pictures(tmp_path, digits[:20])
    (tmp_path / "labels").write_text("0 1 2")
    assert len(open_dataset(tmp_path).digits) == 20


def test_a_file_that_was_unzipped_into_its_own_folder_opens_beside_its_original(tmp_path, digits):
    save_idx(tmp_path, digits, "train-{kind}-idx{dims}-ubyte.gz", zipped=True)
    images, _ = save_idx(tmp_path, digits, "train-{kind}-idx{dims}-ubyte/train-{kind}-idx{dims}-ubyte")
    assert same(open_dataset(images).digits, digits)


def test_a_lone_word_among_numbers_gets_a_note(digits):
    labels = digits.labels.astype("U9")
    assert not any("slip" in note for note in dataset_of(digits.images, labels).notes)
    labels[4] = "about 7"
    assert any("image 5 has the label 'about 7'" in note for note in dataset_of(digits.images, labels).notes)
