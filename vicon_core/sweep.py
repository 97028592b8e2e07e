"""Runs one experiment over a grid of parameter values and seeds."""

import hashlib
import itertools
import math
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Event
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from .errors import ViconError
from .experiment import Experiment
from .machine import cores, free_memory
from .parameters import as_text, refuse_unknown
from .plots.colours import SERIES
from .plots.plot import Curve, Image, Layer, Panel, Points
from .simulation import Simulation, memory_needed
from .views import Plot, Scene

MOST_TRIALS = 10_000
_PREDICTIONS = {"wavelength": ("predicted_wavelength", "equation 4")}


@dataclass(frozen=True)
class Trial:
    values: tuple[Any, ...]
    experiment: Experiment

    @cached_property
    def id(self) -> str:
        """Names everything that decides the result."""
        bare = self.experiment.with_changes(title="", description="", preset_name="")
        return "t" + hashlib.sha256(bare.to_toml().encode()).hexdigest()[:15]


@dataclass(frozen=True)
class Outcome:
    """A finished trial's measures and its main map; or the reason why it failed."""

    trial: Trial
    measures: Mapping[str, float]
    panel: Panel | None = None
    error: str = ""


class _Cancelled(Exception):
    pass


def run_trial(
    experiment: Experiment, cancelled: Event | None = None
) -> tuple[dict[str, float], Panel | None, str]:
    def check(_: int) -> None:
        if cancelled and cancelled.is_set():
            raise _Cancelled

    try:
        scene = Scene.of(Simulation(experiment, threads=1).train(progress=check))
    except ViconError as error:
        return {}, None, str(error)
    main = next(key for key, view in scene.views.items() if view.place == "main")
    return scene.measures(), next(iter(scene.plot(main).panels.values())), ""


