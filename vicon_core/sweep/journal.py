"""Each finished trial as a line of JSON, so that a sweep resumes exactly, whatever became of its table."""

import base64
import io
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from ..plots.plot import Curve, Image, Panel
from .trial import Outcome, Trial

_KINDS = {kind.__name__: kind for kind in (Panel, Image, Curve)}


def append(path: Path, outcome: Outcome) -> None:
    """Add an outcome, without its run."""
    parts = {"measures": outcome.measures, "panel": outcome.panel, "image": outcome.image}
    with path.open("a", encoding="utf-8") as stream:
        stream.write(f"\n{outcome.trial.id} {json.dumps(_plain(parts))}")


def trial_ids(path: Path) -> set[str]:
    """The trials that are recorded, of whichever sweep."""
    return {trial_id for trial_id, _ in _lines(path)}


def read(path: Path, trials: Mapping[str, Trial]) -> list[Outcome]:
    """The outcomes of these trials. A line that a kill has cut short is left out."""
    outcomes = {}
    for trial_id, text in _lines(path):
        with suppress(ValueError, KeyError, TypeError, EOFError):
            outcomes[trial_id] = Outcome(trials[trial_id], **_rebuilt(json.loads(text)))
    return list(outcomes.values())


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    with (
        suppress(FileNotFoundError, NotADirectoryError),
        path.open(encoding="utf-8", errors="replace") as stream,
    ):
        for line in stream:
            trial_id, _, text = line.partition(" ")
            if text:
                yield trial_id, text


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        content = io.BytesIO()
        np.save(content, value, allow_pickle=False)
        return {"array": base64.b64encode(content.getvalue()).decode()}
    if isinstance(value, Panel | Image | Curve):
        return {
            type(value).__name__: _plain({each.name: getattr(value, each.name) for each in fields(value)})
        }
    if isinstance(value, Mapping):
        return {"pairs": [_plain(pair) for pair in value.items()]}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _rebuilt(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_rebuilt, value))
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    if kind == "array":
        return np.load(io.BytesIO(base64.b64decode(content)), allow_pickle=False)
    return dict(_rebuilt(content)) if kind == "pairs" else _KINDS[kind](**_rebuilt(content))
