import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_digits

from digitpad import InputError, open_dataset
from digitpad.model.examples import Examples
from digitpad.storage.datasets import limits
from tests.storage.saving import KAGGLE, names, same, table, text

GRID = ["label", *(f"{row}x{column}" for row in range(1, 29) for column in range(1, 29))]
NUMBERED = [str(index) for index in range(785)]


def fraction(value):
    return f"{value / 255:.5g}"


def indexed(rows, heading=""):
    return [[str(index - 1) if index else heading, *row] for index, row in enumerate(rows)]


def label_at(place, rows):
    return [[*row[1 : place + 1], row[0], *row[place + 1 :]] for row in rows]


def sorted_as_text(rows):
    return zip(*sorted(zip(*rows, strict=True)), strict=True)


def quoted(rows):
    return [[f'"{cell}"' for cell in row] for row in rows]


WAYS = {
    "no header": lambda d: text(table(d)),
    "no final newline": lambda d: text(table(d)).rstrip(),
    "Kaggle": lambda d: text([KAGGLE, *table(d)]),
    "1x1": lambda d: text([GRID, *table(d)]),
    "capitals": lambda d: text([[name.upper() for name in KAGGLE], *table(d)]),
    "label in the middle": lambda d: text(label_at(300, [KAGGLE, *table(d)])),
    "columns sorted as text": lambda d: text(sorted_as_text([KAGGLE, *table(d)])),
    "1x1 sorted as text": lambda d: text(sorted_as_text([GRID, *table(d)])),
    "OpenML": lambda d: text(label_at(784, [["class", *KAGGLE[1:]], *table(d)])),
    "label in another language": lambda d: text([["Ziffer", *KAGGLE[1:]], *table(d)]),
    "label last, no header": lambda d: text(label_at(784, table(d))),
    "pandas index": lambda d: text(indexed([KAGGLE, *table(d)])),
    "pandas index twice": lambda d: text(indexed(indexed([KAGGLE, *table(d)], "Unnamed: 0"))),
    "pandas numbers": lambda d: text(indexed([NUMBERED, *table(d)])),
    "pandas numbers and label": lambda d: text([[*NUMBERED[:-1], "label"], *label_at(784, table(d))]),
    "index, no header": lambda d: text(indexed([KAGGLE, *table(d)])[1:]),
    "R": lambda d: text([*quoted([KAGGLE]), *([f'"{n}"', *row] for n, row in enumerate(table(d)))], " "),
    "a column of text": lambda d: text([["file", *KAGGLE], *(['"a,1.png"', *row] for row in table(d))]),
    "0-1": lambda d: text(table(d, fraction)),
    "255.0": lambda d: text(table(d, "{:.1f}".format)),
    "savetxt": lambda d: text([[f"{float(cell):.18e}" for cell in row] for row in table(d)], " "),
    "savetxt with a header": lambda d: text([["#", *KAGGLE], *table(d)], " "),
    "dark on light": lambda d: text(table(Examples(~d.images, d.labels))),
    "transposed": lambda d: text(table(Examples(d.images.mT, d.labels))),
    "CRLF": lambda d: text([KAGGLE, *table(d)], end="\r\n"),
    "CR": lambda d: text(table(d), end="\r"),
    "semicolons": lambda d: text([KAGGLE, *table(d)], ";"),
    "tabs": lambda d: text(table(d), "\t"),
    "spaces after commas": lambda d: text([KAGGLE, *table(d)], ", "),
    "quoted": lambda d: text(quoted([KAGGLE, *table(d)])),
    "decimal commas": lambda d: text([KAGGLE, *table(d, fraction)], ";").replace(".", ","),
    "quoted decimal commas": lambda d: text(quoted(table(d, fraction))).replace(".", ","),
    "trailing separators": lambda d: text([KAGGLE, *table(d)], end=",,\n"),
    "trailing separator, no header": lambda d: text(table(d), ";", ";\n"),
    "a title": lambda d: "Digits, class of 2026\n\n" + text([KAGGLE, *table(d)]),
    "a padded title": lambda d: text([["Digits", *[""] * 784], *table(d)], ";"),
    "sep=": lambda d: "sep=;\n" + text(table(d), ";"),
    "empty rows": lambda d: "\n" + text([KAGGLE, *table(d)], end="\n" + "," * 784 + "\n \n"),
    "BOM": lambda d: text(table(d)).encode("utf-8-sig"),
    "UTF-16": lambda d: text([KAGGLE, *table(d)], "\t", "\r\n").encode("utf-16"),
    "Windows-1252": lambda d: ("Chiffres écrits\n" + text(table(d))).encode("cp1252"),
    "gzipped": lambda d: gzip.compress(text([KAGGLE, *table(d)]).encode()),
}


