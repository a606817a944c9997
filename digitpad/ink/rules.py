"""Remove the printed lines of ruled and squared paper."""

import cv2
import numpy as np

from digitpad.basics import Array, Floats

RULE_SLOPES = np.linspace(-0.2, 0.2, 41)
_STRIPS = 48


def without_rules(ink: Floats) -> Floats:
    """Take away straight lines that cross the whole picture, and mend the strokes that they cut."""
    size = max(ink.shape)
    if size <= 100 or min(ink.shape) < 40:
        return ink
    slack = 2 * round(size / 300) + 3
    across, down = _rules(ink, slack), _rules(np.ascontiguousarray(ink.T), slack).T
    rules = np.maximum(across, down)
    if rules.max() < 0.15 * ink.max():
        return ink
    rest = np.maximum(ink - 1.15 * rules - 0.6 * np.minimum(across, down), 0)
    left, top, width, height = cv2.boundingRect((rest > 0.4 * rest.max()).astype(np.uint8))
    clear_of_frame = min(left, top, ink.shape[1] - left - width, len(ink) - top - height) > 0.02 * size
    lines = max(_count_lines(across[:, across.shape[1] // 2]), _count_lines(down[len(down) // 2]))
    thin = np.mean(rules > rules.max() / 2) < 0.02 + slack / size or rules.max() < 0.6 * rest.max()
    if lines < 3 and not (clear_of_frame and thin and rest.max() > 0.5 * ink.max() and height > 0.1 * size):
        return ink  # they are strokes of a digit that fills the frame
    mended = cv2.morphologyEx(rest, cv2.MORPH_CLOSE, np.ones((2 * slack + 1, 2 * slack + 1), np.uint8))
    if rest.max() < 0.4 * rules.max():
        return np.zeros_like(ink)  # only crumbs of the lines are left
    cleaned: Floats = np.minimum(ink, mended)
    return cleaned


def _rules(ink: Floats, slack: int) -> Floats:
    """At each pixel, the strength of the strongest nearly level line through it, from side to side."""
    height, width = ink.shape
    widened = cv2.dilate(ink, np.ones((slack, 1), np.uint8))
    strips = cv2.resize(widened, (_STRIPS, height), interpolation=cv2.INTER_AREA).T  # (strip, row)
    if min(strips[:3].max(), strips[-3:].max()) < 0.15 * ink.max():
        return np.zeros_like(ink)
    margin = 2 * int(width * RULE_SLOPES[-1] / 2) + 4
    padded = np.pad(strips, ((0, 0), (margin, margin)), constant_values=np.inf)
    rules = np.zeros_like(padded)
    strip = np.arange(_STRIPS)[:, None]
    rows = np.arange(height + margin) + margin // 2
    for slope in RULE_SLOPES:
        along = rows + np.trunc(slope * width * ((strip + 0.5) / _STRIPS - 0.5)).astype(np.intp)
        found = np.sort(padded[strip, along], axis=0)
        # Nearly its weakest part speaks for a line. Most of it may lie outside the picture.
        strength = np.where(np.isfinite(found[_STRIPS // 8]), found[_STRIPS // 12], 0)
        rules[strip, along] = np.maximum(rules[strip, along], strength)
    return np.asarray(
        cv2.resize(np.ascontiguousarray(rules[:, margin:-margin].T), (width, height)), np.float32
    )


def _count_lines(profile: Array) -> int:
    on_line = profile > (profile.max() + profile.min()) / 2
    return int(np.count_nonzero(np.diff(on_line.astype(int), prepend=0) == 1))
