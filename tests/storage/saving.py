"""Write digits as other programs do."""

import gzip
import struct

import numpy as np
from PIL import Image

KAGGLE = ["label", *(f"pixel{index}" for index in range(784))]


def idx_bytes(array):
    return struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.tobytes()


def save_idx(folder, digits, name="train-{kind}-idx{dims}-ubyte", zipped=False):
    paths = []
    for kind, array in ("images", digits.images), ("labels", digits.labels):
        paths.append(folder / name.format(kind=kind, dims=array.ndim))
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        paths[-1].write_bytes(gzip.compress(idx_bytes(array), 1) if zipped else idx_bytes(array))
    return paths


def save_pictures(folder, examples, side=28):
    for index, (image, name) in enumerate(zip(examples.images, names(examples), strict=True)):
        (inner := folder / name.replace("/", " or ")).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).resize((side, side)).save(inner / f"{index}.png")


def table(digits, pixel=str):
    pixels = digits.images.reshape(-1, 784).tolist()
    return [
        [digits.classes[label], *map(pixel, row)] for label, row in zip(digits.labels, pixels, strict=True)
    ]


def text(rows, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


def names(examples):
    return np.array(examples.classes)[examples.labels]


def same(one, other):
    return np.array_equal(one.images, other.images) and np.array_equal(names(one), names(other))
