"""Check users' values against type annotations. msgspec does the checking; this words its refusals."""

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from digitpad.common.errors import InputError

Record = TypeVar("Record")


def checked(name: str, value: Any, annotation: Any) -> Any:
    """The value as the annotated type, or an error that says what `name` must be."""
    try:
        return msgspec.convert(value, annotation)
    except msgspec.ValidationError as error:
        allowed = _describe(annotation)
        if allowed is None:
            raise InputError(f"{name} is damaged ({error}).") from None
        raise InputError(f"{name} must be {allowed}, not {value!r:.80}.") from None


def build(kind: type[Record], values: Mapping[str, Any], noun: str) -> Record:
    """A dataclass from a mapping of its fields. `noun` names it in errors, as in "a lesson"."""
    annotations = kind.__annotations__
    if unknown := values.keys() - annotations.keys():
        raise InputError(f"{noun} has no key {min(unknown)!r}. Its keys are {', '.join(annotations)}.")
    return kind(**{name: checked(name, value, annotations[name]) for name, value in values.items()})


def _describe(annotation: Any) -> str | None:
    from msgspec import inspect  # only a refusal needs it

    info = inspect.type_info(annotation)
    info = info.type if isinstance(info, inspect.Metadata) else info
    match info:
        case inspect.BoolType():
            return "true or false"
        case inspect.StrType():
            return "text in quotes"
        case inspect.LiteralType(values=values):
            return f"one of {', '.join(map(str, sorted(values, key=annotation.__args__.index)))}"
        case inspect.IntType(ge=low, le=high) | inspect.FloatType(ge=low, le=high):
            noun = "a whole number" if isinstance(info, inspect.IntType) else "a number"
            return noun if low is None or high is None else f"{noun} from {low:,.10g} to {high:,.10g}"
    return None
