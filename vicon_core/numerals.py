"""Numbers as people of different countries type them."""

import re
from decimal import Decimal

_THOUSANDS_MARK = r"[\s_'’.,]"
_PLAIN = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?")
_GROUPED = re.compile(
    rf"(?P<whole>[-+]?[1-9]\d{{0,2}}(?P<mark>{_THOUSANDS_MARK})\d{{3}}((?P=mark)\d{{3}})*)"
    r"((?!(?P=mark))[.,](?P<fraction>\d+))?"
)


def number_readings(text: str, whole: bool = False) -> list[Decimal]:
    """Every number that the text could mean: none, one, or for the likes of "1,500", two.

    Where only a `whole` number will do, "24.000" is twenty-four thousand. Elsewhere a single point is
    always a decimal point, because that is how we write numbers ourselves.
    """
    text = text.strip().replace("−", "-")
    readings = [Decimal(text.replace(",", "."))] if _PLAIN.fullmatch(text) else []
    if grouped := _GROUPED.fullmatch(text):
        thousands = Decimal(f"{re.sub(_THOUSANDS_MARK, '', grouped['whole'])}.{grouped['fraction'] or 0}")
        if whole or not readings:
            readings = [thousands]
        elif grouped["mark"] == ",":
            readings.append(thousands)
    return [number for number in readings if not whole or number == int(number)]


def toml_float(text: str) -> float | str:
    """For `tomllib`: leaves the likes of 24.000 as text, for their parameter to read."""
    return text if _GROUPED.fullmatch(text) else float(text)
