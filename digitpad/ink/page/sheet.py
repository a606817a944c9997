"""Find the paper in a picture: without its transparent margins, and without the desk around it."""

import cv2
import numpy as np

from digitpad.common.arrays import Array, Bytes
from digitpad.ink.raster import border, grey

STUDIED_SIZE = 200  # the picture's longer side while we look for a sheet
LEAST_CONTRAST = 40  # between a sheet and its desk, in grey levels
DARKEST_SHADOW = 0.4  # the share of the light that it leaves
# A sheet covers at least this share of the picture, fills this much of its hull, and is at least this broad.
LEAST_AREA, LEAST_FILL, LEAST_BREADTH = 0.1, 0.65, 0.3
MOST_CORNERS, STRAIGHT = 6, 0.92  # a polygon with so few corners has this share of the area of a sheet
MOST_BORDER = 0.45  # the share of the picture's border that a sheet may run off


def without_alpha(pixels: Bytes) -> Bytes:
    """Transparency either surrounds a sheet of paper, or is itself the paper."""
    if pixels.ndim == 2 or pixels.shape[2] == 3:
        return pixels
    colour = np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB), np.uint8)
    alpha = np.asarray(cv2.extractChannel(pixels, 3), np.uint8)
    if alpha.max() - alpha.min() < 16:
        return colour
    solid = (alpha > alpha.max() // 2).astype(np.uint8)
    seen = colour[solid > 0]
    if (
        len(seen) < 0.7 * cv2.contourArea(cv2.convexHull(cv2.findNonZero(solid)))
        or np.ptp(seen, axis=0).max() < LEAST_CONTRAST
    ):
        return alpha
    colour[solid == 0] = np.median(seen[:: 1 + len(seen) // 10_000], axis=0)
    return colour


def find_sheet(pixels: Bytes) -> Array | None:
    """The corners of a sheet on a desk, or of a board on a wall, if the picture shows one."""
    step = max(pixels.shape[:2]) // STUDIED_SIZE
    if not step or min(pixels.shape[:2]) < STUDIED_SIZE:
        return None
    small = cv2.blur(grey(np.ascontiguousarray(pixels[::step, ::step])), (3, 3))
    level, _ = cv2.threshold(small, 0, 1, cv2.THRESH_OTSU)
    # Glare on the desk may pass the first threshold, and join the sheet.
    thresholds = level + np.array([0, 0.1, 0.2, 0.35]) * (small.max() - level)
    hulls = [hull for threshold in thresholds if (hull := _sheet_above(small, threshold)) is not None]
    nearly_whole = [hull for hull in hulls if cv2.contourArea(hull) > 0.8 * cv2.contourArea(hulls[0])]
    return min(nearly_whole, key=cv2.contourArea)[:, 0] * step if hulls else None


def _sheet_above(small: Array, threshold: float) -> Array | None:
    bright = small > int(threshold)
    inside = ~bright if border(bright).mean() > 0.5 else bright
    solid = cv2.morphologyEx(inside.view(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    outlines, _ = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    if not outlines:
        return None
    outline = max(outlines, key=cv2.contourArea)
    hull = cv2.convexHull(outline)
    area, (_, sides, _) = cv2.contourArea(hull), cv2.minAreaRect(hull)
    if area < LEAST_AREA * small.size or min(sides) < LEAST_BREADTH * min(small.shape):
        return None
    # A fat digit is not a sheet: its sides are not straight.
    polygon = cv2.approxPolyDP(hull, 0.015 * cv2.arcLength(hull, closed=True), closed=True)
    if len(polygon) > MOST_CORNERS or min(map(cv2.contourArea, (polygon, outline))) <= STRAIGHT * area:
        return None
    sheet = cv2.fillConvexPoly(np.zeros_like(small), hull, 1) > 0
    if border(sheet).mean() > MOST_BORDER or inside[sheet].mean() < LEAST_FILL:
        return None
    within, around = np.median(small[sheet]), np.median(small[~sheet])
    is_shadow = border(sheet).any() and (within < around or around > DARKEST_SHADOW * within)
    return None if is_shadow or abs(within - around) < LEAST_CONTRAST else hull
