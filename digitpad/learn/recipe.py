"""The settings of a training run, and the recipes that ship."""

import math
from dataclasses import dataclass, field, fields, replace
from numbers import Integral, Real
from typing import Any, Self

from digitpad.basics import InputError, counted
from digitpad.learn.features import FEATURES
from digitpad.learn.optimisers import OPTIMISERS


@dataclass(frozen=True)
class Setting:
    """What the window, the command line and error messages say about one field of a recipe."""

    label: str
    help: str
    low: float = 0
    high: float = 1
    choices: dict[str, str] = field(default_factory=dict)  # value -> label

    def checked(self, name: str, kind: Any, value: Any) -> Any:
        if self.choices:
            allowed, valid = f"one of {', '.join(self.choices)}", value in list(self.choices)
        elif kind is bool:
            allowed, valid = "true or false", isinstance(value, bool)
        else:
            allowed = f"a {'whole ' * (kind is int)}number from {self.low:,.10g} to {self.high:,.10g}"
            is_number = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
            valid = is_number and self.low <= value <= self.high
        if not valid:
            raise InputError(f"{name} must be {allowed}, not {value!r}.")
        return kind(value)


def _setting(default: Any, *description: Any, **choices: str) -> Any:
    return field(default=default, metadata={"setting": Setting(*description, choices=choices)})  # type: ignore[misc]


@dataclass(frozen=True)
class Recipe:
    """Everything that decides a run. The defaults are those of TensorFlow's MNIST for beginners."""

    name: str = "classic"
    features: str = _setting(
        "pixels",
        "Features",
        "What the model sees: the pixels; the pixels after the digit is stood upright; which way the "
        "strokes run in each part of it; or those, and which strokes occur together.",
        **{name: feature_map.label for name, feature_map in FEATURES.items()},
    )
    optimiser: str = _setting(
        "sgd",
        "Optimiser",
        "SGD takes many small steps against the gradient of a batch. L-BFGS also estimates the curvature, "
        "and reaches the optimum in a few steps.",
        **{name: optimiser.label for name, optimiser in OPTIMISERS.items()},
    )
    learning_rate: float = _setting(
        0.5, "Learning rate", "How far SGD steps. Too small crawls; too large jumps about.", 1e-6, 1e6
    )
    batch_size: int = _setting(100, "Batch size", "Images that each SGD step looks at; 0 is all.", 0, 10**7)
    length: int = _setting(1000, "Length", "How long to train at most.", 1, 10**9)
    unit: str = _setting(
        "steps",
        "Length in",
        "A step is one change of the weights. An epoch is one pass through the training images.",
        steps="Steps",
        epochs="Epochs",
    )
    l2: float = _setting(
        0.0, "L2 penalty", "Holds the weights small, against overfitting. It is scikit-learn's 1/C.", 0, 1e6
    )
    train_size: int = _setting(0, "Training images", "How many images to learn from; 0 is all.", 0, 10**7)
    validation_share: float = _setting(
        0.0, "Validation share", "The share of the training images that is held back, to check on.", 0, 0.9
    )
    styles: float = _setting(
        0.0,
        "Extra styles",
        "Add invented digits in styles that MNIST lacks, such as the crossed 7: this many for each image.",
        0,
        2,
    )
    seed: int = _setting(0, "Seed", "The same seed gives the same run.", 0, 2**31 - 1)
    early_stopping: bool = _setting(
        False, "Early stopping", "Stop once the validation error no longer falls, and keep the best model."
    )
    shuffle: bool = _setting(True, "Shuffle", "Deal SGD's batches in a new random order for each epoch.")
    tolerance: float = _setting(
        1.5e-4, "Tolerance", "L-BFGS stops when a step promises less than this share of the objective.", 0, 1
    )
    # Two quirks of Theano's tutorial, without which its published figures do not come out.
    whole_batches: bool = _setting(False, "Whole batches", "Leave out images that do not fill a batch.")
    divisor: int = _setting(255, "Divisor", "While training, divide each feature's byte by this.", 1, 1000)

    def __post_init__(self) -> None:
        for entry in fields(self)[1:]:
            value = SETTINGS[entry.name].checked(entry.name, entry.type, getattr(self, entry.name))
            object.__setattr__(self, entry.name, value)
        if self.early_stopping and not self.validation_share:
            raise InputError("early_stopping needs a validation_share above 0, such as 0.1.")

    def with_settings(self, /, **settings: Any) -> Self:
        """A copy with some settings changed. `steps=n` and `epochs=n` each set the length and its unit."""
        units = [unit for unit in SETTINGS["unit"].choices if unit in settings]
        if len(units) > 1:
            raise InputError("Give the length in steps or in epochs, not in both.")
        for unit in units:
            settings.update(length=SETTINGS["length"].checked(unit, int, settings.pop(unit)), unit=unit)
        if unknown := settings.keys() - SETTINGS.keys():
            known = ", ".join(SETTINGS).replace("length, unit", "steps, epochs")
            raise InputError(f"There is no setting {min(unknown)!r}. The settings are {known}.")
        return replace(self, **settings)

    def changes(self) -> dict[str, Any]:
        """The settings that differ from the named recipe's, as `with_settings` takes them."""
        base = RECIPES.get(self.name, RECIPES["classic"])
        changed = {
            name: getattr(self, name) for name in SETTINGS if getattr(self, name) != getattr(base, name)
        }
        length, unit = changed.pop("length", None), changed.pop("unit", None)
        if length or unit:
            changed[self.unit] = self.length
        return changed

    def describe_changes(self) -> str:
        def describe(name: str, value: Any) -> str:
            if name not in SETTINGS:
                return counted(value, name.removesuffix("s"))
            label = SETTINGS[name].label.lower().replace("l2 penalty", "L2")
            if isinstance(value, bool):
                return label if value else f"no {label}"
            if isinstance(value, str):
                return SETTINGS[name].choices[value]
            return f"{label} {'all' if name == 'batch_size' and not value else f'{value:,.10g}'}"

        return ", ".join(describe(*change) for change in self.changes().items())

    def batch_for(self, count: int) -> int:
        """How many of `count` training images one step looks at."""
        in_batches = "batch_size" in OPTIMISERS[self.optimiser].settings
        return min(self.batch_size, count) if in_batches and self.batch_size else count

    def steps_per_epoch(self, count: int) -> int:
        return math.ceil(count / self.batch_for(count))

    def planned_steps(self, count: int) -> int:
        """Exact for SGD; a guess for an optimiser that ends by itself."""
        steps = self.length * (self.steps_per_epoch(count) if self.unit == "epochs" else 1)
        return min(steps, OPTIMISERS[self.optimiser].usual_steps or steps)


SETTINGS: dict[str, Setting] = {entry.name: entry.metadata["setting"] for entry in fields(Recipe)[1:]}

RECIPES = {
    recipe.name: recipe
    for recipe in [
        Recipe("classic"),
        Recipe("full-batch", batch_size=0, length=300),
        Recipe(
            "early-stopping",
            learning_rate=0.13,
            batch_size=600,
            unit="epochs",
            validation_share=1 / 6,
            early_stopping=True,
            shuffle=False,
            whole_batches=True,
            divisor=256,
        ),
        Recipe("exact", optimiser="lbfgs", l2=1.0),
        Recipe("reader", features="pairs", optimiser="lbfgs", l2=0.15, styles=0.25, tolerance=2e-3),
    ]
}


def recipe_named(name: object) -> Recipe:
    if not isinstance(name, str) or name not in RECIPES:
        raise InputError(f"recipe must be one of {', '.join(RECIPES)}, not {name!r}.")
    return RECIPES[name]
