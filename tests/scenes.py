"""Pictures as people make them, composed from MNIST's digits and our own skeletons."""

import io

import cv2
import numpy as np
from PIL import Image

from digitpad.storage import bundled

PLAIN_STYLES = ["oval", "flag", "print", "round", "closed", "print", "print", "crossed", "figure", "g"]
SIGNS = {
    " ": [],
    ".": [[(0.49, 0.96), (0.51, 0.98)]],
    ",": [[(0.54, 0.92), (0.5, 1.08), (0.44, 1.18)]],
    "-": [[(0.28, 0.52), (0.72, 0.5)]],
    "H": [[(0.2, 0), (0.2, 1)], [(0.8, 0), (0.8, 1)], [(0.2, 0.5), (0.8, 0.5)]],
    "K": [[(0.25, 0), (0.25, 1)], [(0.8, 0), (0.25, 0.55), (0.8, 1)]],
    "M": [[(0.1, 1), (0.15, 0), (0.5, 0.7), (0.85, 0), (0.9, 1)]],
    "A": [[(0.15, 1), (0.5, 0), (0.85, 1)], [(0.3, 0.62), (0.7, 0.62)]],
    "X": [[(0.2, 0), (0.8, 1)], [(0.8, 0), (0.2, 1)]],
}


def pen_path(digit, rng=None):
    """Pen positions in a unit square: the plain skeleton, or with `rng` a variation of it."""
    skeleton = next(s for s in bundled.skeletons() if (s.digit, s.name) == (digit, PLAIN_STYLES[digit]))
    points = skeleton.vary(1, rng)[0] if rng else skeleton.path()
    return (points - (points.min(axis=0) + points.max(axis=0)) / 2) / np.ptp(points, axis=0).max() + 0.5


def strokes(digit, rng=None):
    path = pen_path(digit, rng)
    return np.split(path, np.flatnonzero(np.linalg.norm(np.diff(path, axis=0), axis=1) > 0.1) + 1)


def ink(digit, shape=(480, 640), size=240, pen=8, at=None, rng=None):
    """How much of each pixel the pen covers."""
    corner = np.array(at if at else [(shape[1] - size) / 2, (shape[0] - size) / 2])
    lines = [np.rint(stroke * size + corner).astype(np.int32) for stroke in strokes(digit, rng)]
    return cv2.polylines(np.zeros(shape, np.uint8), lines, False, 255, pen, cv2.LINE_AA) / np.float32(255)


def written(lines, size=60, pen=4, pitch=0.8, rng=None, margin=40):
    """The cover of some lines of digits, signs and spaces. `pitch` is a digit's room, in heights."""
    shape = (
        round(len(lines) * size * 1.6) + 2 * margin,
        round(max(map(len, lines)) * size * pitch) + 2 * margin,
    )
    cover = np.zeros(shape, np.uint8)
    for row, line in enumerate(lines):
        x, y = float(margin), margin + row * size * 1.6
        for letter in line:
            paths = (
                strokes(int(letter), rng) if letter.isdigit() else [np.array(path) for path in SIGNS[letter]]
            )
            room = size * pitch * (0.5 if letter in ".," else 1)
            corner = np.array([x + (room - size) / 2, y])
            cv2.polylines(
                cover,
                [np.rint(path * size + corner).astype(np.int32) for path in paths],
                False,
                255,
                pen,
                cv2.LINE_AA,
            )
            x += room
    return cover / np.float32(255)


def sheet(lines, **how):
    return as_image(painted(written(lines, **how)))


def painted(cover, colour=(20, 20, 30), paper=(250, 250, 245)):
    return np.float32(paper) + cover[..., None] * (np.float32(colour) - np.float32(paper))


def lined(shape, spacing, slope=0.0, squared=False, width=2):
    y, x = np.indices(shape)
    cover = (y + slope * x + 7) % spacing < width
    return (cover | ((x - slope * y + 11) % spacing < width) & squared).astype(np.float32)


def shadowed(pixels):
    y, x = np.indices(pixels.shape[:2]) / max(pixels.shape)
    return pixels * ((1 - 0.25 * y) * (0.75 + 0.25 * np.tanh((x + 0.4 * y - 0.6) * 40)))[..., None]


def photographed(pixels, rng, noise=4, quality=80):
    pixels = cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), 0.7) + rng.normal(0, noise, pixels.shape)
    file = io.BytesIO()
    as_image(pixels).save(file, "JPEG", quality=quality)
    return Image.open(file)


def as_image(pixels):
    return Image.fromarray(np.clip(pixels, 0, 255).astype(np.uint8))


def _ruled(digit, rng, colour=(30, 30, 110), rule=(130, 160, 210), **lines):
    page = painted(lined((480, 640), slope=rng.uniform(-0.1, 0.1), **lines), rule)
    return photographed(shadowed(painted(ink(digit, pen=5, rng=rng), colour, page)), rng)


def _with_margin(digit, rng):
    page = painted(lined((480, 640), 60), (150, 180, 220))
    page[:, 90:93] = (220, 70, 70)
    return photographed(painted(ink(digit, size=110, pen=3, rng=rng), (90, 90, 90), page), rng)


