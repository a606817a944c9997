"""Separate ink from paper: either polarity, any colour, uneven light."""

import cv2
import numpy as np

from digitpad.common.arrays import Array, Bytes, Floats, quantile
from digitpad.ink.page.sheet import find_sheet
from digitpad.ink.raster import border, closed, grey, scaled, stroke_width

# Contrast is a share of the paper's brightness.
FAINTEST = 0.045
BOLD = 0.45
GRAIN = 9  # ink must stand out this many times as far as the paper's grain spreads
THUMBNAIL = 200  # a picture no larger is often cropped tight, its strokes thick and against the frame
STUDIED_SIZE = 320  # the picture's longer side while we look for its ink's colour and its strokes' width
# How far we look for paper, as shares of the picture's size: far enough for one fat digit, or for writing.
WIDE_REACH, NARROW_REACH = 1 / 5, 1 / 50
FAINTEST_STROKE, BACKGROUND = 0.55, 0.25  # as shares of the usual stroke's contrast
SMOOTHING = 0.3  # as a share of the usual stroke's width
DARKEST_PAPER = 0.3  # as a share of the usual paper's brightness; what is darker is a desk
WEAK, STRONG = 0.33, 0.6  # a stroke is ink above the first that somewhere reaches the second

PAPER_QUANTILES = (0.08, 0.3)  # most of a page is bare, so the contrasts between these are the paper's grain
MOST_FLOOR = 0.4  # the most that is taken off as grain, as a share of the strongest ink
INKED, SOLID = 0.25, 0.6  # shares of the strongest ink, and of the usual stroke's contrast
# What only the wide reach finds is broad, and what the narrow one finds is thin: shares of their strongest.
BROAD, THIN = 0.3, 0.4
SHORTEST_STROKE = 1 / 40  # of the picture's size
FAINT_SHADING, FAINT_SHADING_AT_EDGE = 0.4 * BOLD, 0.8 * BOLD
GREY_PREFERENCE = 8  # a colour channel is used only if the ink stands out this many times as much in it
CLEAR_CUT, CLEAR_CUT_IN_THUMBNAIL = 0.2, 0.8  # how far dark marks must outweigh light ones, or the reverse
FILLED_FRAME = 0.3  # how far the edge differs from the mean, as a share of the range, if ink fills the frame
DIMMEST_PAPER = 80  # in grey levels; contrast on darker paper is measured against this


def ink_map(pixels: Bytes, swap_polarity: bool = False, broad: bool = False) -> Floats:
    """The contrast of the ink at each pixel, or 0 if there is none. The options overrule our two guesses."""
    corners = find_sheet(pixels)
    if corners is None:
        return _contrast(pixels, swap_polarity, broad)
    left, top, width, height = cv2.boundingRect(corners)
    box, ink = np.s_[top : top + height, left : left + width], np.zeros(pixels.shape[:2], np.float32)
    inside = cv2.fillConvexPoly(
        np.zeros(ink[box].shape, np.uint8), corners - np.array([left, top], np.int32), 1
    )
    margin = max(ink.shape) // 40 | 1  # the sheet's own edge is no stroke
    inside = cv2.erode(inside, np.ones((margin, margin), np.uint8), borderValue=0)
    sheet = pixels[box].copy()
    sheet[inside == 0] = np.median(sheet[::8, ::8][inside[::8, ::8] > 0], axis=0)
    ink[box] = _contrast(sheet, swap_polarity, broad) * cv2.erode(inside, np.ones((5, 5), np.uint8))
    return ink


def evened(contrast: Floats) -> Bytes:
    """Ink from 0 to 255, with each stroke at full strength however hard the pen was pressed."""
    if not contrast.any():
        return np.zeros(contrast.shape, np.uint8)
    usual, width = _usual_stroke(contrast)
    nearby = np.ones((2 * round(min(1.5 * width, 20)) + 3,) * 2, np.uint8)
    ink = cv2.convertScaleAbs(contrast, alpha=200 / usual)
    full = np.clip(cv2.dilate(ink, nearby), round(200 * FAINTEST_STROKE), 220)
    return np.asarray(cv2.divide(ink, full, scale=255), np.uint8)


def boldest(contrast: Floats) -> Floats:
    """Only what is as sharp and nearly as strong as the usual stroke: no crumples, and no printed pattern."""
    usual, width = _usual_stroke(contrast)
    broad = cv2.morphologyEx(contrast, cv2.MORPH_OPEN, np.ones((2 * round(1.2 * width) + 3,) * 2, np.uint8))
    bold: Floats = np.maximum(contrast - broad - BACKGROUND * usual, 0)
    return bold


def smoothed(contrast: Floats) -> Floats:
    """Blurred, so that marks much finer than the strokes fade and small gaps in the strokes close."""
    _, width = _usual_stroke(contrast)
    return np.asarray(cv2.GaussianBlur(contrast, (0, 0), SMOOTHING * width), np.float32)


def _usual_stroke(contrast: Floats) -> tuple[float, float]:
    """Its contrast and its width. Strong ink counts for much more, since faint marks may be far commoner."""
    inked = contrast[contrast > INKED * contrast.max()]
    weights = np.square(np.square(inked))
    usual = float(weights @ inked / weights.sum())
    return usual, stroke_width(contrast > SOLID * usual)


