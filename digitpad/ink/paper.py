"""Separate ink from paper: either polarity, any colour, uneven light."""

import cv2
import numpy as np

from digitpad.common.arrays import Array, Bytes, Floats
from digitpad.common.errors import InputError
from digitpad.ink.raster import scaled
from digitpad.ink.rules import without_box, without_rules

FAINTEST = 0.045  # ink must differ from its paper by this share of the paper's brightness
BOLD = 0.45
DARKEST_SHADOW = 0.6  # the share of the light that it takes away
MOST_INK = 0.3  # the share of a page that a digit covers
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
        return _without_border(pixels)
    step = max(pixels.shape[:2]) // THUMBNAIL
    small = cv2.blur(_grey(np.ascontiguousarray(pixels[::step, ::step])), (3, 3))
    bright = cv2.threshold(small, 0, 1, cv2.THRESH_OTSU)[1] > 0
    inside = bright ^ (_edge(bright).mean() > 0.5)
    if not inside.any() or _edge(inside).mean() > 0.3:
        return pixels
    within, around = small[inside].mean(), small[~inside].mean()
    is_shadow = _edge(inside).any() and (1 - DARKEST_SHADOW) * around < within < around
    if is_shadow or abs(within - around) < 40:
        return pixels
    outlines, _ = cv2.findContours(inside.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    hull = cv2.convexHull(max(outlines, key=cv2.contourArea))
    left, top, width, height = cv2.boundingRect(hull)
    area, filled = cv2.contourArea(hull), inside[top : top + height, left : left + width].sum()
    if area < 0.12 * small.size or filled < 0.85 * area or min(width, height) < 0.35 * min(small.shape):
        return pixels
    x, y = width // 16, height // 16  # further in, to lose the corners
    return pixels[(top + y) * step : (top + height - y) * step, (left + x) * step : (left + width - x) * step]


def _without_border(pixels: Bytes) -> Bytes:
    """A border is an even band along an edge, with nothing like it just inside."""
    grey = _grey(pixels).astype(np.float32)
    sides = [np.rot90(grey, turns) for turns in range(4)]  # top, right, bottom and left, each on top
    alike = [abs(side - np.median(side[0])) < 0.2 * np.ptp(grey) for side in sides]
    bands = [int(np.argmin(like.mean(axis=1) > 0.95)) for like in alike]
    cuts = [band and band + 1 for band in bands]  # with its blurred edge
    for index, like in enumerate(alike):
        inside = like[cuts[index] : -1 - bands[index - 2], bands[index - 1] + 1 : -1 - bands[index - 3]]
        touching = 0.2 if bands[index] <= 2 else 0  # a digit may run into a hairline
        if inside.size < like.size / 4 or inside[0].mean() > touching or inside.mean() > MOST_INK:
            cuts[index] = 0
    top, right, bottom, left = cuts
    inner = np.s_[top : len(grey) - bottom, left : grey.shape[1] - right]
    # What is left must be paper with a little ink on it, not the inside of one fat stroke.
    inked = abs(grey[inner] - np.median(_edge(grey[inner]))) > 0.2 * np.ptp(grey)
    return pixels[inner] if 0 < inked.mean() < MOST_INK else pixels


def ink_map(pixels: Bytes) -> Floats:
    """How much ink is at each pixel: 0 on paper, 1 on the strongest stroke."""
    size = max(pixels.shape[:2])
    light, dark_ink = _dark_on_light(
        np.asarray(cv2.GaussianBlur(pixels, (0, 0), max(0.6, size / 700)), np.uint8)
    )
    ink = _darker_than_paper(light, size // 5 if size > THUMBNAIL else size // 3, dark_ink)
    # A wide reach finds thick strokes, but also shadows. Faint strokes are never thick.
    if size > THUMBNAIL and (ink.max() < BOLD or _has_shadow(ink, light, dark_ink)):
        ink = _darker_than_paper(light, size // 30, dark_ink)

    step = 1 + size // 150
    low, floor = np.quantile(ink[::step, ::step], [0.08, 0.3]).tolist()
    ink = without_rules(without_box(np.maximum(ink - floor, 0)))
    grain = floor - low  # bare paper reaches about 6 times this
    if ink.max() < np.clip(8 * grain, FAINTEST, BOLD):
        raise InputError("there is no ink in the picture.")
    normalised: Floats = ink / ink.max()
    return normalised


def _has_shadow(ink: Floats, light: Bytes, dark_ink: bool) -> bool:
    """Whether something broad and grey reaches in from the edge, while the writing is in thin lines."""
    size = max(ink.shape)
    if _edge(ink).max() < 2 * FAINTEST:
        return False
    lines = _darker_than_paper(light, size // 60, dark_ink)
    broad = ink - lines
    _, _, stats, _ = cv2.connectedComponentsWithStats((lines > 0.5 * lines.max()).astype(np.uint8))
    long_line = lines.max() > 2 * FAINTEST and stats[1:, 2:4].max() > size / 16
    return bool(long_line and _edge(broad).max() > 2 * FAINTEST and broad.max() < DARKEST_SHADOW)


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