class Sweep:
    """`vary` maps one or two parameters to their values. Seeds count up from the experiment's."""

    def __init__(self, experiment: Experiment, vary: Mapping[str, Sequence[Any]], seeds: int = 1) -> None:
        refuse_unknown(vary, experiment.all_parameters().keys() - {"seed"})
        if not 1 <= len(vary) <= 2 or not all(len(values) for values in vary.values()):
            raise ViconError("A sweep varies one or two parameters, each over at least one value.")
        if not 1 <= seeds * math.prod(map(len, vary.values())) <= MOST_TRIALS:
            raise ViconError(f"A sweep has from 1 to {MOST_TRIALS:,} runs. Change the seeds or the values.")
        self.keys, self.seeds = tuple(vary), seeds
        cells = {}
        for given in itertools.product(*vary.values()):
            cell = experiment.with_changes(**dict(zip(self.keys, given, strict=True)))
            cells[tuple(cell.values_at()[key] for key in self.keys)] = cell
        self.axes = [list(dict.fromkeys(values)) for values in zip(*cells, strict=True)]
        self.trials = [
            Trial(values, cell.with_changes(seed=experiment.seed + number))
            for number in range(seeds)
            for values, cell in cells.items()
        ]

    def run(
        self,
        executor: Executor | None = None,
        skip: Collection[str] = (),
        poll: Callable[[], object] | None = None,
    ) -> Generator[Outcome, None, None]:
        """Yield outcomes as they finish, leaving out trials whose id is in `skip`.

        By default it uses a thread on each core. `poll` is called while waiting, and may raise to stop.
        """
        pending: dict[Future[Any], Trial] = {}
        with ExitStack() as stack:
            extras = []
            if executor is None:
                largest, cancelled = max(memory_needed(trial.experiment) for trial in self.trials), Event()
                stack.enter_context(threadpool_limits(1))
                executor = stack.enter_context(
                    ThreadPoolExecutor(max(1, min(cores(), free_memory() // largest)))
                )
                stack.callback(cancelled.set)
                extras = [cancelled]
            stack.callback(lambda: [future.cancel() for future in pending])
            for trial in self.trials:
                if trial.id not in skip:
                    pending[executor.submit(run_trial, trial.experiment, *extras)] = trial
            while pending:
                for future in wait(pending, 0.1, FIRST_COMPLETED).done:
                    yield Outcome(pending.pop(future), *future.result())
                if poll:
                    poll()

    def summary(self, outcomes: Sequence[Outcome], measure: str) -> Plot:
        """The measure's mean over seeds, with a band of one standard deviation."""
        first, others = self.axes[0], self.axes[1] if len(self.axes) > 1 else [None]
        numbers = [value[0] if isinstance(value, tuple) and len(value) == 1 else value for value in first]
        numeric = all(type(number) in (int, float) for number in numbers)
        x = np.array(numbers if numeric else range(len(first)), float)
        order, layers = np.argsort(x), dict[str, Layer]()

        def statistics(name: str, other: Any) -> np.ndarray:
            cells = [
                [
                    o.measures[name]
                    for o in outcomes
                    if name in o.measures and o.trial.values in ((value,), (value, other))
                ]
                for value in first
            ]
            return np.array(
                [(np.mean(c), np.std(c, ddof=len(c) > 1)) if c else (np.nan, np.nan) for c in cells]
            )[order].T

        for other, colour in zip(others, itertools.cycle(SERIES)):
            label = "measured" if other is None else f"{self.keys[1]} {as_text(other)}"
            mean, spread = statistics(measure, other)
            layers[label] = Curve(x[order], mean, label, colour, spread=spread)
            layers[f"{label} points"] = Points(x[order], mean, colour=colour)
            if measure in _PREDICTIONS:
                name, source = _PREDICTIONS[measure]
                layers[f"{label} predicted"] = Curve(
                    x[order],
                    statistics(name, other)[0],
                    source if other == others[0] else "",
                    colour,
                    dashed=True,
                )
        ticks = None if numeric else dict(zip(x.tolist(), map(as_text, first), strict=True))
        title = f"{measure} against {self.keys[0]}".replace("_", " ").capitalize()
        panel = Panel(title, layers, self.keys[0], measure.replace("_", " "), x_ticks=ticks)
        return Plot(
            title,
            {"summary": panel},
            f"Mean and standard deviation over {self.seeds} seed{'s' * (self.seeds > 1)}.",
        )

    def maps(self, outcomes: Sequence[Outcome], seed_number: int = 0) -> Plot:
        """One seed's maps, each keyed by its trial's id. Those still to come are empty."""
        count, done = len(self.trials) // self.seeds, {outcome.trial.id: outcome for outcome in outcomes}
        panels = {}
        for trial in self.trials[seed_number * count : (seed_number + 1) * count]:
            title, outcome = (
                ", ".join(f"{k} {as_text(v)}" for k, v in zip(self.keys, trial.values, strict=True)),
                done.get(trial.id),
            )
            panel = outcome and outcome.panel
            if not panel:
                panels[trial.id] = Panel(f"{title} (failed)" if outcome and outcome.error else title, {})
                continue
            bare = {
                key: replace(layer, key="") if isinstance(layer, Image) else replace(layer, label="")
                for key, layer in panel.layers.items()
            }
            panels[trial.id] = replace(panel, title=title, layers=bare, x_label="", y_label="", space="")
        return Plot("Sweep", panels, columns=len(self.axes[1]) if len(self.axes) > 1 else 0)

    def table(self, outcomes: Sequence[Outcome]) -> list[list[Any]]:
        """A heading, then a row for each outcome in the order of the trials."""
        names = list(dict.fromkeys(name for outcome in outcomes for name in outcome.measures))
        done = {outcome.trial.id: outcome for outcome in outcomes}
        rows = [
            [
                *map(as_text, trial.values),
                trial.experiment.seed,
                *(outcome.measures.get(name, "") for name in names),
                outcome.error,
                trial.id,
            ]
            for trial in self.trials
            if (outcome := done.get(trial.id))
        ]
        return [[*self.keys, "seed", *names, "error", "trial"], *rows]


def equation_4() -> tuple[Experiment, dict[str, list[int]], int]:
    """The arguments of a sweep of wavelength against neighbourhood, on a line long enough to measure it."""
    return Experiment.preset("stripes-1d", network=200, updates=4000), {"neighbourhood": [3, 5, 7, 9, 13]}, 5


def leading_measure(outcomes: Sequence[Outcome]) -> str:
    """The measure that a sweep plots unless another is asked for."""
    names = [name for outcome in outcomes for name in outcome.measures]
    return next((name for name in ("wavelength", "neighbour_difference", *names) if name in names), "")
