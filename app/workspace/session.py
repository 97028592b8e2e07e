"""The state that every part of the window shares, and the commands that change it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from vicon_core.errors import ViconError, explain
from vicon_core.experiment import MOST_UPDATES, Experiment, Stage
from vicon_core.inputs.picture import Picture
from vicon_core.plots.combine import side_by_side
from vicon_core.run import Run
from vicon_core.simulation import require_room
from vicon_core.views import Plot, Scene, ViewState

from .history import Entry, History, SavedAs, preset_of
from .threads import CancelledError, Job, Jobs, Mailbox, Painter
from .worker import Frame, Worker

_STEPS_IN_A_RUN = 100


@dataclass(frozen=True)
class Notice:
    """A message that stays until it is dismissed, with buttons by their labels."""

    text: str
    actions: Sequence[tuple[str, Callable[[], object]]] = ()
    is_problem: bool = True


@dataclass(frozen=True)
class _Opening:
    """A run that the worker has been asked for, and where the run that it displaces should go."""

    experiment: Experiment
    keep: Callable[[Entry], None]
    give_back: Callable[[], None] | None = None
    job: Job = field(default_factory=lambda: Job("Preparing the run"))


class Session(QObject):
    frame_changed = Signal()
    experiment_changed = Signal()
    view_changed = Signal()
    neuron_selected = Signal()
    started = Signal()
    status = Signal(str)
    reading = Signal(str)
    """The values under the pointer."""
    notice = Signal(object)

    def __init__(self, experiment: Experiment) -> None:
        super().__init__()
        self.frame: Frame | None = None
        self.pinned: Frame | None = None
        self.view_state, self.history = ViewState(), History()
        self.own_images: tuple[Picture, ...] = ()
        self.saved_as: dict[int, SavedAs] = {}
        self._first, self._last_id = experiment, 0
        self._opening: dict[int, _Opening] = {}
        self.mailbox = Mailbox()
        self.jobs, self.painter = Jobs(self.mailbox, self.report), Painter(self.mailbox, self.report)
        self.worker = Worker(self.mailbox, self)

    def close(self) -> None:
        self.mailbox.close()
        for opening in self._opening.values():
            opening.job.cancel()
        self.jobs.stop()
        self.worker.stop()
        self.painter.stop()

    @property
    def preparing(self) -> bool:
        return bool(self._opening)

    @property
    def tasks(self) -> list[Job]:
        """What the user is waiting for, and may cancel."""
        jobs = [*(opening.job for opening in self._opening.values()), *self.jobs.running]
        return [job for job in jobs if job.title and not job.cancelled.is_set()]

    @property
    def experiment(self) -> Experiment:
        """The one last asked for, unless it was refused."""
        if self._opening:
            return self._opening[max(self._opening)].experiment
        return self.shown_experiment

    @property
    def shown_experiment(self) -> Experiment:
        return self.frame.scene.run.experiment if self.frame else self._first

    @property
    def count(self) -> int:
        return self.frame.scene.snapshot.count if self.frame and not self._opening else 0

    @property
    def playing(self) -> bool:
        return self.frame is not None and self.frame.playing

    @property
    def scene(self) -> Scene | None:
        return replace(self.frame.scene, state=self.view_state) if self.frame else None

    def entry(self, frame: Frame) -> Entry:
        return Entry(frame.scene.run, frame.seconds, self.saved_as.get(frame.run_id))

    def work_at_risk(self) -> list[Entry]:
        """The current run if it is worth keeping, and any long run that only Undo or Pin holds."""
        at_risk = [entry for entry in ([self.entry(self.frame)] if self.frame else []) if entry.worth_keeping]
        earlier = [
            *self.history.undo,
            *self.history.redo,
            *([self.entry(self.pinned)] if self.pinned else []),
        ]
        for entry in sorted(earlier, key=lambda entry: -entry.run.latest.count):
            kept: list[SavedAs | Entry] = [*self.saved_as.values(), *at_risk]
            if entry.long and not any(other.covers(entry.run) for other in kept):
                at_risk.append(entry)
        return at_risk

    def drawing(self) -> Callable[..., Plot]:
        """A function for any thread, which draws a view as things stand now, beside the pinned run's."""
        scene, pinned = self.scene, self.pinned and replace(self.pinned.scene, state=self.view_state)
        assert scene

        def draw(key: str, compare: bool = True) -> Plot:
            if not (compare and pinned and key in pinned.views):
                return scene.plot(key)
            # Both are probed with one image, whichever each was trained on.
            state = replace(
                scene.state, probe_image=scene.state.probe_image or next(iter(scene.experiment.images), None)
            )
            return side_by_side(
                {"Pinned": replace(pinned, state=state).plot(key), "Current": scene.plot(key)}
            )

        return draw

    # Starting runs

    def start(self, experiment: Experiment, *, hurried: bool = False) -> None:
        self._open(experiment, _Opening(experiment, self.history.record), play=True, hurried=hurried)

    def open_run(self, run: Run, saved_as: SavedAs | None = None, seconds: float = 0) -> None:
        self._take_up(Entry(run, seconds, saved_as), _Opening(run.experiment, self.history.record))

    def choose_preset(self, name: str) -> None:
        """The user's own images stay, even through presets that take none."""
        preset = Experiment.preset(name)
        self._note_images(self.experiment)
        if preset.images and self.own_images:
            self.status.emit("Training on your own images. Run ▸ Restore Preset brings back the preset's.")
            preset = preset.with_images(self.own_images)
        self.start(preset)

    def _note_images(self, experiment: Experiment) -> None:
        if experiment.images:
            self.own_images = () if all(each.bundled for each in experiment.images) else experiment.images

    def restore_preset(self) -> None:
        self.own_images = ()
        self.start(preset_of(self.experiment) or self.experiment)

    def train_on(self, pictures: Sequence[Picture]) -> None:
        experiment, preset = self.afresh(), preset_of(self.experiment)
        changes = {}
        if preset and tuple(pictures) == preset.images:
            changes = {
                key: preset.values_at()[key]
                for key, known in preset.all_parameters().items()
                if known.group == "Images"
            }
        self.start(experiment.with_images(pictures, **changes))

    def restart(self, **changes: Any) -> None:
        experiment = self.afresh().with_changes(**changes)
        require_room(experiment)
        self.start(experiment)
        replays = " Its stages will replay." if experiment.stages else ""
        self.status.emit(f"The run has restarted.{replays} Undo brings the last one back.")

    def new_seed(self) -> None:
        self.restart(seed=(self.experiment.seed + 1) % 2**31)

    def afresh(self) -> Experiment:
        """The experiment from its start. A change that has had no training yet applies from the start."""
        experiment, preset = self.experiment, preset_of(self.experiment)
        untried = [s for s in experiment.stages if s.at == self.count and not (preset and s in preset.stages)]
        kept = [stage for stage in experiment.stages if stage not in untried]
        return experiment.with_changes(stages=kept, **(untried[0].changes if untried else {}))

    def undo(self) -> None:
        self._travel(self.history.undo, self.history.redo)

    def redo(self) -> None:
        self._travel(self.history.redo, self.history.undo)

    def _travel(self, source: list[Entry], destination: list[Entry]) -> None:
        if source:
            entry = source.pop()
            self._take_up(
                entry, _Opening(entry.run.experiment, destination.append, lambda: source.append(entry))
            )

    def _take_up(self, entry: Entry, opening: _Opening) -> None:
        self._open(entry.run, opening, play=False, seconds=entry.seconds)
        if entry.saved_as:
            self.saved_as[self._last_id] = entry.saved_as

    def _open(self, source: Experiment | Run, opening: _Opening, **how: Any) -> None:
        self._last_id += 1
        self._opening[self._last_id] = opening
        self.worker.open(self._last_id, source, opening.job, **how)
        self.started.emit()
        self.experiment_changed.emit()

    # Steering the current run

    def set_parameter(self, key: str, value: Any) -> None:
        """Raises `ViconError` at once for a value that is not allowed."""
        if key == "updates":
            self.experiment.with_changes(updates=value)
        elif self.experiment.all_parameters()[key].live and self.count:
            self.experiment.with_stage(self.count, **{key: value})
        else:
            self.restart(**{key: value})
            return
        self.worker.alter(lambda simulation: simulation.change(**{key: value}))
        self.status.emit(
            "Changed from this point on."
            + ("" if self.playing else " Run or Train Further to see its effect.")
        )

    def set_stages(self, stages: Sequence[Stage]) -> None:
        self.experiment.with_changes(stages=()).with_stages(stages)
        self.worker.alter(lambda s: s.reschedule(s.experiment.with_changes(stages=()).with_stages(stages)))

    def toggle_playing(self) -> None:
        if self.playing or self.count < self.experiment.updates:
            self.worker.play(not self.playing)
        else:
            self.train_further()

    def _length(self) -> int:
        return max(self.experiment.fixed_horizon, _STEPS_IN_A_RUN)

    def step(self) -> None:
        self.worker.step(self._length() // _STEPS_IN_A_RUN)

    def train_further(self) -> None:
        more = self._length()
        self.worker.alter(
            lambda s: s.change(updates=min(max(s.count, s.experiment.updates) + more, MOST_UPDATES))
        )
        self.worker.play(True)

    # Looking

    def look(self, **changes: Any) -> None:
        self.view_state = replace(self.view_state, **changes)
        if changes.get("selection"):
            self.neuron_selected.emit()
        self.view_changed.emit()

    def pin(self, pinned: bool) -> None:
        """A long run that is unpinned goes to Undo, as it may be held nowhere else."""
        released = self.pinned and self.entry(self.pinned)
        if released and released.long and self.frame and not self.entry(self.frame).covers(released.run):
            self.history.record(released)
        self.pinned = self.frame if pinned else None
        self.view_changed.emit()

    # Telling the user

    def report(self, error: Exception) -> None:
        self.notice.emit(Notice(explain(error)))

    def export(self, path: Path, work: Callable[[Job], object]) -> None:
        self.jobs.start(
            "Exporting", work, lambda _: self.status.emit(f"Exported to {path}."), outlasts_closing=True
        )

    def attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except (ViconError, OSError) as error:
            self.report(error)

    # From the worker

    def on_frame(self, frame: Frame) -> None:
        before, self.frame = self.frame, frame
        opened = self._opening.pop(frame.run_id, None) is not None
        if opened:
            self._note_images(frame.scene.run.experiment)
        old, new = (before or frame).scene, frame.scene
        if old.experiment.images != new.experiment.images:
            self.view_state = replace(self.view_state, probe_image=None)
        plans = [(s.run.experiment, s.run.experiment.changes_at(s.snapshot.count)) for s in (old, new)]
        if opened or plans[0] != plans[1]:
            self.experiment_changed.emit()
        self.frame_changed.emit()

    def on_displaced(self, frame: Frame, by_run_id: int) -> None:
        opening = self._opening.get(by_run_id) if by_run_id != frame.run_id else None
        (opening.keep if opening else self.history.record)(self.entry(frame))

    def on_failure(self, error: Exception, run_id: int) -> None:
        refused, actions = self._opening.pop(run_id, None), []
        if refused and refused.give_back:
            refused.give_back()
        elif refused and isinstance(error, ViconError) and error.remedy:
            cured = refused.experiment.with_changes(**error.remedy)
            actions = [(error.remedy_label, lambda: self.start(cured))]
        self.experiment_changed.emit()
        if not isinstance(error, CancelledError):
            self.notice.emit(Notice(explain(error), actions))
