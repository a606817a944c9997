"""Read the lines of a page's ink: which pieces make each digit, and what the other pieces are."""

from dataclasses import dataclass, replace

import numpy as np

from digitpad.common.arrays import Array, Bytes, Floats
from digitpad.common.progress import Progress
from digitpad.ink.framing import Framing
from digitpad.ink.page.candidates import CUT_SIDES, OVERLAPS, WIDTH, Run, find_runs, images_of
from digitpad.ink.page.components import Components
from digitpad.ink.page.cutting import HEIGHT, Line, Piece, cut_line
from digitpad.ink.page.layout import TALL, digit_height, find_lines
from digitpad.ink.page.signs import sign_of
from digitpad.model.softmax import log_softmax
from digitpad.reader.reader import Reader
from digitpad.reader.scoring import best_path, score_candidates
from digitpad.reader.transcript import UNREAD, Box, scaled_box

# Scores are natural logarithms of probabilities.
SKIP = -9.0  # for leaving out a stroke as long as the line is high
SIGN = -0.3
DIGIT = 0.5  # for each digit
WHOLE, USUAL_WIDTH = 1.5, 1.15  # for an uncut candidate that is no wider than this many heights
SWALLOWED = -1.5  # for taking what looks like a sign as part of a digit
# Thin strokes keep narrow loops open. The digits that are chosen are also read with MNIST's.
THIN = Framing(stroke=0.09)
CUT_NOVELTY = 1.3  # parts of a letter often look like digits, so a cut digit's novelty counts this many times
BLOT = 0.4 * HEIGHT  # a line with strokes this wide is blots, not writing
CERTAIN = -0.1  # a whole candidate with this score is not tried in parts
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


def read_lines(components: Components, reader: Reader, progress: Progress, every: int = 1) -> list[Found]:
    """With `every`, only one line in so many is read, and its lengths count that many times."""
    lines, found = find_lines(components), []
    every = min(every, max(1, len(lines) // 2))
    for number in range(every // 2, len(lines), every):
        progress(number / len(lines))
        crop, corner = components.crop(lines[number])
        found += _read_line(cut_line(crop, digit_height(components, lines[number])), corner, number, reader)
    return [replace(each, length=each.length * every) for each in found] if every > 1 else found


def _read_line(line: Line, corner: tuple[int, int], number: int, reader: Reader) -> list[Found]:
    every = line.pieces
    signs = {
        id(piece): sign_of(piece, every[max(0, i - NEAR) : i + NEAR + 1]) for i, piece in enumerate(every)
    }
    line = replace(line, pieces=(pieces := [piece for piece in every if signs[id(piece)] != ""]))

    def describe(text: str, own: list[Piece]) -> Found:
        x, y = (np.concatenate([piece[axis] for piece in own]) for axis in (0, 1))
        box = scaled_box((x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1), 1 / line.scale)
        left, right = min(piece.left for piece in own) / HEIGHT, max(piece.right for piece in own) / HEIGHT
        length = len(x) / max(line.stroke, 1) / line.scale
        return Found(
            text, (corner[0] + box[0], corner[1] + box[1], *box[2:]), number, left, right, length=length
        )

    runs, measurements = find_runs(pieces)
    if not runs or line.stroke > BLOT:
        return [describe(UNREAD, pieces)] if pieces else []
    is_cut = np.count_nonzero(measurements[:, CUT_SIDES], axis=1) > 0
    is_whole = (
        ~is_cut & (measurements[:, WIDTH] < USUAL_WIDTH) & (measurements[:, OVERLAPS].max(axis=1) < 0.1)
    )
    worth = _worth_scoring(line, runs, measurements, is_whole, reader)
    runs = [run for run, keep in zip(runs, worth, strict=True) if keep]
    measurements, is_cut, is_whole = measurements[worth], is_cut[worth], is_whole[worth]
    scores, scored = score_candidates(reader, images_of(line, runs, THIN), measurements)
    lengths = [len(piece.x) / max(line.stroke, 1) / HEIGHT for piece in pieces]
    skips = [
        SIGN if signs[id(piece)] else SKIP * length for piece, length in zip(pieces, lengths, strict=True)
    ]

    signs_before = np.cumsum([0, *(bool(signs[id(piece)]) for piece in pieces)])
    priors = DIGIT + WHOLE * is_whole + SWALLOWED * np.diff(signs_before[np.array(runs)])[:, 0]

    found, skipped = [], set(range(len(pieces)))
    path = best_path(runs, (scores + priors).tolist(), skips)
    if not path:
        return [describe(UNREAD, pieces)]
    images = images_of(line, [runs[index] for index in path])
    log_p = log_softmax((scored.log_p[path] + reader.model.scores(images)) / 2)
    for index, image, own_log_p in zip(path, images, log_p, strict=True):
        start, stop = runs[index]
        skipped -= set(range(start, stop))
        found.append(
            replace(
                describe(str(own_log_p.argmax()), pieces[start:stop]),
                image=image,
                features=scored.features[index],
                log_p=own_log_p,
                novelty=float(scored.novelty[index]) * (CUT_NOVELTY if is_cut[index] else 1),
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


def _worth_scoring(
    line: Line, runs: list[Run], measurements: Floats, is_whole: Array, reader: Reader
) -> Array:
    """Most digits stand alone and are plain at once.

    Candidates that hold only part of one are a waste of time.
    """
    whole = [run for run, keep in zip(runs, is_whole, strict=True) if keep]
    inside_a_digit = np.zeros(len(line.pieces) + 1, bool)  # for each place between two pieces
    if whole and len(runs) > 3 * len(whole):
        scores, _ = score_candidates(reader, images_of(line, whole, THIN), measurements[is_whole])
        for (start, stop), score in zip(whole, scores, strict=True):
            inside_a_digit[start + 1 : stop] |= score > CERTAIN
    worth: Array = is_whole | ~inside_a_digit[np.array(runs)].any(axis=1)
    return worth
