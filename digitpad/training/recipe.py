"""The settings of a training run, and the recipes that ship."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from digitpad.common.errors import InputError
from digitpad.common.wording import counted
from digitpad.features import FEATURES
from digitpad.training.optimisers import OPTIMISERS
from digitpad.training.setting import Choice, Setting, settings_of

UNITS: Mapping[str, Choice] = {"steps": Choice("Steps"), "epochs": Choice("Epochs")}


@dataclass(frozen=True)
class Recipe:
    """Everything that decides a run. The defaults are those of TensorFlow's MNIST for beginners."""

    name: str = "classic"
    features: Annotated[
        str,
        Setting(
            "Features",
            "What the model sees: the pixels; the pixels after the mark is stood upright; which way the "
            "strokes run in each part of it; or those, and which strokes occur together.",
            choices=FEATURES,
        ),
    ] = "pixels"
    optimiser: Annotated[
        str,
        Setting(
            "Optimiser",
            "SGD takes many small steps against the gradient of a batch. L-BFGS also estimates the "
            "curvature, and reaches the optimum in a few steps.",
            choices=OPTIMISERS,
        ),
    ] = "sgd"
    learning_rate: Annotated[
        float,
        Setting("Learning rate", "How far SGD steps. Too small is slow; too large overshoots.", 1e-6, 1e6),
    ] = 0.5
    batch_size: Annotated[
        int,
        Setting("Batch size", "Images that each SGD step looks at; 0 is all.", 0, 10**7, zero_is_all=True),
    ] = 100
    length: Annotated[int, Setting("Length", "How long to train at most.", 1, 10**9)] = 1000
    unit: Annotated[
        str,
        Setting(
            "Length in",
            "A step is one change of the weights. An epoch is one pass through the training images.",
            choices=UNITS,
        ),
    ] = "steps"
    l2: Annotated[
        float,
        Setting(
            "L2 penalty", "Holds the weights small, against overfitting. It is scikit-learn's 1/C.", 0, 1e6
        ),
    ] = 0.0
    train_size: Annotated[
        int,
        Setting("Training images", "How many images to learn from; 0 is all.", 0, 10**7, zero_is_all=True),
    ] = 0
    validation_share: Annotated[
        float,
        Setting(
            "Validation share", "The share of the training images that is held back, to check on.", 0, 0.9
        ),
    ] = 0.0
    seed: Annotated[int, Setting("Seed", "The same seed gives the same run.", 0, 2**31 - 1)] = 0
    early_stopping: Annotated[
        bool,
        Setting("Early stopping", "Stop once the validation error no longer falls, and keep the best model."),
    ] = False
    shuffle: Annotated[
        bool, Setting("Shuffle", "Take SGD's batches in a new random order in each epoch.")
    ] = True
    styles: Annotated[
        float,
        Setting(
            "Extra styles",
            "For data of digits: add invented ones in styles that MNIST lacks, such as the crossed 7. "
            "This many for each image.",
            0,
            2,
            advanced=True,
        ),
    ] = 0.0
    copies: Annotated[
        int,
        Setting(
            "Distorted copies",
            "Add this many stretched and warped copies of each drawing.",
            0,
            4,
            advanced=True,
        ),
    ] = 0
    top_up: Annotated[
        int,
        Setting(
            "Top up to",
            "Add distorted copies of a small class's drawings, until it has this many images.",
            0,
            1000,
            advanced=True,
        ),
    ] = 0
    tolerance: Annotated[
        float,
        Setting(
            "Tolerance",
            "L-BFGS stops when a step promises less than this share of the objective.",
            advanced=True,
        ),
    ] = 1.5e-4
    # Two quirks of Theano's tutorial, without which its published figures do not come out.
    whole_batches: Annotated[
        bool, Setting("Whole batches", "Leave out images that do not fill a batch.", advanced=True)
    ] = False
    divisor: Annotated[
        int, Setting("Divisor", "While training, divide each feature's byte by this.", 1, 1000, advanced=True)
    ] = 255

    def with_settings(self, /, **settings: Any) -> Self:
        """A copy with some settings checked and changed. `steps=n` and `epochs=n` set the length and unit."""
        units = [unit for unit in UNITS if unit in settings]
        if len(units) > 1:
            raise InputError("Give the length in steps or in epochs, not in both.")
        for unit in units:
            settings.update(length=SETTINGS["length"].checked(unit, settings.pop(unit)), unit=unit)
        if unknown := settings.keys() - SETTINGS.keys():
            known = ", ".join(SETTINGS).replace("length, unit", "steps, epochs")
            raise InputError(f"There is no setting {min(unknown)!r}. The settings are {known}.")
        recipe = replace(
            self, **{name: SETTINGS[name].checked(name, value) for name, value in settings.items()}
        )
        if recipe.early_stopping and not recipe.validation_share:
            raise InputError("early_stopping needs a validation_share above 0, such as 0.1.")
        return recipe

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
        return ", ".join(
            counted(value, name.removesuffix("s")) if name in UNITS else SETTINGS[name].describe(value)
            for name, value in self.changes().items()
            if self.uses(name)
        )

    def uses(self, name: str) -> bool:
        """Whether a setting has any effect with this recipe's optimiser."""
        name = "batch_size" if name == "whole_batches" else name
        takers = [key for key, optimiser in OPTIMISERS.items() if name in optimiser.settings]
        return not takers or self.optimiser in takers

    def batch_for(self, count: int) -> int:
        """How many of `count` training images one step looks at."""
        return min(self.batch_size, count) if self.uses("batch_size") and self.batch_size else count

    def steps_per_epoch(self, count: int) -> int:
        return math.ceil(count / self.batch_for(count))

    def planned_steps(self, count: int) -> int:
        """Exact for SGD; a guess for an optimiser that ends by itself."""
        steps = self.length * (self.steps_per_epoch(count) if self.unit == "epochs" else 1)
        return min(steps, OPTIMISERS[self.optimiser].usual_steps or steps)


SETTINGS = settings_of(Recipe)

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
        Recipe("reader", features="pairs", optimiser="lbfgs", l2=0.15, styles=0.1, top_up=30, tolerance=2e-3),
    ]
}


def recipe_named(name: object) -> Recipe:
    if not isinstance(name, str):
        raise InputError(
            f"recipe must be a name, not a {type(name).__name__}. Pass images as data=(images, labels)."
        )
    if name not in RECIPES:
        raise InputError(f"recipe must be one of {', '.join(RECIPES)}, not {name!r}.")
    return RECIPES[name]
