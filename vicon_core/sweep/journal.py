"""Each finished trial as a line of JSON, so that a sweep resumes exactly, whatever became of its table."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ..plots.as_json import plain, rebuilt
from .trial import Outcome, Trial


def append(path: Path, outcome: Outcome) -> None:
    """Add an outcome, without its run."""
    parts = {"measures": outcome.measures, "panel": outcome.panel, "image": outcome.image}
    with path.open("a", encoding="utf-8") as stream:
        stream.write(f"\n{outcome.trial.id} {json.dumps(plain(parts))}")


def trial_ids(path: Path) -> set[str]:
    """The trials that are recorded, of whichever sweep."""
    return {trial_id for trial_id, _ in _lines(path)}


def read(path: Path, trials: Mapping[str, Trial]) -> list[Outcome]:
    """The outcomes of these trials. A line that a kill has cut short is left out."""
    outcomes = {}
    for trial_id, text in _lines(path):
        with suppress(ValueError, KeyError, TypeError, EOFError):
            outcomes[trial_id] = Outcome(trials[trial_id], **rebuilt(json.loads(text)))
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
