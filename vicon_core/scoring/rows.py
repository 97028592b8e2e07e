"""The rows of a scorecard, and its table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..analysis.animals import ANIMALS, animal_values
from .scores import Score

SCORED = (
    "pinwheel_density",
    "pinwheel_distance",
    "pinwheel_distance_same",
    "pinwheel_distance_opposite",
    "ring_width",
    "tuning_width",
    "circular_variance",
    "stripe_elongation",
    "crossing_angle",
    "pinwheels_at_centres",
)
"""The measures that do not depend on a map's scale, so that any two maps can be compared."""
CONTROL = "noise"


@dataclass(frozen=True)
class Row:
    """An entrant or the control, with the scores that have come in, by seed."""

    name: str
    source: str
    family: str
    """The kind of model, which gives the row its colour."""
    scores: Mapping[int, Score]

    @property
    def first(self) -> Score:
        """The score of the lowest seed that did not fail; an empty one if there is none."""
        return next((score for score in self.scores.values() if not score.failed), Score())

    def values(self, measure: str) -> np.ndarray:
        """Its value in each map that has one."""
        return np.array([s.measures[measure] for s in self.scores.values() if measure in s.measures])

    @property
    def remarks(self) -> str:
        """Why values are missing, and in how many of the maps."""
        said = [score.remark for score in self.scores.values() if score.remark]
        return " ".join(
            remark if said.count(remark) == len(self.scores) else f"In {said.count(remark)} of them: {remark}"
            for remark in dict.fromkeys(said)
        )


def published(measure: str) -> tuple[float, float | None] | None:
    """The mean over the species, and the deviation between their maps if that is known."""
    known = animal_values(measure)
    if not known:
        return None
    counts = [entry.count or 1 for entry in known]
    mean = float(np.average([entry.value for entry in known], weights=counts))
    variances = [entry.deviation**2 + (entry.value - mean) ** 2 for entry in known if entry.deviation]
    return mean, float(np.average(variances, weights=counts)) ** 0.5 if len(variances) == len(known) else None


def table(rows: Sequence[Row]) -> list[list[Any]]:
    """A heading; the published values; then each row's means, with their standard deviations."""
    heading = ["name", "source", "maps", *(f"{key}{end}" for key in SCORED for end in ("", "_sd")), "remarks"]
    lines: dict[object, dict[str, Any]] = {}
    for entry in (entry for entry in ANIMALS if entry.measure in SCORED):
        named = {"name": f"Published: {entry.species}", "source": entry.source}
        line = lines.setdefault((entry.species, entry.source), named)
        line[entry.measure] = entry.value
        if entry.deviation:
            line |= {f"{entry.measure}_sd": entry.deviation, "maps": entry.count}
    for row in rows:
        line = {"name": row.name, "source": row.source, "remarks": row.remarks}
        line["maps"] = sum(not score.failed for score in row.scores.values())
        for key in SCORED:
            values = row.values(key)
            line |= {key: float(values.mean())} if len(values) else {}
            line |= {f"{key}_sd": float(values.std(ddof=1))} if len(values) > 1 else {}
        lines[row.name] = line
    return [heading, *([line.get(key, "") for key in heading] for line in lines.values())]


def readable(table: Sequence[Sequence[Any]]) -> list[list[str]]:
    """That table for people: rounded, with each deviation beside its mean, and without the sources."""

    def cell(mean: Any, deviation: Any) -> str:
        digits = 1 if mean != "" and mean >= 10 else 2
        return " ± ".join(f"{number:.{digits}f}" for number in (mean, deviation) if number != "")

    lines = [["name", "maps", *SCORED, "remarks"]]
    for name, _, maps, *numbers, remarks in table[1:]:
        lines.append([name, str(maps), *map(cell, numbers[::2], numbers[1::2]), remarks])
    return lines


def table_of_maps(rows: Sequence[Row]) -> list[list[Any]]:
    """A heading, then every measure of every map."""
    maps = [(row, seed, score) for row in rows for seed, score in row.scores.items()]
    keys = list(dict.fromkeys(key for _, _, score in maps for key in score.measures))
    lines = [
        [row.name, row.source, seed, *(score.measures.get(key, "") for key in keys), score.remark]
        for row, seed, score in maps
    ]
    return [["name", "source", "seed", *keys, "remarks"], *lines]
