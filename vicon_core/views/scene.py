"""Views, and the moment of a run that they are asked to show."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar
from weakref import WeakKeyDictionary

from ..experiment import Experiment
from ..inputs.picture import Picture
from ..models.base import Arrays
from ..parameters import Pair, Settings, refuse_unknown
from ..plots.plot import Plot
from ..run import Run, Snapshot
from ..simulation import Simulation

Result = TypeVar("Result")
OwnOptions = TypeVar("OwnOptions", bound="Options")
Place = Literal["main", "side", "tool", "neuron", "input"]
"""Where a view goes: a tab; the progress dock; a tab on request; the inspector; the image panel."""


class Options(Settings):
    """A view's display options. Views that declare the same key share its value."""

    def idle(self, experiment: Experiment) -> set[str]:
        """The options that have no effect just now."""
        return set()


@dataclass(frozen=True)
class ViewState:
    selection: Pair | None = None
    probe_image: Picture | None = None
    probe_at: tuple[float, float] = (0.5, 0.5)
    """The probe's centre, as shares of the image's height and width."""
    options: Mapping[str, Any] = field(default_factory=dict)
    tick: int = 0
    """Counts up while an animated view is showing."""

    def options_for(self, kind: type[OwnOptions]) -> OwnOptions:
        return kind.checked({key: value for key, value in self.options.items() if key in kind.model_fields})


@dataclass(frozen=True)
class View:
    key: str
    title: str
    help: str
    place: Place
    draw: Callable[["Scene"], Plot]
    applies: Callable[[Experiment], bool]
    options: type[Options]


_VIEWS: list[View] = []
_ANALYSES: WeakKeyDictionary[Snapshot, dict[Any, Any]] = WeakKeyDictionary()


def view(
    key: str,
    title: str,
    place: Place,
    applies: Callable[[Experiment], bool],
    options: type[Options] = Options,
) -> Callable[[Callable[["Scene"], Plot]], Callable[["Scene"], Plot]]:
    """Register a function as a view; its docstring is the help. Models may share a key, to be compared."""

    def register(draw: Callable[["Scene"], Plot]) -> Callable[["Scene"], Plot]:
        _VIEWS.append(View(key, title, " ".join((draw.__doc__ or "").split()), place, draw, applies, options))
        return draw

    return register


def views_for(experiment: Experiment) -> dict[str, View]:
    return {view.key: view for view in _VIEWS if view.applies(experiment)}


@dataclass(frozen=True)
class Scene:
    """One moment of a run, and how the user wants it shown. Any thread may draw it."""

    run: Run
    snapshot: Snapshot
    model: Any
    state: ViewState = field(default_factory=ViewState)

    @classmethod
    def of(cls, simulation: Simulation, state: ViewState | None = None) -> "Scene":
        return cls(simulation.run, simulation.snapshot, simulation.model, state or ViewState())

    @property
    def experiment(self) -> Experiment:
        return self.run.experiment

    @property
    def settings(self) -> Any:
        return self.experiment.settings_at(self.snapshot.count)

    @property
    def arrays(self) -> Arrays:
        return self.snapshot.arrays

    @property
    def views(self) -> dict[str, View]:
        return views_for(self.experiment)

    def plot(self, key: str, **options: Any) -> Plot:
        refuse_unknown([key], self.views, "view")
        chosen = self.views[key]
        refuse_unknown(options, [*chosen.options.model_fields] or ["(none)"], "option")
        state = replace(self.state, options={**self.state.options, **options})
        return chosen.draw(replace(self, state=state))

    def once(self, analysis: Callable[["Scene"], Result]) -> Result:
        """The result of an analysis that ignores the view state, worked out once for this snapshot."""
        known, key = _ANALYSES.setdefault(self.snapshot, {}), (analysis, self.settings)
        if key not in known:
            known[key] = analysis(self)
        return known[key]

    def measures(self) -> dict[str, float]:
        return self.once(_measures)

    def selection(self, shape: Pair) -> Pair:
        """The selected neuron within a sheet of this shape, or else the central one."""
        row, column = self.state.selection or (shape[0] // 2, shape[1] // 2)
        return min(max(row, 0), shape[0] - 1), min(max(column, 0), shape[1] - 1)


def _measures(scene: Scene) -> dict[str, float]:
    return scene.model.measures(scene.settings, scene.arrays)
