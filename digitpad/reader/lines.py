"""Read the lines of a page's ink: which pieces make each digit, and what the other pieces are."""

from dataclasses import dataclass, replace

import numpy as np

from digitpad.common.progress import Progress
from digitpad.ink.page.components import Components
from digitpad.ink.page.cutting import HEIGHT, Line, Piece, cut_line
from digitpad.ink.page.layout import TALL, digit_height, find_lines
from digitpad.ink.page.signs import UNDERLINE, sign_of
from digitpad.reader.choosing import Choice, choose
from digitpad.reader.reader import Reader
from digitpad.reader.transcript import UNREAD, Box, scaled_box

BLOT = 0.4 * HEIGHT  # a line with strokes this wide is blots, not writing
NEAR = 6  # pieces on each side of a possible sign that are looked at


@dataclass(frozen=True, eq=False)
class Found:
    """Something on a line. Dust has no text."""

    text: str
    box: Box
    line: int
    left: float  # its edges without the line's slant, in units of the line's height
    right: float
    length: float  # of its strokes, in the page's pixels
    digit: Choice | None = None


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
    def describe(text: str, own: list[Piece], digit: Choice | None = None) -> Found:
        x, y = np.concatenate([piece.x for piece in own]), np.concatenate([piece.y for piece in own])
        across, down, *size = scaled_box((x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1), 1 / line.scale)
        box = corner[0] + across, corner[1] + down, size[0], size[1]
        left, right = min(piece.left for piece in own) / HEIGHT, max(piece.right for piece in own) / HEIGHT
        return Found(text, box, number, left, right, line.length_of(own) / line.scale, digit)

    every = line.pieces
    signs = [sign_of(piece, every[max(0, i - NEAR) : i + NEAR + 1]) for i, piece in enumerate(every)]
    pieces = [piece for piece, sign in zip(every, signs, strict=True) if sign != UNDERLINE]
    signs = [sign for sign in signs if sign != UNDERLINE]
    is_sign = [sign is not None for sign in signs]
    choices = choose(replace(line, pieces=pieces), is_sign, reader) if line.stroke <= BLOT else []
    if not choices:
        return [describe(UNREAD, pieces)] if pieces else []

    found = [describe(str(each.log_p.argmax()), pieces[slice(*each.run)], each) for each in choices]
    used = {index for each in choices for index in range(*each.run)}
    for index, (piece, sign) in enumerate(zip(pieces, signs, strict=True)):
        if index not in used:
            is_large = piece.bottom - piece.top > TALL * HEIGHT and line.length_of([piece]) > HEIGHT
            found.append(describe(sign or (UNREAD if is_large else ""), [piece]))
    return sorted(found, key=lambda each: each.left + each.right)
