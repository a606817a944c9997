"""Group a page's components into lines of writing."""

import numpy as np

from digitpad.common.arrays import Array
from digitpad.ink.page.components import Components, usual_height

# As shares of the writing's usual height.
TALL = 0.45  # a component this high is most of a digit; lower ones join the line beside them
SAME_LINE = 0.62  # the most that neighbours' centres differ in height
ATTACHED = 0.9  # the furthest that a small component lies from a tall one of its line
BREAK = 0.14  # the widest gap between the halves of a digit
STEEPEST = 0.45  # of a line's slope
STACKED = 0.4  # components that share this much of their width are one above the other
FRAGMENT = 1.5  # a whole digit is at least this many times as high as a part that has broken off
REMEMBERED = 3  # a line goes on at the height of its last few components


def find_lines(components: Components) -> list[Array]:
    """The indices of each line's components. The lines run from top to bottom."""
    if not len(components):
        return []
    usual = usual_height(components.heights, components.areas)
    tall = np.flatnonzero(components.heights >= TALL * usual)
    tall = tall[np.argsort(components.centres[tall, 0])]
    x, y = components.centres.T
    levels = y - _slope(components, tall) * x

    # Follow all the lines at once, from left to right.
    lines: list[list[int]] = []
    line_levels, line_heights = np.empty(0), np.empty(0)
    for index in tall.tolist():
        height = components.heights[index]
        distances = abs(line_levels - levels[index]) / np.maximum(line_heights, height)
        if len(lines) and distances.min() < SAME_LINE:
            lines[line := int(distances.argmin())].append(index)
            last = lines[line][-REMEMBERED:]
            line_levels[line] = np.average(levels[last], weights=components.heights[last] ** 2)
            line_heights[line] = components.heights[last].max()
        else:
            lines.append([index])
            line_levels, line_heights = np.append(line_levels, levels[index]), np.append(line_heights, height)

    lines = _without_fragments(components, lines)
    line_of = {index: line for line in lines for index in line}
    order = np.argsort([np.median(levels[line]) for line in lines])
    tall_boxes = np.asfortranarray(components.boxes[tall])  # numpy is slow along short rows
    for index in np.flatnonzero(components.heights < TALL * usual).tolist():
        gaps = _gaps(tall_boxes, components.boxes[index])
        distances = np.hypot(gaps[:, 0], 2 * gaps[:, 1])  # a sign is beside its digits, not above them
        if distances.min() < ATTACHED * usual:
            line_of[int(tall[distances.argmin()])].append(index)
    return _with_broken_digits_joined(components, [np.array(lines[index]) for index in order], usual)


def _without_fragments(components: Components, lines: list[list[int]]) -> list[list[int]]:
    """Part of a broken digit may start a line of its own. It lies within the height of its real line."""
    x, y = components.centres.T
    tops, bottoms = components.boxes[:, 1], components.boxes[:, 1] + components.heights

    def lies_within(index: int, line: list[int]) -> bool:
        nearest = np.array(line)[np.argsort(abs(x[line] - x[index]))[:REMEMBERED]]
        is_larger = components.heights[nearest] > FRAGMENT * components.heights[index]
        return bool((is_larger & (tops[nearest] < y[index]) & (y[index] < bottoms[nearest])).any())

    kept: list[list[int]] = []
    spans: list[tuple[int, int]] = []
    for line in sorted(lines, key=len, reverse=True):
        level = (each for each, (top, bottom) in zip(kept, spans, strict=True) if top < y[line[0]] < bottom)
        if real := next((each for each in level if all(lies_within(index, each) for index in line)), None):
            real += line
        else:
            kept.append(line)
            spans.append((tops[line].min(), bottoms[line].max()))
    return kept


def _with_broken_digits_joined(components: Components, lines: list[Array], usual: float) -> list[Array]:
    """Two lines of one mark each, that nearly touch, are the halves of one digit."""
    joined = lines[:1]
    for line in lines[1:]:
        upper, lower = components.boxes[joined[-1]], components.boxes[line]
        gap = lower[:, 1].min() - (upper[:, 1] + upper[:, 3]).max()
        both = np.vstack([upper, lower])
        width, height = (both[:, :2] + both[:, 2:]).max(axis=0) - both[:, :2].min(axis=0)
        is_one_mark_wide = max(upper[:, 2].max(), lower[:, 2].max()) > 0.6 * width
        if gap < BREAK * usual and width < height < 3 * usual and is_one_mark_wide:
            joined[-1] = np.concatenate([joined[-1], line])
        else:
            joined.append(line)
    return joined


def digit_height(components: Components, members: Array) -> float:
    """The height of a line's digits. Components that lie one above another count as one broken digit."""
    stacks: list[list[float]] = []  # left, right, top, bottom and area
    for index in members[np.argsort(components.boxes[members, 0])].tolist():
        (x, y, width, height), area = components.boxes[index].tolist(), components.areas[index]
        if (
            stacks
            and min(stacks[-1][1], x + width) - x > STACKED * min(width, stacks[-1][1] - stacks[-1][0]) - 1
        ):
            left, right, top, bottom, total = stacks[-1]
            if min(area, total) > 0.15 * max(area, total):
                top, bottom = min(top, y), max(bottom, y + height)
            elif area > total:
                top, bottom = y, y + height
            stacks[-1] = [left, max(right, x + width), top, bottom, total + area]
        else:
            stacks.append([x, x + width, y, y + height, area])
    _, _, tops, bottoms, areas = np.array(stacks).T
    return usual_height(bottoms - tops, areas)


def _slope(components: Components, tall: Array) -> float:
    """The usual slope from a component to its nearest neighbour on the right."""
    centres, slopes = components.centres[tall], []
    for index in range(0, len(tall), 1 + len(tall) // 200):
        across, down = (centres[index + 1 :] - centres[index]).T
        if len(beside := np.flatnonzero(abs(down) < STEEPEST * across)):
            nearest = beside[np.hypot(across[beside], 2 * down[beside]).argmin()]
            slopes.append(down[nearest] / across[nearest])
    return float(np.median(slopes)) if len(slopes) > 3 else 0.0


def _gaps(boxes: Array, box: Array) -> Array:
    """How far each box is from another, across and down."""
    gaps: Array = np.maximum(
        0, np.maximum(boxes[:, :2] - box[:2] - box[2:], box[:2] - boxes[:, :2] - boxes[:, 2:])
    )
    return gaps
