"""Reads the moments of a run that the user types."""

import re

from vicon_core.errors import ViconError
from vicon_core.numerals import number_readings


def read_moments(text: str, end: int) -> list[int]:
    """The input counts in order. Spaces part them, so "6,000" is one number."""
    readings = [number_readings(word, whole=True) for word in re.split(r"[,;]?\s+|;", text.strip())]
    if not all(numbers and 0 <= numbers[0] <= end for numbers in readings):
        raise ViconError(f"Give input counts from 0 to {end:,}, with spaces between.")
    return sorted({int(numbers[0]) for numbers in readings})