def _on_a_table(digit, rng):
    pixels = painted(ink(digit, size=160, pen=5, rng=rng), paper=(215, 210, 200))
    sheet = np.int32([[70, 30], [590, 55], [610, 450], [40, 430]]) + rng.integers(-25, 25, (4, 2))
    inside = cv2.fillPoly(np.zeros((480, 640), np.uint8), [sheet.astype(np.int32)], 1)
    return photographed(np.where(inside[..., None], pixels, np.float32([90, 60, 35])), rng)


def _faint_scan(digit, rng):
    small = cv2.resize(ink(digit, (256, 256), 170, 9, rng=rng), (32, 32), interpolation=cv2.INTER_AREA)
    return photographed(painted(small, (170, 170, 170), (240, 240, 240)), rng, noise=2, quality=75)


def _dusty(digit, rng):
    cover = ink(digit, rng=rng)
    for x, y in rng.integers(0, (640, 480), (25, 2)).tolist():
        cv2.circle(cover, (x, y), 2, 1, -1)
    return as_image(painted(cover))


def _under_a_phone(digit, rng):
    shade = np.zeros((480, 640), np.float32)
    shade[240:, 230:400] = 0.4
    page = painted(ink(digit, size=200, pen=4, rng=rng), (60, 60, 70), (215, 215, 210))
    return photographed(page * (1 - cv2.GaussianBlur(shade, (0, 0), 6))[..., None], rng)


def _boxed(digit, rng, side, inset):
    cover = ink(digit, (side, side), 0.6 * side, side // 25, rng=rng)
    return as_image(
        painted(cv2.rectangle(cover, (inset, inset), (side - 1 - inset,) * 2, 1, 1 + side // 200))
    )


def _small_squares(digit, rng):
    page = painted(lined((96, 96), 24, squared=True, width=1), (150, 160, 190))
    return photographed(painted(ink(digit, (96, 96), 64, 3, rng=rng), paper=page), rng)


SCENES = {
    "paint": lambda digit, rng: as_image(painted(ink(digit, rng=rng))),
    "thick brush": lambda digit, rng: as_image(painted(ink(digit, pen=42, rng=rng))),
    "hairline": lambda digit, rng: as_image(painted(ink(digit, (1200, 1600), 900, 1, rng=rng))),
    "cropped tight": lambda digit, rng: as_image(painted(ink(digit, (300, 300), 290, 12, rng=rng))),
    "chalk": lambda digit, rng: photographed(
        shadowed(painted(ink(digit, rng=rng), (210, 220, 210), (40, 80, 60))), rng
    ),
    "yellow ink": lambda digit, rng: photographed(painted(ink(digit, rng=rng), (245, 225, 40)), rng),
    "red on green": lambda digit, rng: as_image(painted(ink(digit, rng=rng), (230, 40, 40), (40, 140, 60))),
    "blue on black": lambda digit, rng: as_image(painted(ink(digit, rng=rng), (0, 0, 255), (0, 0, 0))),
    "faint pencil": lambda digit, rng: photographed(
        shadowed(painted(ink(digit, pen=3, rng=rng), (165, 165, 165), (205, 205, 200))), rng, noise=3
    ),
    "faint scan": _faint_scan,
    "ruled": lambda digit, rng: _ruled(digit, rng, spacing=55),
    "squared": lambda digit, rng: _ruled(digit, rng, spacing=32, squared=True),
    "black rules": lambda digit, rng: _ruled(digit, rng, (40, 40, 40), (40, 40, 40), spacing=70),
    "pencil on squares": lambda digit, rng: _ruled(digit, rng, (120, 120, 120), spacing=40, squared=True),
    "margin line": _with_margin,
    "on a table": _on_a_table,
    "dusty": _dusty,
    "under a phone's shadow": _under_a_phone,
    "thumbnail with a border": lambda digit, rng: _boxed(digit, rng, 100, 0),
    "thumbnail on squares": _small_squares,
    "in a form's box": lambda digit, rng: _boxed(digit, rng, 400, 30),
}


def dotted(cover, spacing=14):
    y, x = np.indices(cover.shape)
    return cover * ((x % spacing < 8) & (y % spacing < 8))


def fat(cover):
    return cv2.dilate(cover, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (36, 36)))


CLUTTER = {
    "in a ring": lambda cover: cv2.circle(cover, (200, 200), 165, 1, 6),
    "underlined": lambda cover: cv2.line(cover, (110, 325), (290, 327), 1, 6),
    "on a form's line": lambda cover: cv2.line(cover, (20, 301), (380, 301), 1, 3),
    "in a cell": lambda cover: cv2.rectangle(cover, (60, 50), (340, 350), 1, 4),
    "beside a cell's border": lambda cover: cv2.line(cover, (30, 0), (30, 400), 1, 8),
    "dotted": dotted,
    "broken in two": lambda cover: cv2.line(cover, (0, 215), (400, 215), 0, 14),
    "fat": fat,
}
