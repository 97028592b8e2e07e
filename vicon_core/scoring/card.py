"""A scorecard, and how it is filled in."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..errors import ViconError
from ..experiment import Experiment
from ..machine import one_blas_thread
from ..naming import numbered_if_alike
from ..plots.plot import Plot
from ..progress import report
from ..run import Run
from ..simulation import Simulation
from ..sweep import Trial
from ..sweep.execution import run_trials
from ..views import Scene
from . import rows
from .entrants import Entrant, Source, entrants_in, usual_entrants
from .figure import figure
from .rows import CONTROL, Row
from .scores import Score, noise_score

SEEDS = 3
MOST_SEEDS = 100
MOST_ENTRANTS = 35
_TASK = "Scoring"


@dataclass(frozen=True, eq=False)
class Scorecard:
    """Entrants with their scores so far. It never changes: `filling` yields ever fuller copies."""

    entrants: tuple[Entrant, ...]
    seeds: int = SEEDS
    scores: Mapping[str, Score] = field(default_factory=dict, repr=False)
    """By each trial's id. So a card with other entrants or seeds can take them over."""

    def __post_init__(self) -> None:
        if not 1 <= self.seeds <= MOST_SEEDS:
            raise ViconError(f"A scorecard has from 1 to {MOST_SEEDS} seeds, not {self.seeds}.")
        if len(self.entrants) > MOST_ENTRANTS:
            raise ViconError(f"A scorecard has room for {MOST_ENTRANTS} entries, not {len(self.entrants)}.")

    @cached_property
    def _trials(self) -> dict[Entrant, list[Trial]]:
        """The trials of each entrant, leaving out any that repeats an earlier one."""
        distinct: dict[tuple[str, ...], tuple[Entrant, list[Trial]]] = {}
        for entrant in self.entrants:
            trials = entrant.trials(self.seeds)
            distinct.setdefault(tuple(trial.id for trial in trials), (entrant, trials))
        return dict(distinct.values())

    @property
    def progress(self) -> tuple[int, int]:
        """How many maps are scored, and how many there are in all, apart from the control's."""
        ids = {trial.id for trials in self._trials.values() for trial in trials}
        return len(ids & self.scores.keys()), len(ids)

    def filling(self, executor: Executor | None = None) -> Iterator["Scorecard"]:
        """Train and measure whatever has no score, and yield the card after each step.

        Every entrant gets its first map before any gets its second. By default it uses a thread on each core.
        """
        scores = dict(self.scores)
        done, total = self.progress

        def tell() -> None:
            report(_TASK, done / (total or 1))

        for seed in range(self.seeds):
            tell()
            if _control_id(seed) not in scores:
                with one_blas_thread():
                    scores[_control_id(seed)] = noise_score(seed)
        waiting: list[tuple[int, Trial]] = []
        for entrant, trials in self._trials.items():
            if not isinstance(entrant.content, Run):
                waiting += enumerate(trials)
            elif trials[0].id not in scores:
                tell()
                scores[trials[0].id] = _score(entrant.content)
                done += 1
        yield replace(self, scores=dict(scores))
        waiting.sort(key=lambda numbered: numbered[0])
        untried = {trial.id: trial for _, trial in waiting if trial.id not in scores}
        with closing(run_trials(list(untried.values()), executor, tell)) as outcomes:
            for outcome in outcomes:
                scores[outcome.trial.id] = (
                    Score(remark=outcome.error, failed=True)
                    if outcome.error
                    else _score(outcome.run, outcome.measures)
                )
                done += 1
                yield replace(self, scores=dict(scores))

    @cached_property
    def rows(self) -> list[Row]:
        """Measured maps come first, then the control, and then the models."""
        control = {n: self.scores[_control_id(n)] for n in range(self.seeds) if _control_id(n) in self.scores}
        noise, *names = numbered_if_alike(["Band-pass noise", *(entrant.name for entrant in self._trials)])
        found = [Row(noise, "the control", CONTROL, control)]
        for name, (entrant, trials) in zip(names, self._trials.items(), strict=True):
            scores = {
                trial.experiment.seed: self.scores[trial.id] for trial in trials if trial.id in self.scores
            }
            found.append(Row(name, entrant.source, entrant.experiment.model.kind, scores))
        return sorted(found, key=lambda row: not row.first.from_animal)

    @property
    def failures(self) -> list[str]:
        """A sentence for each way in which an entrant's runs have failed."""
        failed = ((row, score) for row in self.rows for score in row.scores.values() if score.failed)
        return list(dict.fromkeys(f"{row.name} failed. {score.remark}" for row, score in failed))

    @property
    def experiments(self) -> dict[str, Experiment]:
        """Each entrant's first experiment by its name, for a figure to carry."""
        names = numbered_if_alike([entrant.name for entrant in self._trials])
        return {name: entrant.experiment for name, entrant in zip(names, self._trials, strict=True)}

    def plot(self) -> Plot:
        """The figure, which suits a slide."""
        return figure(self.rows)

    def table(self) -> list[list[Any]]:
        """A heading; the published values; then each row's means and standard deviations."""
        return rows.table(self.rows)

    def readable_table(self) -> list[list[str]]:
        """That table in rounded text, with each deviation beside its mean."""
        return rows.readable(self.table())

    def table_of_maps(self) -> list[list[Any]]:
        """A heading, then every measure of every map."""
        return rows.table_of_maps(self.rows)


def _control_id(seed: int) -> str:
    return f"{CONTROL} {seed}"


@one_blas_thread()
def _score(run: Run, measures: Mapping[str, float] | None = None) -> Score:
    scene = Scene.of(Simulation(run))
    return Score.of(scene.sheet, scene.measures() if measures is None else measures)


def planned(sources: Iterable[Source], seeds: int, only: bool) -> Scorecard:
    """The card that `scorecard` fills in."""
    named = [entrant for source in sources for entrant in entrants_in(source)]
    if only and not named:
        raise ViconError("Name the presets or files to score, or else score all the models.")
    return Scorecard((*([] if only else usual_entrants()), *named), seeds)


def scorecard(*sources: Source, seeds: int = SEEDS, only: bool = False) -> Scorecard:
    """Train every model that makes a map, and score it beside the animals and band-pass noise.

    `sources` are added to the card: presets, files, experiments, runs or measured maps. With `only`, they
    take the models' place. Each experiment is trained with `seeds` seeds, counting up from its own.
    The result has `plot()`, `table()` and `table_of_maps()`. Where a run fails, the tables say why.
    """
    *_, full = planned(sources, seeds, only).filling()
    return full
