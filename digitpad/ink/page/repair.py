"""Other ways to see ink that is not plain writing: without a frame around it, or with its gaps bridged."""

import cv2
import numpy as np

from digitpad.common.arrays import Array, Bytes
from digitpad.ink.page.binarise import WEAK
from digitpad.ink.page.components import Components
from digitpad.ink.raster import disc, scaled, stroke_width

ENCLOSED = 0.25  # a ring or a box holds writing that is at least this share of its height
CONVEX = 0.88  # the share of its hull that a ring's or a box's outline encloses
SMALLEST_ENCLOSURE = 7  # in widths of a stroke
EDGE_TO_EDGE = 0.96  # of the picture
EDGE = 0.2  # a cell's border lies within this share of the picture from its edge
FULL = 0.85  # runs along at least this share of it
THIN = 0.08  # and is no thicker than this share
MOST_BESIDES = 0.1  # of a border's ink may lie outside its straight bands
TALLEST_ENCLOSURE = 2.5  # height ÷ width
RIM_STROKES, RIM_SHARE = 1.3, 0.04  # a ring's ink lies so many strokes, plus this share of its size, inside
LEAST_WRITING = 0.08  # in an enclosure, as a share of the enclosure's own ink
SECTORS, MOST_EMPTY_SECTORS = 24, 2  # around the writing


def without_cell_borders(ink: Bytes) -> Bytes:
    """Remove straight bands that run from edge to edge beside the picture's frame, clear of the writing."""
    size = np.array(ink.shape[::-1])
    if (cv2.boundingRect((ink > 255 * WEAK).view(np.uint8))[2:] <= EDGE_TO_EDGE * size).all():
        return ink
    components, cleaned = Components.of(ink), ink
    for index in np.flatnonzero((components.boxes[:, 2:] > EDGE_TO_EDGE * size).any(axis=1)):
        mask = components.labels == components.numbers[index]
        bands = np.zeros_like(mask)
        for own, band in (mask, bands), (mask.T, bands.T):
            is_full = own.mean(axis=1) > FULL
            near_edge = abs(np.linspace(-0.5, 0.5, len(own))) > 0.5 - EDGE
            if is_full.sum() <= 2 * THIN * len(own):
                band[is_full & near_edge] = True
        bands = cv2.dilate(bands.view(np.uint8), disc(5)) > 0
        if np.count_nonzero(mask & ~bands) < MOST_BESIDES * components.areas[index]:
            cleaned = cleaned * (cv2.dilate(mask.view(np.uint8), disc(3)) == 0)
    return cleaned


def without_enclosures(ink: Bytes, touching: bool) -> Bytes:
    """Remove each ring or box that has writing inside it; with `touching`, even if the writing touches it."""
    mask = (ink > 255 * WEAK).view(np.uint8)
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    cleaned, usual = ink, stroke_width(mask)
    for outline in outlines:
        left, top, width, height = cv2.boundingRect(outline)
        box, hull = (
            np.s_[top : top + height, left : left + width],
            cv2.convexHull(outline - np.array([left, top], np.int32)),
        )
        if min(width, height) < SMALLEST_ENCLOSURE * usual or TALLEST_ENCLOSURE * width < height:
            continue
        if not touching and cv2.connectedComponents(mask[box])[0] < 3:
            continue  # it is alone in its box
        own = cv2.drawContours(
            np.zeros((height, width), np.uint8), [outline - np.array([left, top], np.int32)], -1, 1, -1
        )
        inside = cv2.fillConvexPoly(np.zeros((height, width), np.uint8), hull, 1)
        _, labels = cv2.connectedComponents(mask[box])
        frame = labels == labels[outline[0, 0, 1] - top, outline[0, 0, 0] - left]
        depth = cv2.distanceTransform(np.pad(inside, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
        rim = frame & (depth < RIM_STROKES * stroke_width(frame) + RIM_SHARE * min(width, height))
        if touching and own.sum() >= CONVEX * inside.sum():
            frame = rim
        elif rim.sum() < CONVEX * frame.sum():
            continue
        writing = (mask[box] > 0) & (inside > 0) & ~frame
        *_, writing_height = cv2.boundingRect(writing.view(np.uint8))
        if (
            writing_height > ENCLOSED * height
            and writing.sum() > LEAST_WRITING * frame.sum()
            and _surrounds(frame, writing)
        ):
            cleaned = ink.copy() if cleaned is ink else cleaned
            cleaned[box] *= cv2.dilate(frame.view(np.uint8), disc(3)) == 0
    return cleaned


def bridged(ink: Bytes, share: float) -> Bytes:
    """Join dots and dashes that are up to this share of the writing's extent apart."""
    *_, width, height = cv2.boundingRect((ink > 255 * WEAK).view(np.uint8))
    reach = share * max(width, height)
    scale = min(1, 12 / max(reach, 1))
    small = scaled(cv2.dilate(ink, disc(max(1, round(1 / scale)))), scale)
    return np.asarray(
        cv2.resize(cv2.dilate(small, disc(max(2, round(reach * scale)))), ink.shape[::-1]), np.uint8
    )


def _surrounds(frame: Array, writing: Array) -> bool:
    """Whether the frame lies all round the writing's centre, but for a small gap."""
    y, x = np.nonzero(frame)
    centre = np.argwhere(writing).mean(axis=0)
    sectors = np.floor(np.arctan2(y - centre[0], x - centre[1]) / (2 * np.pi) * SECTORS).astype(int) % SECTORS
    return len(np.unique(sectors)) >= SECTORS - MOST_EMPTY_SECTORS
