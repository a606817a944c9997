"""Stand each mark upright and give it a standard size, so that slant and size stop mattering."""

import cv2
import numpy as np

from digitpad.common.arrays import PIXELS, SIDE, Bytes
from digitpad.features import pixels
from digitpad.features.feature_map import FeatureMap

SPREAD = 6.3  # the standard deviation of the ink along its longer axis, in pixels

_Y, _X = np.indices((SIDE, SIDE), np.float32).reshape(2, PIXELS) - (SIDE - 1) / 2
_POWERS = np.stack([np.ones_like(_X), _X, _Y, _X * _X, _X * _Y, _Y * _Y])


def upright(images: Bytes) -> Bytes:
    """Resample (n, 28, 28) images, each by the affine map that its ink's moments call for."""
    count = len(images)
    sums = _POWERS @ images.reshape(count, PIXELS).astype(np.float32).T
    x, y, xx, xy, yy = sums[1:] / np.maximum(sums[0], 1)
    var_y = yy - y * y + 0.1  # a pixel has some spread of its own, so a dot does not divide by zero
    slant = np.clip((xy - x * y) / var_y, -1, 1)  # beyond 45° it is a dash, not a slanted digit
    var_x = xx - x * x + 0.1 - 2 * slant * (xy - x * y) + slant * slant * var_y

    # Keep the square root of the proportions: a 1 stays narrow, but a narrow 0 grows rounder.
    longer = np.sqrt(np.maximum(var_x, var_y))
    step_x, step_y = np.sqrt(longer * np.sqrt([var_x, var_y])) / SPREAD

    # OpenCV resamples one large image far faster than many small ones: stack them, with blank rows between.
    stack = np.zeros((count, SIDE + 2, SIDE), np.uint8)
    stack[:, 1:-1] = images
    centre = (SIDE - 1) / 2
    from_x = np.stack([x + centre, step_x, slant * step_y], axis=1) @ _POWERS[:3]
    from_row = np.clip(y[:, None] + centre + 1 + step_y[:, None] * _Y[::SIDE], 0, SIDE + 1)
    from_row += np.arange(count, dtype=np.float32)[:, None] * (SIDE + 2)
    from_y = np.repeat(from_row, SIDE, axis=1)
    resampled = cv2.remap(stack.reshape(-1, SIDE), from_x, from_y, cv2.INTER_LINEAR)
    return np.asarray(resampled, np.uint8).reshape(images.shape)


UPRIGHT = FeatureMap("Upright pixels", (SIDE, SIDE), upright, view=upright, attribution=pixels.attribute)
