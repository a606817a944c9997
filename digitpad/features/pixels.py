"""The simplest features: the pixels themselves."""

from digitpad.common.arrays import SIDE, Bytes, Floats
from digitpad.features.feature_map import FeatureMap


def attribute(view: Bytes, values: Floats) -> Floats:
    """Each feature is one pixel."""
    return values.reshape(view.shape)


RAW_PIXELS = FeatureMap("Pixels", (SIDE, SIDE), extract=None, attribution=attribute)
