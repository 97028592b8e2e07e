"""Rows of cells, as a CSV file or as text to paste into a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..atomic import atomic_write
from ..numerals import number_readings


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) and not number_readings(cell):
        return f"'{cell}"
    return cell


def write_csv(path: str | Path, rows: Iterable[Sequence[object]], encoding: str = "utf-8") -> None:
    """Write the rows, whole or not at all. Bytes that were read with surrogate escapes go back unchanged."""
    with atomic_write(path) as stream:
        text = io.TextIOWrapper(stream, encoding, "surrogateescape", newline="")
        csv.writer(text).writerows(map(_inert, row) for row in rows)
        text.detach()


def tab_separated(rows: Iterable[Sequence[object]]) -> str:
    """The rows as a spreadsheet takes them from the clipboard."""
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(map(_inert, row) for row in rows)
    return text.getvalue()
