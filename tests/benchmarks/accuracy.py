"""The tables of docs/accuracy.md, from a folder of handwriting: `make accuracy HANDWRITING=folder`.

That page describes the folder. ONLY picks some of: strokes teaching capitals pictures numbers clutter.
"""

import gzip
import json
import re
import sys
from collections import defaultdict
from functools import reduce
from pathlib import Path

import cv2
import numpy as np

import digitpad
from digitpad.cli.batch import for_each
from digitpad.ink.drawing import Drawing, frame_strokes
from digitpad.reader.strokes import split_number
from digitpad.storage import bundled
from tests import scenes


def rows_of(path):
    with gzip.open(path, "rt") as lines:
        return [json.loads(line) for line in lines]


def on_canvas(strokes):
    points, drawing = np.concatenate(strokes), Drawing()
    for stroke in strokes:
        stroke = (np.array(stroke) - points.min(axis=0)) * 22 / max(np.ptp(points, axis=0).max(), 1) + 3
        first, *others = [*stroke[:: 1 + len(stroke) // 24], stroke[-1]]
        drawing = reduce(Drawing.extended, others, drawing.started(first))
    return drawing.strokes


def report(name, count, *shares):
    cells = (f"{np.mean(each):.1%}" if len(each) else "" for each in shares)
    print(f"| {name} | {count:,} | {' | '.join(cells)} |")


def strokes(folder):
    print("| Drawings | Count | Right | Doubted |")
    reader = bundled.reader()
    for path in sorted(folder.glob("strokes/*.gz")):
        right, doubted = [], []
        for row in rows_of(path):
            drawn = on_canvas(row["strokes"])
            groups = split_number(drawn, reader) if len(drawn) > 1 else [drawn]
            answers = [reader.answer(frame_strokes(group, reader.model.framing)) for group in groups]
            doubted.append(any(answer.doubt for answer in answers))
            if row["label"] is not None:
                right.append("".join(answer.label for answer in answers) == str(row["label"]))
        report(path.name.split(".")[0], len(doubted), right, doubted)


def teaching(folder):
    """Each writer teaches one random drawing of each digit, and is then scored on their other drawings."""
    print("| Set | Writers | Errors before | Errors after | MNIST's loss | At worst |")
    reader, test, rng = bundled.reader(), digitpad.open_dataset().own_test, np.random.default_rng(0)
    writers = defaultdict(list)
    for row in rows_of(folder / "strokes/pendigits.jsonl.gz"):
        image = frame_strokes(on_canvas(row["strokes"]), reader.model.framing)
        writers[row["writer"]].append((image, row["label"]))
    before, after, losses = [], [], []
    untaught = np.mean(reader.model.classify(test.images) == test.labels)
    for drawings in writers.values():
        images, labels = map(np.array, zip(*drawings, strict=True))
        shown = [rng.choice(np.flatnonzero(labels == digit)) for digit in range(10)]
        taught = reader.taught(reader.model.feature_map.rows(images[shown]), labels[shown]).model
        for errors, model in (before, reader.model), (after, taught):
            errors += np.delete(model.classify(images) != labels, shown).tolist()
        losses.append(untaught - np.mean(taught.classify(test.images) == test.labels))
    cost = f"{np.mean(losses):.2%} | {max(losses):.2%}"
    print(f"| pendigits | {len(writers)} | {sum(before)} | {sum(after)} | {cost} |")


def capitals(folder):
    print("| Examples a class | Tries scored | Right | Doubted |")
    writers = defaultdict(lambda: defaultdict(list))
    for row in rows_of(folder / "capitals.jsonl.gz"):
        writers[row["writer"]][row["label"]].append(frame_strokes(on_canvas(row["strokes"])))
    for count in 1, 3:
        right, doubted = [], []
        for letters in writers.values():
            images = np.array([tries[:count] for tries in letters.values()]).reshape(-1, 28, 28)
            model = digitpad.train("reader", (images, np.repeat(list(letters), count))).model
            for letter, tries in letters.items():
                answers = [bundled.reader().answer(image, model) for image in tries[count:]]
                right += [answer.label == letter for answer in answers]
                doubted += [answer.doubt for answer in answers]
        report(count, len(right), right, doubted)


def pictures(folder):
    print("| Pictures of one digit | Count | Right |")
    for path in sorted(folder.glob("pictures/*")):
        results = for_each(digitpad.predict, [str(file) for file in sorted(path.glob("*/*"))])
        right = [getattr(answer, "label", "") == Path(file).parent.name for file, answer in results]
        report(path.name, len(right), right)


def edit_distance(one, other):
    row = list(range(len(other) + 1))
    for i, x in enumerate(one):
        above, row = row, [i + 1]
        for j, y in enumerate(other):
            row.append(min(above[j + 1] + 1, row[j] + 1, above[j] + (x != y)))
    return row[-1]


def share_right(file, text):
    path = Path(file)
    truth = (
        path.with_suffix(".txt").read_text() if path.with_suffix(".txt").exists() else path.name.split("_")[0]
    )
    got, wanted = (re.findall(r"\d", each) for each in (text, truth))
    if ".unordered" in path.name:
        got, wanted = sorted(got), sorted(wanted)
    return max(0, 1 - edit_distance(got, wanted) / len(wanted))


def numbers(folder):
    print("| Numbers | Count | Exact | Digits | No doubt | Exact among those |")
    for path in [*sorted(folder.glob("numbers/*")), *folder.glob("sheets")]:
        files = [str(file) for file in sorted(path.iterdir()) if file.suffix not in (".txt", ".tsv")]
        pages = list(for_each(digitpad.read, files))
        shares = np.array([share_right(file, getattr(page, "text", "")) for file, page in pages])
        digits = [getattr(page, "digits", []) for _, page in pages]
        sure = np.array([bool(each) and not any(digit.doubt for digit in each) for each in digits])
        report(path.name, len(files), shares == 1, shares, sure, shares[sure] == 1)


def clutter(folder):
    """Real writers' digits, drawn 200 pixels high, with made-up clutter."""
    print("| The digit is | Count | Right | Wrong without doubt |")
    rows, covers = rows_of(folder / "strokes/chars74k.jsonl.gz"), []
    rows = [rows[index] for index in np.random.default_rng(0).permutation(len(rows))[:200]]
    for row in rows:
        points = np.concatenate(row["strokes"])
        centre, scale = (points.min(axis=0) + points.max(axis=0)) / 2, 200 / np.ptp(points, axis=0).max()
        lines = [np.int32((np.array(stroke) - centre) * scale + 200) for stroke in row["strokes"]]
        covers.append(cv2.polylines(np.zeros((400, 400), np.uint8), lines, False, 255, 7, cv2.LINE_AA))
    for name, change in ({"plain": lambda cover: cover} | scenes.CLUTTER).items():
        right, sure_but_wrong = [], []
        for row, cover in zip(rows, covers, strict=True):
            try:
                answer = digitpad.predict(scenes.as_image(scenes.painted(change(cover / np.float32(255)))))
            except digitpad.InputError:
                answer = None
            right.append(bool(answer) and answer.digit == row["label"])
            sure_but_wrong.append(bool(answer) and not right[-1] and not answer.doubt)
        report(name, len(right), right, sure_but_wrong)


if __name__ == "__main__":
    for table in sys.argv[2:] or ["strokes", "teaching", "capitals", "pictures", "numbers", "clutter"]:
        globals()[table](Path(sys.argv[1]))