def read(tmp_path, content):
    (tmp_path / "digits.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return open_dataset(tmp_path / "digits.csv").digits


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_saving_gives_the_same_digits(tmp_path, mnist, way):
    assert same(read(tmp_path, WAYS[way](mnist.digits[:20])), mnist.digits[:20])


@pytest.mark.parametrize("pixel", [str, fraction])
def test_the_scale_is_the_whole_files(tmp_path, mnist, pixel):
    digits = mnist.digits[np.arange(700)]
    digits.images[:300] //= 255  # rows that alone would pass for 0-1
    assert same(read(tmp_path, text(table(digits, pixel))), digits)


def test_a_set_of_zeros_only(tmp_path, mnist):
    zeros = mnist.digits[np.flatnonzero(mnist.digits.labels == 0)[:5]]
    assert same(read(tmp_path, text(table(zeros))), zeros)


@pytest.mark.parametrize("cell", ["NaN", "inf", "n/a", "#N/A", "#DIV/0!", "NULL"])
def test_a_missing_label_is_not_a_class(tmp_path, mnist, cell):
    rows = table(mnist.digits[:5])
    rows[2][0] = cell
    with pytest.raises(InputError, match="line 3 has no label"):
        read(tmp_path, text(rows))


def test_a_full_width_digit_is_that_digit(tmp_path, mnist):
    rows = table(mnist.digits[:30])
    rows[0][0] = "\N{FULLWIDTH DIGIT FIVE}"
    assert same(read(tmp_path, text(rows)), mnist.digits[:30])


@pytest.mark.parametrize("header", [[], [KAGGLE]], ids=["bare", "header"])
@pytest.mark.parametrize("row", [0, 2, 280])
@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        (9, "", ", column 10.* is empty"),
        (784, "", ", column 785.* is empty"),
        (0, "", ", column 1.* is empty"),
        (9, "abc", ", column 10.* is not a number: 'abc'"),
        (9, "nan", ", column 10.* is nan"),
        (0, "2.5", " has the label 2.5"),
        (9, None, " .*short"),
    ],
)
def test_a_bad_cell_is_refused_with_its_place(tmp_path, mnist, header, row, column, cell, cause):
    rows = table(mnist.digits[: row + 3])
    rows[row][column : column + 1] = [] if cell is None else [cell]
    with pytest.raises(InputError, match=rf"digits\.csv: .*line {row + len(header) + 1}{cause}"):
        read(tmp_path, text(header + rows))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda d: text(row[1:] for row in [KAGGLE, *table(d)]), "no labels"),
        (lambda d: text(row[1:] for row in table(d)), "no labels"),
        (lambda d: text(indexed([row[1:] for row in [KAGGLE, *table(d)]])), "no labels"),
        (lambda d: text([KAGGLE]), "no images"),
        (lambda d: text([*table(d), ["1"] * 786]), "line 6 is too long"),
        (lambda d: text(table(d))[:-500], "line 5 is too short"),
        (lambda d: text(row[:70] for row in table(d)), "70 cells"),
        (lambda d: "name,age\nAda,36\n", "not a table of images"),
        (lambda d: gzip.compress(b"0" * 10**7), "limit of 100,000 characters"),
        (lambda d: gzip.compress(b"\n" * 10**7), "limit of .* empty lines"),
        (lambda d: gzip.compress(text(table(d)).encode())[:-30], "truncated"),
    ],
)
def test_refusals(tmp_path, mnist, content, cause):
    with pytest.raises(InputError, match=rf"digits\.csv: .*{cause}"):
        read(tmp_path, content(mnist.digits[:5]))


def test_too_many_rows_are_refused(tmp_path, mnist, monkeypatch):
    monkeypatch.setattr(limits, "MOST_IMAGES", 10)
    with pytest.raises(InputError, match="limit of 10 images"):
        read(tmp_path, text(table(mnist.digits[:11])))


@given(
    st.sampled_from(list(WAYS)),
    st.floats(0, 1),
    st.integers(0, 4),
    st.text('0123456789.,;"e-\t\n\r \0x', max_size=4),
)
def test_damage_is_refused_or_spoils_one_row_at_most(tmp_path, mnist, way, place, cut, damage):
    content = WAYS[way](mnist.digits[:12])
    content = content if isinstance(content, bytes) else content.encode()
    at = int(place * len(content))
    try:
        digits = read(tmp_path, content[:at] + damage.encode() + content[at + cut :])
    except InputError as error:
        assert "digits.csv: " in str(error)
    else:
        assert len(digits) == 12
        assert np.count_nonzero(names(digits) != names(mnist.digits[:12])) <= 1


@pytest.mark.parametrize("place", [0, 784])
def test_a_table_that_is_sorted_by_digit_keeps_its_labels(tmp_path, mnist, place):
    digits = mnist.digits[np.r_[np.flatnonzero(mnist.digits.labels == 0)[:600], :20]]
    (tmp_path / "sorted.csv").write_text(text(label_at(place, table(digits))))
    assert same(open_dataset(tmp_path / "sorted.csv").digits, digits)


@pytest.mark.parametrize(("cell", "pixel"), [("256", 255), ("-1", 0), ("999", None), ("-400", None)])
def test_an_overshoot_is_clipped_but_a_stray_value_is_refused_with_its_place(tmp_path, mnist, cell, pixel):
    rows = table(digits := mnist.digits[np.arange(300)])
    rows[280][9] = cell
    if pixel is None:
        with pytest.raises(
            InputError, match=f"line 281, column 10 is {cell}, but the other pixels run from 0 to 255"
        ):
            read(tmp_path, text(rows))
    else:
        digits.images[280, 0, 8] = pixel
        assert same(read(tmp_path, text(rows)), digits)


@pytest.mark.parametrize(
    "way", ["Kaggle", "no header", "label last, no header", "semicolons", "quoted", "UTF-16"]
)
def test_labels_may_be_words_in_any_script(tmp_path, mnist, way):
    words = ("nul", "один", "二", "drei mal", "Ⅳ", "=5", "<b>", "sept", "huit", "नौ")
    digits = Examples(mnist.digits.images[:20], mnist.digits.labels[:20], words)
    assert same(read(tmp_path, WAYS[way](digits)), digits)


def test_a_table_of_smaller_squares_is_resized(tmp_path):
    images, labels = load_digits(return_X_y=True)
    np.savetxt(tmp_path / "small.csv", np.column_stack([images, labels]), "%d", ",")
    dataset = open_dataset(tmp_path / "small.csv")
    assert (dataset.digits.labels == labels).all()
    assert dataset.digits.images.max() == 255
    assert "8×8" in " ".join(dataset.notes)
