"""A figure composed of views of several runs and moments, as a value that can be kept and drawn again."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count, product
from pathlib import Path
from string import ascii_lowercase
from typing import Any, Literal

from ..errors import ViconError
from ..experiment import Experiment
from ..naming import distinguishing_names
from ..parameters import Pair, Settings, parameter, refuse_unknown
from ..plots.combine import sharing_scales
from ..plots.plot import Panel, Plot
from ..progress import report, tracked
from ..simulation import Simulation
from ..views import Scene, ViewState
from .development import moment_phrase
from .style import FigureStyle

SceneOf = Callable[[str], Scene | None]
"""Gives a scene of the run that has this id, at any moment; or None if there is no such run."""
MOST_CELLS = 1000
_MOST_SPAN = 12
_PLOTS_REMEMBERED = 256


class Cell(Settings):
    """One place in a figure."""

    title: str = parameter("", "Title", "Left empty, it says how the panel differs from the others.")
    rows: int = parameter(1, "Rows", "How many rows of the grid it takes.", low=1, high=_MOST_SPAN)
    columns: int = parameter(1, "Columns", "How many columns of the grid it takes.", low=1, high=_MOST_SPAN)


class ViewCell(Cell):
    """A view of a run. A view of several panels takes a place for each, unless `panel` names one."""

    run: str
    view: str
    moment: int | None = None
    """A count of inputs; by default the latest."""
    options: dict[str, Any] = {}  # noqa: RUF012
    panel: str = ""
    selection: Pair | None = None
    probe_at: tuple[float, float] = (0.5, 0.5)

    @property
    def runs(self) -> tuple[str, ...]:
        """The id of the run that it shows."""
        return (self.run,)


@dataclass(frozen=True)
class Drawn:
    """What a cell shows. `experiment` is as trained up to its moment, which `when` puts in words."""

    plot: Plot
    experiment: Experiment | None = None
    when: str = ""
    is_latest: bool = True


class Sources:
    """The runs that a figure draws on. It remembers what it has drawn, so a change of layout costs little.

    `names` holds what to call each run, by id. Any other run is called by how it differs from the rest.
    """

    def __init__(self, scene_of: SceneOf, names: Mapping[str, str] | None = None) -> None:
        self._scene_of, self.names = scene_of, names or {}
        self._plots: dict[str, Drawn] = {}
        self._replayed = lru_cache(maxsize=2)(self._replay)

    def _replay(self, run: str, moment: int | None) -> Scene:
        if not (scene := self._scene_of(run)):
            raise ViconError(f"There is no run {self.names.get(run, run)!r} to draw.")
        latest = scene.run.latest.count
        moment = latest if moment is None else moment
        if not 0 <= moment <= latest:
            raise ViconError(f"{self.names.get(run, run)} has inputs from 0 to {latest:,}, not {moment:,}.")
        if moment == scene.snapshot.count:
            return scene
        simulation = Simulation(scene.run, model=scene.model)
        while not simulation.approach(moment):
            report("Replaying", simulation.count / max(moment, 1))
        return Scene.of(simulation)

    def drawn(self, cell: ViewCell) -> Drawn:
        """The whole plot behind a cell, whichever panel of it the cell takes."""
        key = cell.model_dump_json(exclude={*Cell.model_fields, "panel"})
        drawn = self._plots.pop(key, None) or self._draw(cell)
        self._plots[key] = drawn
        for stale in list(self._plots)[:-_PLOTS_REMEMBERED]:
            self._plots.pop(stale, None)
        return drawn

    def _draw(self, cell: ViewCell) -> Drawn:
        scene = self._replayed(cell.run, cell.moment)
        state = ViewState(selection=cell.selection, probe_at=cell.probe_at)
        moment = scene.snapshot.count
        return Drawn(
            replace(scene, state=state).plot(cell.view, **cell.options),
            scene.experiment.stopping_at(moment),
            moment_phrase(scene.run.experiment, moment),
            moment == scene.run.latest.count,
        )


def _letters() -> Iterator[str]:
    for length in count(1):
        yield from map("".join, product(ascii_lowercase, repeat=length))


def cell_number(panel_name: str) -> int:
    """Which cell, from 0, gave the panel of this name in a composition's plot."""
    return int(panel_name.partition(" ")[0])


