"""Declares a parameter once, for validation, forms, `--set` and the docs' table."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Annotated, Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, ValidationError

from .errors import ViconError
from .numerals import number_readings

Pair = tuple[int, int]


@dataclass(frozen=True)
class Parameter:
    """What a form needs to know about one setting. `live` ones may change during a run."""

    key: str
    label: str
    help: str
    group: str
    unit: str
    live: bool
    logarithmic: bool
    type: Any
    low: float | None
    high: float | None

    @property
    def choices(self) -> tuple[str, ...]:
        """The values to choose from, if it is one of a few words."""
        return get_args(self.type) if get_origin(self.type) is Literal else ()

    def allows(self, number: float | Decimal) -> bool:
        """Whether a number is within its limits."""
        return (self.low is None or self.low <= float(number)) and (
            self.high is None or float(number) <= self.high
        )

    def read(self, text: str) -> Any:
        """The number that typed text means. Any other text is left for validation to accept or refuse."""
        if self.type not in (int, float):
            return text
        meanings = [number for number in number_readings(text, self.type is int) if self.allows(number)]
        if len(meanings) > 1:
            either = " or ".join(as_text(float(number)) for number in meanings)
            raise ViconError(f"{self.key} {text.strip()} could mean {either}. Type one of those.")
        if not meanings and number_readings(text, self.type is int):
            raise ViconError(f"{self.key} {self.rule}, not {text!r}.")
        return self.type(meanings[0]) if meanings else text

    @property
    def rule(self) -> str:
        """What a number must be, to follow the key in a message."""
        kind = "a whole number" if self.type is int else "a number"
        limits = (("from", self.low), ("up to" if self.low is None else "to", self.high))
        return " ".join(
            [f"must be {kind}", *(f"{word} {as_text(end)}" for word, end in limits if end is not None)]
        )


def parameter(
    default: Any,
    label: str,
    help: str,
    *,
    group: str = "",
    unit: str = "",
    live: bool = False,
    logarithmic: bool = False,
    low: float | None = None,
    high: float | None = None,
) -> Any:
    """A pydantic field that carries everything in `Parameter`."""
    extra: dict[str, Any] = {"group": group, "unit": unit, "live": live, "logarithmic": logarithmic}
    extra |= {"low": low, "high": high}
    return Field(default, title=label, description=help, ge=low, le=high, json_schema_extra=extra)


class Settings(BaseModel):
    """A frozen, validated set of parameters."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def parameters(cls) -> Mapping[str, Parameter]:
        """Each declared parameter, by its key."""
        return _parameters(cls)

    @classmethod
    def checked(cls, values: Mapping[str, Any]) -> Self:
        """Validate `values`; the first mistake becomes a one-line `ViconError`."""
        refuse_unknown(values, cls.model_fields)
        known = cls.parameters()
        typed = {
            key: known[key].read(value)
            for key, value in values.items()
            if isinstance(value, str) and key in known
        }
        try:
            return cls.model_validate({**values, **typed})
        except ValidationError as error:
            raise ViconError(_first_mistake(error, known)) from None

    def with_changes(self, **changes: Any) -> Self:
        """A validated copy with other values."""
        return self.checked(dict(self) | changes)


@cache
def _parameters(settings: type[BaseModel]) -> dict[str, Parameter]:
    declared: dict[str, Any] = settings.model_fields
    return {
        key: Parameter(
            key, field.title, field.description, type=_when_set(field.annotation), **field.json_schema_extra
        )
        for key, field in declared.items()
        if field.json_schema_extra
    }


def _when_set(annotation: Any) -> Any:
    """The type of a parameter that may also be None."""
    return {int | None: int, float | None: float}.get(annotation, annotation)


def refuse_unknown(given: Iterable[str], known: Iterable[str], what: str = "key") -> None:
    """Raise `ViconError` for a name that is not known, and suggest the nearest that is."""
    known = list(known)
    for name in given:
        if name not in known:
            nearest = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0)
            advice = f"Did you mean {nearest[0]!r}?" if nearest else "There are none."
            raise ViconError(f"Unknown {what} {name!r}. {advice}")


def _first_mistake(error: ValidationError, parameters: Mapping[str, Parameter]) -> str:
    mistake = error.errors()[0]
    key = str(mistake["loc"][0]) if mistake["loc"] else ""
    cause = mistake.get("ctx", {}).get("error")
    if isinstance(cause, ViconError):
        return str(cause)
    declared = parameters.get(key)
    if mistake["type"] == "missing":
        return f"The key {mistake['loc'][-1]!r} is missing."
    if declared and declared.low is not None:
        cause = declared.rule
    rule = cause or mistake["msg"].replace("Input should", "must")
    return f"{key} {rule}, not {mistake['input']!r}."


def as_text(value: Any) -> str:
    """A parameter's value as a user would type it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return "x".join(map(str, value)) or "auto"
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _read_size(value: Any) -> tuple[int, ...]:
    text = as_text(tuple(value) if isinstance(value, list) else value)
    match = re.fullmatch(r"\s*([1-9]\d{0,5})\s*(?:[xX×*]\s*([1-9]\d{0,5})\s*)?", text)
    if not match:
        raise ValueError("must be a size such as 30 or 60x40 (rows x columns), each side from 1 to 999999")
    return tuple(int(side) for side in match.groups() if side)


def _read_size_or_auto(value: Any) -> tuple[int, ...]:
    if value in ((), []) or str(value).strip().lower() == "auto":
        return ()
    try:
        return _read_size(value)
    except ValueError as error:
        raise ValueError(f"{error}, or auto") from None


def _read_scale(value: Any) -> float | str:
    if str(value).strip().lower() == "auto":
        return "auto"
    for number in map(float, number_readings(str(value))):
        if 0.01 <= number <= 100:
            return number
    raise ValueError("must be auto or a number from 0.01 to 100")


Size = Annotated[tuple[int, ...], BeforeValidator(_read_size), PlainSerializer(as_text)]
AutoSize = Annotated[tuple[int, ...], BeforeValidator(_read_size_or_auto), PlainSerializer(as_text)]
"""A size, or `auto`, which is held as a size with no sides."""
Scale = Annotated[float | Literal["auto"], BeforeValidator(_read_scale)]
