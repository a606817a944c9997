"""The description of one setting, from which the window, the command line and the checks are all made."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, Literal, NamedTuple, get_args

import msgspec
import numpy as np

from digitpad.common import validation


class Choice(NamedTuple):
    label: str


@dataclass(frozen=True, eq=False)
class Setting:
    """A setting's words, and the values that it allows."""

    label: str
    help: str
    low: float = 0
    high: float = 1
    choices: Mapping[str, Any] | None = None  # each value has a `label`
    zero_is_all: bool = False
    advanced: bool = False
    kind: Any = None  # its field's type; `settings_of` fills it in

    def checked(self, name: str, value: Any) -> Any:
        allowed: Any = self.kind
        if self.choices:
            allowed = Literal[tuple(self.choices)]
        elif self.kind is not bool:
            allowed = Annotated[self.kind, msgspec.Meta(ge=self.low, le=self.high)]
        return validation.checked(name, value.item() if isinstance(value, np.generic) else value, allowed)

    def describe(self, value: Any) -> str:
        label = self.label.lower().replace("l2 penalty", "L2")
        if self.choices:
            return str(self.choices[value].label)
        if self.kind is bool:
            return label if value else f"no {label}"
        return f"{label} {'all' if self.zero_is_all and not value else f'{value:,.10g}'}"


def settings_of(record: Any) -> dict[str, Setting]:
    """The settings of a dataclass whose fields are `Annotated[type, Setting(...)]`."""
    annotated = {field.name: get_args(field.type) for field in fields(record)}
    return {name: replace(parts[1], kind=parts[0]) for name, parts in annotated.items() if parts}
