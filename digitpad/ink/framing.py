"""MNIST's framing: the ink fitted into 20×20 pixels, its centre of mass in the middle of 28×28."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from digitpad.basics import SIDE, Array, Bytes, Floats

BOX = 20
FINE = 3  # ink is laid down this many times finer and then averaged, which gives soft edges
PEN = 7  # in fine pixels: about a seventh of the digit's size, like MNIST's average stroke


def frame_points(points: Floats, pen: int = PEN, smallest: float = 1e-6) -> Bytes:
    """Render (n, points, 2) pen positions as n digits. Any mark from `smallest` up fills the box."""
    side = BOX * FINE
    xy = np.ascontiguousarray(points.transpose(2, 0, 1))
    low, high = xy.min(axis=2, keepdims=True), xy.max(axis=2, keepdims=True)
    scale = (side - pen) / np.maximum((high - low).max(axis=0), smallest)
    x, y = ((xy - (low + high) / 2) * scale + (side + 1 - pen % 2) / 2).astype(np.intp)

    # All the digits stand side by side on one strip, so that OpenCV is called once.
    strip = np.zeros((side, len(points), side), np.uint8)
    strip[y, np.arange(len(points))[:, None], x] = 255
    boxes = shrink(cv2.dilate(strip.reshape(side, -1), disc(pen)), BOX * len(points), BOX)
    return _centre(boxes.reshape(BOX, -1, BOX).transpose(1, 0, 2))


def frame_ink(ink: Bytes) -> Bytes:
    """Frame an image of any size that holds light ink on black."""
    left, top, width, height = cv2.boundingRect((ink > ink.max() // 4).astype(np.uint8))
    box = np.zeros((BOX * FINE, BOX * FINE), np.uint8)
    if width:
        fitted = scaled(ink[top : top + height, left : left + width], len(box) / max(width, height))
        y, x = np.subtract(box.shape, fitted.shape) // 2
        box[y : y + fitted.shape[0], x : x + fitted.shape[1]] = fitted
    framed: Bytes = _centre(shrink(box, BOX, BOX)[None])[0]
    return framed


def disc(diameter: int) -> Bytes:
    y, x = np.indices((diameter, diameter)) - (diameter - 1) / 2
    inside: Bytes = (np.hypot(x, y) <= diameter / 2).astype(np.uint8)
    return inside


def shrink(image: Array, width: int, height: int) -> Bytes:
    return np.asarray(cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA), np.uint8)


def scaled(image: Array, scale: float) -> Array:
    size = [max(1, round(side * scale)) for side in image.shape[1::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def _centre(boxes: Bytes) -> Bytes:
    """Shift each box by whole pixels, as MNIST did, to put its centre of mass at index 14."""
    ink, index = boxes.astype(np.float32), np.arange(BOX, dtype=np.float32)
    by_row, by_column = ink @ np.ones_like(index), np.ones_like(index) @ ink
    mass = np.maximum(by_row.sum(axis=1), 1)
    top, left = (np.rint(profile @ index / mass).astype(np.intp) for profile in (by_row, by_column))
    margin = SIDE // 2
    padded = np.pad(boxes, ((0, 0), (margin, margin), (margin, margin)))
    windows = sliding_window_view(padded, (SIDE, SIDE), axis=(1, 2))
    centred: Bytes = windows[np.arange(len(boxes)), top, left]
    return centred
