"""Separate ink from paper: either polarity, any colour, uneven light."""

import cv2
import numpy as np

from digitpad.basics import Array, Bytes, Floats, InputError
from digitpad.ink.framing import scaled
from digitpad.ink.rules import without_rules

FAINTEST = 0.045  # ink must differ from its paper by this share of the paper's brightness
BOLD = 0.45
THUMBNAIL = 200  # a picture no larger is often cropped tight, its strokes thick and against the frame


def without_alpha(pixels: Bytes) -> Bytes:
    """Transparency either surrounds a sheet of paper, or is itself the paper."""
    if pixels.ndim == 2 or pixels.shape[2] == 3:
        return pixels
    colour, alpha = np.ascontiguousarray(pixels[..., :3]), np.ascontiguousarray(pixels[..., 3])
    if alpha.max() - alpha.min() < 16:
        return colour
    solid = (alpha > alpha.max() // 2).astype(np.uint8)
    *_, width, height = cv2.boundingRect(solid)
    seen = colour[solid > 0]
    if len(seen) < 0.7 * width * height or np.ptp(seen, axis=0).max() < 40:
        return alpha
    colour[solid == 0] = np.median(seen[:: 1 + len(seen) // 10_000], axis=0)
    return colour


def sheet(pixels: Bytes) -> Bytes:
    """If the picture shows a sheet on a table or a board on a wall, just that; else all of it."""
    if max(pixels.shape[:2]) <= THUMBNAIL:
        return pixels
    step = max(pixels.shape[:2]) // THUMBNAIL
    small = cv2.blur(_grey(np.ascontiguousarray(pixels[::step, ::step])), (3, 3))
    bright = cv2.threshold(small, 0, 1, cv2.THRESH_OTSU)[1] > 0
    inside = bright ^ (_edge(bright).mean() > 0.5)
    if (
        not inside.any()
        or _edge(inside).mean() > 0.3
        or abs(small[inside].mean() - small[~inside].mean()) < 40
    ):
        return pixels
    outlines, _ = cv2.findContours(inside.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    hull = cv2.convexHull(max(outlines, key=cv2.contourArea))
    left, top, width, height = cv2.boundingRect(hull)
    area, filled = cv2.contourArea(hull), inside[top : top + height, left : left + width].sum()
    if area < 0.12 * small.size or filled < 0.85 * area or min(width, height) < 0.35 * min(small.shape):
        return pixels
    x, y = width // 16, height // 16  # further in, to lose the corners
    return pixels[(top + y) * step : (top + height - y) * step, (left + x) * step : (left + width - x) * step]


def ink_map(pixels: Bytes) -> Floats:
    """How much ink is at each pixel: 0 on paper, 1 on the strongest stroke."""
    size = max(pixels.shape[:2])
    light, dark_ink = _dark_on_light(
        np.asarray(cv2.GaussianBlur(pixels, (0, 0), max(0.6, size / 700)), np.uint8)
    )
    ink = _darker_than_paper(light, size // 5 if size > THUMBNAIL else size // 3, dark_ink)
    if size > THUMBNAIL and ink.max() < BOLD:  # faint strokes are thin, and a wide reach also finds shadows
        ink = _darker_than_paper(light, size // 30, dark_ink)

    step = 1 + size // 150
    low, floor = np.quantile(ink[::step, ::step], [0.08, 0.3]).tolist()
    ink = without_rules(np.maximum(ink - floor, 0))
    grain = floor - low  # bare paper reaches about 6 times this
    if ink.max() < np.clip(10 * grain, FAINTEST, BOLD):
        raise InputError("there is no ink in the picture.")
    normalised: Floats = ink / ink.max()
    return normalised


def _dark_on_light(pixels: Bytes) -> tuple[Bytes, bool]:
    """A grey picture with dark ink, and whether the ink really is dark."""
    views = [_grey(pixels), *(cv2.split(pixels) if pixels.ndim == 3 else [])]
    smalls = [scaled(view, min(1, 256 / max(view.shape))) for view in views]
    # Ink is what stands out from its surroundings; cubing keeps the sign, and lets the grain drop out.
    standing = [
        (small - cv2.medianBlur(small, max(small.shape) // 4 | 3).astype(np.float32)) for small in smalls
    ]
    cubes = [difference * difference * difference for difference in standing]
    # Grey is the least noisy, but yellow on white or red on green shows in one channel only.
    best = int(np.argmax([abs(cube).sum() * (1 if index else 8) for index, cube in enumerate(cubes)]))
    view, small, cube = np.asarray(views[best], np.uint8), smalls[best], cubes[best]

    # Where ink fills the frame, its surroundings are ink too: then it is what the edge has less of.
    thumbnail = max(view.shape) <= THUMBNAIL
    edge = np.median(_edge(small)) - small.mean()
    clear_cut = abs(cube.sum()) > (0.8 if thumbnail else 0.2) * abs(cube).sum()
    fills_frame = thumbnail and abs(edge) > 0.3 * np.ptp(small)
    dark = bool(cube.sum() < 0 if clear_cut and not fills_frame else edge > 0)
    return view if dark else ~view, dark


def _darker_than_paper(light: Bytes, reach: int, dark_ink: bool) -> Floats:
    # Closing wipes out whatever is darker and narrower than its square, and leaves the paper and its shadows.
    square = np.ones((2 * reach + 1, 2 * reach + 1), np.uint8)
    margin = reach if max(light.shape) > THUMBNAIL else 0  # so that a table along one edge is no stroke
    padded = cv2.copyMakeBorder(light, margin, margin, margin, margin, cv2.BORDER_REPLICATE)
    height, width = light.shape
    paper = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, square)[margin:, margin:][:height, :width]
    # A shadow dims dark ink and its paper in the same proportion.
    ink: Floats = np.divide(paper - light, np.maximum(paper, 80) if dark_ink else 255, dtype=np.float32)
    return ink


def _grey(pixels: Bytes) -> Array:
    return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def _edge(image: Array) -> Array:
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])
