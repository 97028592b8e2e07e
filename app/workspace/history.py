"""Runs that have left the screen, for Undo and Redo, and which runs are work worth keeping."""

from dataclasses import dataclass
from pathlib import Path

from vicon_core.experiment import Experiment, preset_names
from vicon_core.run import Run

LONG_RUN_SECONDS = 10.0
_BUDGET_BYTES = 1_000_000_000
_MOST_ENTRIES = 50


def preset_of(experiment: Experiment) -> Experiment | None:
    """The preset that this experiment began as."""
    preset = Experiment.preset(experiment.preset_name) if experiment.preset_name in preset_names() else None
    return preset if preset and preset.model.kind == experiment.model.kind else None


def _lies_on(earlier: Experiment, count: int, later: Experiment, later_count: int) -> bool:
    """Whether the first moment is on the timeline that ends in the second."""
    first, second = (
        (e.model, e.images, e.seed, e.fixed_horizon, [stage for stage in e.stages if stage.at < count])
        for e in (earlier, later)
    )
    return count <= later_count and first == second


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.is_file() else None


@dataclass(frozen=True)
class SavedAs:
    """A file, and the state of the run that is in it."""

    path: Path
    experiment: Experiment
    count: int
    stamp: tuple[int, int] | None

    @classmethod
    def of(cls, path: Path, run: Run) -> "SavedAs":
        return cls(path, run.experiment, run.latest.count, _stamp(path))

    @property
    def intact(self) -> bool:
        """Nothing else has been written there since."""
        return _stamp(self.path) == self.stamp

    def leads_to(self, run: Run) -> bool:
        """Whether `run` has only gone on from here, so that saving it over the file loses nothing."""
        return _lies_on(self.experiment, self.count, run.experiment, run.latest.count) and self.intact

    def covers(self, run: Run) -> bool:
        return _lies_on(run.experiment, run.latest.count, self.experiment, self.count) and self.intact

    def holds(self, run: Run) -> bool:
        return (self.count, self.experiment) == (run.latest.count, run.experiment) and self.intact


@dataclass(frozen=True, eq=False)
class Entry:
    run: Run
    seconds: float
    saved_as: SavedAs | None = None

    @property
    def unsaved(self) -> bool:
        return not (self.saved_as and self.saved_as.holds(self.run))

    @property
    def long(self) -> bool:
        return self.seconds >= LONG_RUN_SECONDS

    @property
    def worth_keeping(self) -> bool:
        """Unsaved, and more than a preset that a click would bring back."""
        experiment, preset = self.run.experiment, preset_of(self.run.experiment)
        if not self.unsaved or not self.run.latest.count:
            return False
        parts = ("model", "images", "stages")
        own = preset is None or any(getattr(experiment, part) != getattr(preset, part) for part in parts)
        return own or self.long or self.saved_as is not None

    def covers(self, run: Run) -> bool:
        return _lies_on(run.experiment, run.latest.count, self.run.experiment, self.run.latest.count)

    @property
    def size(self) -> int:
        return self.run.experiment.model.state_bytes() * len(self.run.checkpoints)


class History:
    def __init__(self) -> None:
        self.undo: list[Entry] = []
        self.redo: list[Entry] = []

    def record(self, entry: Entry) -> None:
        """A new action ends Redo, but a long run there is kept within reach."""
        self.undo += [*(kept for kept in self.redo if kept.long and kept.unsaved), entry]
        self.redo.clear()
        # The quickest to make again go first, and never the newest.
        while len(self.undo) > 1 and (
            len(self.undo) > _MOST_ENTRIES or sum(kept.size for kept in self.undo) > _BUDGET_BYTES
        ):
            self.undo.remove(
                min(self.undo[:-1], key=lambda kept: kept.seconds if kept.long and kept.unsaved else 0)
            )