def _contrast(pixels: Bytes, swap_polarity: bool, broad: bool) -> Floats:
    size = max(pixels.shape[:2])
    light, dark_ink = _dark_on_light(pixels, swap_polarity)
    light = np.asarray(cv2.GaussianBlur(light, (0, 0), float(np.clip(size / 800, 0.6, 0.9))), np.uint8)
    reach = round(size * WIDE_REACH) if broad else _reach(light, dark_ink)
    ink = _darker_than_paper(light, reach, dark_ink)
    sample = ink[:: 1 + size // 150, :: 1 + size // 150]
    low, floor = (quantile(sample, share) for share in PAPER_QUANTILES)
    faintest = min(max(GRAIN * (floor - low), FAINTEST), BOLD)
    if ink.max() - floor < faintest:
        return np.zeros_like(ink)
    ink -= min(floor + 2 * (floor - low), MOST_FLOOR * ink.max())
    return np.maximum(ink, 0, out=ink)


def _reach(light: Bytes, dark_ink: bool) -> int:
    """A wide reach finds thick strokes, but also shadows and crumples. So it follows the strokes' width."""
    size: int = max(light.shape)
    if size <= THUMBNAIL:
        return size // 3
    scale = min(1, STUDIED_SIZE / size)
    small = scaled(light, scale)
    wide, narrow = (
        _darker_than_paper(small, round(max(small.shape) * share), dark_ink)
        for share in (WIDE_REACH, NARROW_REACH)
    )
    # The narrow reach is enough if it finds writing away from everything broad. A fat stroke gives it none.
    broad = (wide - narrow > BROAD * wide.max()).view(np.uint8)
    if not broad.any():
        return round(size * NARROW_REACH)
    away = narrow * (cv2.dilate(broad, np.ones((9, 9), np.uint8)) == 0)
    thin = (away > max(THIN * narrow.max(), FAINTEST)).view(np.uint8)
    outlines, _ = cv2.findContours(thin, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    longest = max((max(cv2.boundingRect(outline)[2:]) for outline in outlines), default=0)
    has_writing = longest > SHORTEST_STROKE * max(small.shape)
    is_shading = border(broad).any() or (wide - narrow).max() < BOLD
    is_faint_shading = wide.max() < (FAINT_SHADING_AT_EDGE if border(broad).any() else FAINT_SHADING)
    is_enough = is_faint_shading or (has_writing and is_shading)
    return round(size * (NARROW_REACH if is_enough else WIDE_REACH))


def _dark_on_light(pixels: Bytes, swap_polarity: bool) -> tuple[Bytes, bool]:
    """A grey picture with dark ink, and whether the ink really is dark."""
    step = 1 + max(pixels.shape[:2]) // STUDIED_SIZE
    sample = np.ascontiguousarray(pixels[::step, ::step])
    smalls = [grey(sample), *(cv2.split(sample) if pixels.ndim == 3 else [])]
    # Ink is what stands out from its surroundings; cubing keeps the sign, and lets the grain drop out.
    standing = [small - _surroundings(small) for small in smalls]
    cubes = [difference * difference * difference for difference in standing]
    # Grey is the least noisy, but yellow on white or red on green shows in one channel only.
    strengths = [abs(cube).sum() for cube in cubes]
    strengths[0] *= GREY_PREFERENCE
    best = int(np.argmax(strengths))
    small, cube = smalls[best], cubes[best]
    view = np.ascontiguousarray(pixels[..., best - 1]) if best else grey(pixels)

    # Where ink fills the frame, its surroundings are ink too: then it is what the edge has less of.
    is_thumbnail = max(view.shape) <= THUMBNAIL
    band = np.ones(small.shape, bool)  # wider than a border that is drawn round the picture
    band[(inset := 1 + min(small.shape) // 25) : -inset, inset:-inset] = False
    edge = np.median(small[band]) - small.mean()
    clear_cut = abs(cube.sum()) > (CLEAR_CUT_IN_THUMBNAIL if is_thumbnail else CLEAR_CUT) * abs(cube).sum()
    fills_frame = is_thumbnail and abs(edge) > FILLED_FRAME * np.ptp(small)
    dark = bool(cube.sum() < 0 if clear_cut and not fills_frame else edge > 0) != swap_polarity
    return view if dark else ~view, dark


def _surroundings(image: Array) -> Floats:
    coarse = scaled(image, min(1, 48 / max(image.shape)))
    median = cv2.medianBlur(coarse, max(coarse.shape) // 4 | 3)
    return np.asarray(cv2.resize(median, image.shape[::-1]), np.float32)


def _darker_than_paper(light: Array, reach: int, dark_ink: bool) -> Floats:
    # Closing removes whatever is darker and narrow, and leaves the paper and its shadows.
    margin = reach if max(light.shape) > THUMBNAIL else 0  # so that a desk along one edge is no stroke
    paper = closed(light, reach, margin)
    if not dark_ink:
        return np.asarray(np.divide(paper - light, 255, dtype=np.float32))
    # A shadow dims dark ink and its paper in the same proportion.
    ink: Floats = np.divide(paper - light, np.maximum(paper, DIMMEST_PAPER), dtype=np.float32)
    ink[paper < DARKEST_PAPER * quantile(paper[::8, ::8], 0.7)] = 0
    return ink
