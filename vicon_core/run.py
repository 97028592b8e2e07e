"""A run: an experiment with what has come of it so far. Nothing here is ever changed in place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from .experiment import Experiment
from .models.base import Arrays

CHECKPOINT_BYTES = 64_000_000
MOST_CHECKPOINTS = 16


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The state after `count` inputs. `tally` is the objective's sum and count since the last record."""

    count: int
    arrays: Arrays
    tally: tuple[float, int] = (0.0, 0)

    def __post_init__(self) -> None:
        for array in self.arrays.values():
            array.flags.writeable = False


@dataclass(frozen=True, eq=False)
class Run:
    """`history` has rows of (input count, mean objective). The last checkpoint is the latest state."""

    experiment: Experiment
    history: np.ndarray
    checkpoints: tuple[Snapshot, ...]
    territories: Mapping[str, np.ndarray] = field(default_factory=dict)
    """For each sheet that has eye shares, rows of the input count and then each eye's territory."""

    @property
    def latest(self) -> Snapshot:
        """The state after the last input."""
        return self.checkpoints[-1]


def next_record(count: int) -> int:
    """The next input count at which the objective is recorded: 32 times in each doubling."""
    interval = max(32, 1 << max(count.bit_length() - 6, 0))
    return (count // interval + 1) * interval


def thinned(checkpoints: Sequence[Snapshot], state_bytes: int) -> list[Snapshot]:
    """Drop the most crowded checkpoints until the rest fit the budget."""
    kept = list(checkpoints)
    while len(kept) > min(MOST_CHECKPOINTS, CHECKPOINT_BYTES // state_bytes):
        counts = [0, *(checkpoint.count for checkpoint in kept)]
        gaps = [after - before for before, after in zip(counts, counts[2:], strict=False)]
        del kept[gaps.index(min(gaps)) if gaps else 0]
    return kept
