"""Sorts the runs into groups, so that casual tweaks do not bury the runs that matter."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from vicon_core.workspace import Project, RunRecord

KEPT = "Kept"
RECENT = "Recent"
EARLIER = "Earlier"
_MOST_RECENT = 8


class Group(NamedTuple):
    """Runs under a heading. A sweep's `key` is its id."""

    key: str
    title: str
    runs: list[RunRecord]
    planned: int = 0
    """For a sweep, how many runs it has when it is complete."""
    total: int = 0
    """For a sweep, how many it has so far, with those that are listed as kept."""


def grouped(project: Project) -> list[Group]:
    """Kept runs, each sweep, the latest and the long casual runs, and then the rest. None is empty."""
    sweeps = {sweep.id: sweep for sweep in reversed(project.sweeps)}
    members = defaultdict[str, list[RunRecord]](list)
    totals = defaultdict[str, int](int)
    names = set[tuple[str, str]]()
    for record in reversed(project.runs):
        totals[record.sweep] += 1
        if record.kept:
            key = KEPT
        elif record.sweep in sweeps:
            key = record.sweep
        elif record.long or (len(names) < _MOST_RECENT and (record.title, record.name) not in names):
            key = RECENT
            names.add((record.title, record.name))
        else:
            key = EARLIER
        members[key].append(record)
    groups = [
        Group(KEPT, KEPT, members[KEPT]),
        *(
            Group(
                key, sweep.name, sorted(members[key], key=lambda run: run.trial), sweep.planned, totals[key]
            )
            for key, sweep in sweeps.items()
        ),
        Group(RECENT, RECENT, members[RECENT]),
        Group(EARLIER, EARLIER, members[EARLIER]),
    ]
    return [group for group in groups if group.runs or group.total]


def by_measure(runs: Iterable[RunRecord], key: str, descending: bool) -> list[RunRecord]:
    """The runs in order of a measure. Those that lack it come last."""

    def place(record: RunRecord) -> tuple[bool, float]:
        value = record.measure(key)
        return value is None, (value or 0) * (-1 if descending else 1)

    return sorted(runs, key=place)
