"""Draws cells from the runs and sweeps that they name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Self

from ...errors import ViconError
from ...experiment import Experiment
from ...naming import distinguishing_names, numbered_if_alike
from ...parameters import refuse_unknown
from ...plots.overlay import compared
from ...plots.plot import Plot
from ...progress import report
from ...simulation import Simulation
from ...views import Scene, ViewState
from ..development import moment_phrase
from .cells import Cell, Placing, SweepCell, ViewCell

SceneAt = Callable[[str, int | None], Scene]
"""Gives the run with this id after so many inputs, or for None at its latest."""
SweepPlot = Callable[[str, str], Plot]
"""Gives, for the sweep with this id, the plot of a measure."""
_REMEMBERED = 256


@dataclass(frozen=True)
class Drawn:
    """What a cell shows, with each run's experiment as trained up to then, by id."""

    plot: Plot
    experiments: Mapping[str, Experiment] = field(default_factory=dict)
    when: str = ""


def _no_sweeps(sweep: str, measure: str) -> Plot:
    raise ViconError(f"There is no sweep {sweep!r} to draw.")


class Sources:
    """What a figure draws on. It remembers what it has drawn, so a change of layout costs little.

    `names` holds what to call each run, by id. Any other run is called by how it differs from the rest.
    """

    def __init__(
        self, scene_at: SceneAt, names: Mapping[str, str] | None = None, sweep_plot: SweepPlot = _no_sweeps
    ) -> None:
        self._scene_at, self._names, self._sweep_plot = scene_at, names or {}, sweep_plot
        self._drawn: dict[str, Drawn] = {}

    @classmethod
    def of(cls, contents: Mapping[str, Scene | Plot]) -> Self:
        """Scenes of runs, and plots of sweeps, by id. Earlier moments are replayed."""
        scenes = {key: each for key, each in contents.items() if isinstance(each, Scene)}
        plots = {key: each for key, each in contents.items() if isinstance(each, Plot)}

        @lru_cache(maxsize=2)
        def scene_at(run: str, moment: int | None) -> Scene:
            refuse_unknown([run], scenes, "run")
            scene = scenes[run]
            if moment in (None, scene.snapshot.count):
                return scene
            simulation, count = (
                Simulation(scene.run, model=scene.model),
                min(moment or 0, scene.run.latest.count),
            )
            while not simulation.approach(count):
                report("Replaying", simulation.count / max(count, 1))
            return Scene.of(simulation)

        return cls(scene_at, sweep_plot=lambda sweep, measure: plots.get(sweep) or _no_sweeps(sweep, measure))

    def names(self, experiments: Mapping[str, Experiment]) -> dict[str, str]:
        """A different name for each of these runs, by id."""
        known = experiments.keys() <= self._names.keys()
        found = experiments if known else distinguishing_names(list(experiments.values()))
        names = [self._names.get(run, name) for run, name in zip(experiments, found, strict=True)]
        return dict(zip(experiments, numbered_if_alike(names), strict=True))

    def drawn(self, cell: Cell) -> Drawn:
        """The whole plot behind a cell, whichever panel of it the cell takes."""
        key = cell.model_dump_json(exclude=set(Placing.model_fields))
        if not (drawn := self._drawn.pop(key, None)):
            drawn = (
                Drawn(self._sweep_plot(cell.sweep, cell.measure))
                if isinstance(cell, SweepCell)
                else self._view(cell)
            )
        self._drawn[key] = drawn
        for stale in list(self._drawn)[:-_REMEMBERED]:
            self._drawn.pop(stale, None)
        return drawn

    def _view(self, cell: ViewCell) -> Drawn:
        state = ViewState(selection=cell.selection, probe_at=cell.probe_at)
        plots, experiments, moments = [], {}, []
        for run in cell.runs:
            scene = self._scene_at(run, cell.moment)
            count = scene.snapshot.count
            if cell.moment not in (None, count):
                raise ViconError(
                    f"{self._names.get(run, run)} has inputs from 0 to {count:,}, not {cell.moment:,}."
                )
            plots.append(replace(scene, state=state).plot(cell.view, **cell.options))
            experiments[run] = scene.experiment.stopping_at(count)
            moments.append(moment_phrase(scene.run.experiment, count))
        plot = compared(dict(zip(self.names(experiments).values(), plots, strict=True)))
        return Drawn(plot, experiments, moments[0] if len(set(moments)) == 1 else f"{count:,} inputs")
