"""Notes each eye's territory as a run trains, at moments that depend on the experiment alone."""

from collections.abc import Callable, Mapping

import numpy as np

from .experiment import Experiment
from .models.capabilities import EyeShares, Sheet
from .models.dominance import territories
from .run import CHECKPOINT_BYTES, next_record

# Each note costs a copy of the state, so a large model gets fewer.
_NOTES_IN_A_RUN = (6, 32)
_LEAST_GAP = 256


class TerritoryLog:
    """For each sheet that has eye shares, rows of the input count and then each eye's territory."""

    def __init__(self, rows: Mapping[str, np.ndarray]) -> None:
        self.rows = dict(rows)
        self._has_eyes = True

    def forget_from(self, count: int) -> None:
        """Drop the notes of this moment and of later ones."""
        self.rows = {name: rows[rows[:, 0] < count] for name, rows in self.rows.items()}

    def note(self, experiment: Experiment, count: int, sheets: Callable[[], Mapping[str, Sheet]]) -> None:
        """Call this before training on from `count`. It asks for the sheets only if a note is due."""
        if not (self._has_eyes and self._is_due(experiment, count)):
            return
        noted = {name: [count, *territories(sheet)] for name, sheet in sheets().items() if EyeShares in sheet}
        self.rows = {name: np.vstack([*self.rows.get(name, ()), row]) for name, row in noted.items()}
        self._has_eyes = bool(noted)

    def _is_due(self, experiment: Experiment, count: int) -> bool:
        """As each stage begins, and then at gaps that double, since most happens soon after a change."""
        last = max((rows[-1, 0] for rows in self.rows.values() if len(rows)), default=-np.inf)
        began = max([0, *(stage.at for stage in experiment.stages if stage.at <= count)])
        if count == began:
            return count > last
        if count - last < _LEAST_GAP or next_record(count - 1) != count:
            return False
        notes = np.clip(CHECKPOINT_BYTES // max(experiment.model.state_bytes(), 1), *_NOTES_IN_A_RUN)
        return count - last >= min(experiment.fixed_horizon / notes, last - began)
