"""Read the lines of a page's ink: which pieces make each digit, and what the other pieces are."""

from dataclasses import dataclass, replace

import numpy as np

from digitpad.common.arrays import Bytes, Floats
from digitpad.common.progress import Progress
from digitpad.ink.framing import Framing
from digitpad.ink.page.candidates import CUT_SIDES, OVERLAPS, WIDTH, find_runs, images_of
from digitpad.ink.page.components import Components
from digitpad.ink.page.cutting import HEIGHT, Line, Piece, cut_line
from digitpad.ink.page.layout import TALL, digit_height, find_lines
from digitpad.ink.page.signs import sign_of
from digitpad.model.softmax import log_softmax
from digitpad.reader.reader import Reader
from digitpad.reader.scoring import best_path, score_candidates
from digitpad.reader.transcript import UNREAD, Box

# Scores are natural logarithms of probabilities.
SKIP = -9.0  # for leaving out a stroke as long as the line is high
SIGN = -0.3
DIGIT = 0.5  # for each digit
WHOLE, USUAL_WIDTH = 1.5, 1.15  # for an uncut candidate that is no wider than this many heights
SWALLOWED = -1.5  # for taking what looks like a sign as part of a digit
# Thin strokes keep narrow loops open. The digits that are chosen are also read with thicker ones.
THIN, THICK = Framing(stroke=0.09), Framing(stroke=0.13)
NEAR = 6  # pieces on each side of a possible sign that are looked at


@dataclass(frozen=True, eq=False)
class Found:
    """Something on a line. Only a digit has an image and what follows that. Dust has no text."""

    text: str
    box: Box
    line: int
    left: float  # its edges without the line's slant, in units of the line's height
    right: float
    image: Bytes | None = None
    features: Floats | None = None
    log_p: Floats | None = None
    novelty: float = 0
    score: float = 0
    length: float = 0  # of its strokes, in the page's pixels


def read_lines(ink: Bytes, reader: Reader, progress: Progress, most_lines: int | None = None) -> list[Found]:
    components, found = Components.of(ink), []
    lines = find_lines(components)
    for number, members in enumerate(lines[:most_lines]):
        progress(number / len(lines))
        crop, corner = components.crop(members)
        found += _read_line(cut_line(crop, digit_height(components, members)), corner, number, reader)
    return found


def _read_line(line: Line, corner: tuple[int, int], number: int, reader: Reader) -> list[Found]:
    every = line.pieces
    signs = {
        id(piece): sign_of(piece, every[max(0, i - NEAR) : i + NEAR + 1]) for i, piece in enumerate(every)
    }
    line = replace(line, pieces=(pieces := [piece for piece in every if signs[id(piece)] != ""]))

    def describe(text: str, own: list[Piece]) -> Found:
        x, y = (np.concatenate([piece[axis] for piece in own]) / line.scale for axis in (0, 1))
        box = corner[0] + x.min(), corner[1] + y.min(), np.ptp(x) + 1 / line.scale, np.ptp(y) + 1 / line.scale
        left, right = min(piece.left for piece in own) / HEIGHT, max(piece.right for piece in own) / HEIGHT
        length = len(x) / max(line.stroke, 1) / line.scale
        return Found(
            text,
            (round(box[0]), round(box[1]), round(box[2]), round(box[3])),
            number,
            left,
            right,
            length=length,
        )

    runs, measurements = find_runs(pieces)
    if not runs:
        return [describe(UNREAD, pieces)] if pieces else []
    images = images_of(line, runs, THIN)
    scores, scored = score_candidates(reader, images, measurements)
    lengths = [len(piece.x) / max(line.stroke, 1) / HEIGHT for piece in pieces]
    skips = [
        SIGN if signs[id(piece)] else SKIP * length for piece, length in zip(pieces, lengths, strict=True)
    ]

    signs_before = np.cumsum([0, *(bool(signs[id(piece)]) for piece in pieces)])
    is_whole = ~measurements[:, CUT_SIDES].any(axis=1) & (measurements[:, WIDTH] < USUAL_WIDTH)
    is_whole &= measurements[:, OVERLAPS].max(axis=1) < 0.1
    priors = DIGIT + WHOLE * is_whole + SWALLOWED * np.diff(signs_before[np.array(runs)])[:, 0]

    found, skipped = [], set(range(len(pieces)))
    path = best_path(runs, (scores + priors).tolist(), skips)
    again = reader.model.scores(images_of(line, [runs[index] for index in path], THICK)) if path else 0
    log_p = log_softmax((scored.log_p[path] + again) / 2)
    for index, own_log_p in zip(path, log_p, strict=True):
        start, stop = runs[index]
        skipped -= set(range(start, stop))
        found.append(
            replace(
                describe(str(own_log_p.argmax()), pieces[start:stop]),
                image=images[index],
                features=scored.features[index],
                log_p=own_log_p,
                novelty=float(scored.novelty[index]),
                score=float(scores[index]),
            )
        )
    for index in skipped:
        piece = pieces[index]
        if sign := signs[id(piece)]:
            found.append(describe(sign, [piece]))
        else:
            is_large = piece.bottom - piece.top > TALL * HEIGHT and lengths[index] > 1
            found.append(describe(UNREAD if is_large else "", [piece]))
    return sorted(found, key=lambda each: each.left + each.right)
