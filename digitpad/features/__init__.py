"""What a model can see of an image. To add a kind of features, write its function and list it here."""

from digitpad.features.directions import DIRECTIONS
from digitpad.features.feature_map import FeatureMap
from digitpad.features.pairs import MORE_PAIRS, PAIRS
from digitpad.features.pixels import RAW_PIXELS
from digitpad.features.upright import UPRIGHT

__all__ = ["FEATURES", "FeatureMap"]

FEATURES = {
    "pixels": RAW_PIXELS,
    "upright": UPRIGHT,
    "directions": DIRECTIONS,
    "pairs": PAIRS,
    "more-pairs": MORE_PAIRS,
}
