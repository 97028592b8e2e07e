"""Paces a run by how fast its maps change, so that a pattern which forms early can be seen to form.

A run is played in legs that each take the same time. A leg is made as long as should carry the maps a
set share further from where the stage found them. Jitter carries them no further, so a settled map plays
fast.
"""

from collections.abc import Callable

import numpy as np

from vicon_core.machine import one_blas_thread
from vicon_core.models.capabilities import EyeShares, Fields, OrientationMap
from vicon_core.simulation import Simulation
from vicon_core.views import Scene

_LEGS_IN_A_USUAL_RUN = 40
_GROWTH_IN_A_LEG = 0.13
_FIRST_LEG = 1 / 400
_LONGEST_LEG = 1 / 14
"""Both are shares of the run's first length."""
_SHORTEST_LEG = 0.05
"""As a share of the stage so far, which bounds how long any run can take."""
_MOST_SPEEDING_UP = 1.5
_MOST_VALUES = 20_000

Maps = list[np.ndarray]


@one_blas_thread()
def _maps(simulation: Simulation) -> Maps:
    """A sample of whatever the user is watching; failing that, of the model's arrays."""
    scene, maps = Scene.of(simulation), []
    for sheet in scene.sheets.values():
        if EyeShares in sheet:
            maps.append(sheet[EyeShares].ocularity)
        if Fields in sheet and (sheet[Fields].oriented or EyeShares not in sheet):
            maps.append(sheet[Fields].values)
        elif OrientationMap in sheet:
            maps.append(sheet[OrientationMap].polar)
    return [
        np.nan_to_num(values.ravel()[:: values.size // _MOST_VALUES | 1].astype(complex))
        for values in maps or scene.arrays.values()
    ]


class Pacer:
    """Says how far a playing run should have got. It only looks at the run, so it cannot alter the result."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self.run_seconds: float | None = None
        """About how long a run should take to play; None for as fast as possible."""
        self._stage_began = 0
        self._origins: Maps = []
        self._distances = np.zeros(0)
        self._leg = range(0)
        self._resumed = 0.0, 0
        """A time, and the count that was due then."""

    def forget(self) -> None:
        """Start slowly again, as for another run or another moment."""
        self._leg = range(0)

    def resume(self, count: int) -> None:
        """Take the run to be on time now."""
        self._resumed = self._clock(), count

    def goal(self, simulation: Simulation) -> int:
        """The count to train towards now."""
        experiment, count = simulation.experiment, simulation.count
        if self.run_seconds is None:
            return experiment.updates
        leg_seconds = self.run_seconds / _LEGS_IN_A_USUAL_RUN
        stages = [stage.at for stage in experiment.stages]
        in_new_stage = any(self._stage_began < at <= count for at in stages)
        if not self._leg or in_new_stage or not self._leg.start <= count <= self._leg.stop:
            self._begin_stage(simulation)
        elif count == self._leg.stop:
            time, due = self._resumed
            ended = time + leg_seconds * (count - due) / len(self._leg)
            # Time that a slow computer has lost is not made up by rushing what comes next.
            self._resumed = max(ended, self._clock() - leg_seconds / 2), count
            self._leg = range(count, count + self._next_length(simulation))
        time, due = self._resumed
        due += int((self._clock() - time) / leg_seconds * len(self._leg))
        return min(due, self._leg.stop, experiment.updates, *(at for at in stages if at > count))

    def _begin_stage(self, simulation: Simulation) -> None:
        count = self._stage_began = simulation.count
        self._origins = _maps(simulation)
        self._distances = np.zeros(len(self._origins))
        self._leg = range(count, count + max(1, round(_FIRST_LEG * simulation.experiment.fixed_horizon)))
        self.resume(count)

    def _next_length(self, simulation: Simulation) -> int:
        maps, before = _maps(simulation), self._distances
        if [each.shape for each in maps] != [each.shape for each in self._origins]:
            self._origins, before = maps, np.zeros(len(maps))
        moved = [abs(now - origin) for now, origin in zip(maps, self._origins, strict=True)]
        self._distances = np.maximum([np.sqrt(np.square(each).sum()) for each in moved], before)
        growth = ((self._distances - before) / np.maximum(self._distances, 1e-30)).max(initial=0)
        length = len(self._leg) * _GROWTH_IN_A_LEG / max(growth, _GROWTH_IN_A_LEG / _MOST_SPEEDING_UP)
        whole = simulation.experiment.fixed_horizon
        shortest = max(_FIRST_LEG * whole, _SHORTEST_LEG * (simulation.count - self._stage_began))
        return int(np.ceil(max(min(length, _LONGEST_LEG * whole), shortest, 1)))
