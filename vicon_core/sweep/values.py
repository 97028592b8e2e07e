"""Reads a sweep's values as they are typed: a list, ranges, or both."""

import re
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import get_args

from ..errors import ViconError
from ..numerals import number_readings
from ..parameters import Parameter

MOST_TRIALS = 10_000

_ONE_NUMBER_OR_TWO = re.compile(r"[1-9]\d?,[1-9]\d\d|[1-9]\d{0,2}( [1-9]\d\d)+")
_TAIL_OF_A_NUMBER = re.compile(r"0\d+")
_ADVICE = "Put semicolons between the values, as in 1.5; 2.5."


def read_values(text: str, parameter: Parameter | None = None) -> list[str]:
    """The values in text such as "3,5,7", "1,5; 2,5" or "3:11:2", each as text for its parameter to read.

    Without a `parameter` they are names, of images or presets. Text with two meanings is refused.
    """
    if parameter is None:
        return [text.strip()] if _exists(text.strip()) else _split(text, ";" if ";" in text else ",")
    items = _split(text, ";") if ";" in text else _split_at_commas(text.strip(), parameter)
    return [value for item in items for value in (_range(item, parameter) if ":" in item else [item])]


def _exists(path: str) -> bool:
    try:
        return bool(path) and Path(path).expanduser().exists()
    except (OSError, RuntimeError):  # A long list is too long a name, and ~x may be nobody's home.
        return False


def _split(text: str, separator: str) -> list[str]:
    return [item.strip() for item in re.split(separator, text) if item.strip()]


def _split_at_commas(text: str, parameter: Parameter) -> list[str]:
    """A comma may also be a decimal mark or a thousands mark."""
    at_every_comma = _split(text, ",")
    at_spaced_commas = _split(text, r",\s|,$")
    if not (parameter.type is int or float in (parameter.type, *get_args(parameter.type))):
        return at_every_comma
    if parameter.type is not int and "." in text:
        return at_every_comma
    unclear = ViconError(f"The values {text!r} of {parameter.key} can be read in two ways. {_ADVICE}")
    is_plain_list = not any(map(_TAIL_OF_A_NUMBER.fullmatch, at_every_comma))
    if at_spaced_commas != at_every_comma and all(_fits(item, parameter) for item in at_spaced_commas):
        if not is_plain_list:
            return at_spaced_commas
        if len(at_spaced_commas) > 1:
            if all(_fits(item, parameter) for item in at_every_comma) and _in_order(at_every_comma):
                raise unclear
            return at_spaced_commas
    if not is_plain_list or len(set(at_every_comma)) < len(at_every_comma):
        raise ViconError(
            f"The values {text!r} of {parameter.key} would be {' and '.join(at_every_comma)}. {_ADVICE}"
        )
    if parameter.type is int and _ONE_NUMBER_OR_TWO.fullmatch(text) and _fits(text, parameter):
        raise unclear
    return at_every_comma


def _fits(item: str, parameter: Parameter) -> bool:
    """Whether it is a value of the parameter, or a range that starts at one. A word is left to validation."""
    readings = number_readings(item.partition(":")[0], whole=parameter.type is int)
    return item.isalpha() or any(map(parameter.allows, readings))


def _in_order(items: list[str]) -> bool:
    numbers = [number_readings(item.partition(":")[0])[0] for item in items if not item.isalpha()]
    return all(a < b for a, b in pairwise(numbers)) or all(a > b for a, b in pairwise(numbers))


def _range(text: str, parameter: Parameter) -> list[str]:
    """FIRST:LAST:STEP, with both ends included. Decimals keep 0.1 + 0.2 at 0.3."""
    readings = [number_readings(part, whole=parameter.type is int) for part in text.split(":")]
    advice = "A range is FIRST:LAST:STEP, as 3:11:2 is 3, 5, 7, 9 and 11."
    if len(readings) > 3 or any(len(meanings) != 1 for meanings in readings):
        raise ViconError(f"{text} is no range of {parameter.key}. {advice}")
    first, last, step, *_ = *(meanings[0] for meanings in readings), Decimal(1)
    if not 0 < abs(step) <= abs(last - first):
        raise ViconError(f"A step of {step} does not fit between {first} and {last}. {advice}")
    count = int(abs((last - first) / step)) + 1
    if count > MOST_TRIALS:
        raise ViconError(f"{text} is {count:,} values, and a sweep has at most {MOST_TRIALS:,} runs.")
    step = step.copy_sign(last - first)
    return [f"{(first + number * step).normalize():f}" for number in range(count)]