class Composition(Settings):
    """Cells in reading order, and how to arrange them. It names runs by id, and holds none of their data."""

    name: str = parameter("Figure", "Name", "It names the file, and is printed if Heading is ticked.")
    cells: tuple[ViewCell, ...] = ()
    columns: int = parameter(0, "Columns", "How many panels stand in a row.", low=0, high=60)
    """With 0, as many as suit the size."""
    letters: Literal["a b c", "A B C", "none"] = parameter("a b c", "Letters", "How the panels are lettered.")
    shared_keys: bool = parameter(
        True, "Share colour bars", "Draw maps of the same quantity on one scale, with one colour bar."
    )
    style: FigureStyle = FigureStyle(size="page", scale_bar=True, caption=False)

    @property
    def run_ids(self) -> set[str]:
        """The runs that it needs."""
        return {run for cell in self.cells for run in cell.runs}

    def plot(self, runs: SceneOf | Sources) -> Plot:
        """The whole figure as one plot, which the window can show and `save_figure` can write."""
        if not 0 < len(self.cells) <= MOST_CELLS:
            raise ViconError(f"A figure has from 1 to {MOST_CELLS:,} panels. This has {len(self.cells):,}.")
        sources = runs if isinstance(runs, Sources) else Sources(runs)
        drawn = [sources.drawn(cell) for cell in tracked(self.cells, "Drawing")]
        own_panels = [_panels_of(cell, each.plot) for cell, each in zip(self.cells, drawn, strict=True)]
        titles = _Titles(self.cells, drawn, own_panels, sources.names)
        letters, panels, captions = self._lettering(sum(map(len, own_panels))), {}, dict[str, list[str]]()
        for number, (cell, own) in enumerate(zip(self.cells, own_panels, strict=True)):
            for name, panel in own.items():
                letter, title = next(letters), titles.of(number, panel)
                span = cell.rows, cell.columns
                panels[f"{number} {name}"] = replace(panel, title=title, letter=letter, span=span)
                captions.setdefault(drawn[number].plot.caption, []).append(letter)
        caption = " ".join(
            f"({', '.join(marks)}) {text}" if any(marks) else text for text, marks in captions.items() if text
        )
        plot = Plot(self.name, panels, caption, self.columns)
        return sharing_scales(plot) if self.shared_keys else plot

    def _lettering(self, panel_count: int) -> Iterator[str]:
        for letter in _letters():
            unlettered = self.letters == "none" or panel_count == 1
            yield "" if unlettered else letter.upper() if self.letters == "A B C" else letter

    def save(self, path: str | Path, runs: SceneOf | Sources) -> None:
        """Write a PNG, SVG or PDF. A PNG carries each run's experiment, up to the last moment shown."""
        from .figure import save_figure

        sources = runs if isinstance(runs, Sources) else Sources(runs)
        plot = self.plot(sources)
        shown = _last_shown(self.cells, [sources.drawn(cell) for cell in self.cells])
        names = _run_names(shown, sources.names)
        experiments = {names[run]: experiment for run, experiment in shown.items()}
        alone = len(self.run_ids) == len(shown) == 1
        save_figure(plot, path, next(iter(shown.values())) if alone else experiments, **dict(self.style))


def _panels_of(cell: ViewCell, plot: Plot) -> Mapping[str, Panel]:
    if not cell.panel:
        return plot.panels
    refuse_unknown([cell.panel], plot.panels, "panel")
    return {cell.panel: plot.panels[cell.panel]}


def _last_shown(cells: Sequence[ViewCell], drawn: Sequence[Drawn]) -> dict[str, Experiment]:
    """Each run's experiment, as trained up to the last of its moments in the figure."""
    shown: dict[str, Experiment] = {}
    for cell, each in zip(cells, drawn, strict=True):
        if each.experiment and each.experiment.updates >= shown.get(cell.runs[0], each.experiment).updates:
            shown[cell.runs[0]] = each.experiment
    return shown


def _run_names(shown: Mapping[str, Experiment], given: Mapping[str, str]) -> dict[str, str]:
    if shown.keys() <= given.keys():
        return dict(given)
    return dict(zip(shown, distinguishing_names(list(shown.values())), strict=True)) | dict(given)


class _Titles:
    """A panel's title says what the others do not share: its run, its moment, or its kind of view."""

    def __init__(
        self,
        cells: Sequence[ViewCell],
        drawn: Sequence[Drawn],
        panels: Sequence[Mapping[str, Panel]],
        names: Mapping[str, str],
    ) -> None:
        self._cells, self._drawn, self._panels = cells, drawn, panels
        shown = _last_shown(cells, drawn)
        self._names = _run_names(shown, names) if len(shown) > 1 else {}
        self._timed = {
            (cell.run, cell.view) for cell, each in zip(cells, drawn, strict=True) if not each.is_latest
        }
        self._kinds = Counter(panel.title for own in panels for panel in own.values())

    def of(self, number: int, panel: Panel) -> str:
        cell, drawn = self._cells[number], self._drawn[number]
        if cell.title:
            return cell.title if len(self._panels[number]) == 1 else f"{cell.title}: {panel.title}"
        name, when = self._names.get(cell.run), drawn.when if (cell.run, cell.view) in self._timed else ""
        # A colour key already names the quantity, so a title need only tell like panels apart.
        keyed = self._kinds[panel.title] > 1 and panel.image and panel.image.key
        kind = "" if (name or when) and (keyed or len(self._kinds) == 1) else panel.title
        return ": ".join(filter(None, [name, ", ".join(filter(None, [kind, when]))]))
