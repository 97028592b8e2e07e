"""Rows of cells as a CSV file."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..atomic import atomic_write


def _inert(cell: object) -> object:
    # A spreadsheet would run text that starts like a formula.
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def write_csv(path: str | Path, rows: Iterable[Sequence[object]]) -> None:
    with atomic_write(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8", newline="")
        csv.writer(text).writerows(map(_inert, row) for row in rows)
        text.detach()
