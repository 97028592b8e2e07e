"""Puts a lesson's experiments on the screen, training no more than it must."""

from PySide6.QtCore import QObject, Signal

from vicon_core.experiment import Experiment

from ..panels.view_tabs import ViewTabs
from ..workspace.selection import Selection
from ..workspace.session import Session
from .source import Setup


def _up_to(experiment: Experiment, count: int) -> Experiment:
    """What decides its first `count` inputs."""
    return experiment.as_trained(count).model_copy(update={"horizon": experiment.fixed_horizon})


class Bench(QObject):
    """It follows what the session shows, since the student is free to do other things at any time."""

    changed = Signal()

    def __init__(self, session: Session, selection: Selection, tabs: ViewTabs) -> None:
        super().__init__()
        self._session = session
        self._selection = selection
        self._tabs = tabs
        self._finished: dict[str, Experiment] = {}
        self._awaited: tuple[Setup, str] | None = None
        session.frame_changed.connect(self._follow)

    def is_showing(self, setup: Setup) -> bool:
        """Whether this is the experiment on screen, or on its way there."""
        awaited = self._awaited is not None and self._awaited[0] is setup and self._session.preparing
        return awaited or self._session.experiment == setup.experiment

    def finished_run(self, setup: Setup) -> str:
        """The id of a run that has taken this experiment to its end, if there is one."""
        runs = (run_id for run_id, experiment in self._finished.items() if experiment == setup.experiment)
        return next((run_id for run_id in runs if run_id in self._session.workspace), "")

    def show(self, setup: Setup, *, beside: str = "", afresh: bool = False) -> None:
        """Show an experiment, with the run `beside` it. With `afresh`, no earlier result of it is reused."""
        session, wanted = self._session, setup.experiment
        self._awaited = setup, beside
        self._selection.select([session.wanted_id])
        if not afresh and (run_id := self.finished_run(setup)):
            session.show_run(run_id)
            self._follow()
        elif not beside and self._leads_to(wanted):
            session.worker.alter(lambda simulation: simulation.reschedule(wanted))
            session.worker.play(True)
        else:
            session.start(wanted)

    def _leads_to(self, wanted: Experiment) -> bool:
        """Whether the run on screen is the beginning of this experiment, and would lose nothing to it."""
        session = self._session
        if session.preparing or not session.frame or session.experiment.updates > wanted.updates:
            return False
        run = session.frame.scene.run
        reach = run.experiment.updates
        return run.latest.count < wanted.updates and _up_to(run.experiment, reach) == _up_to(wanted, reach)

    def _follow(self) -> None:
        session = self._session
        if session.preparing or not session.frame:
            return
        run = session.frame.scene.run
        self._finished.pop(session.run_id, None)
        # A lesson has only bundled images. To hold on to the user's would keep them in memory.
        if run.latest.count >= run.experiment.updates and all(each.bundled for each in run.experiment.images):
            self._finished[session.run_id] = run.experiment
        if self._awaited and run.experiment == self._awaited[0].experiment:
            (setup, beside), self._awaited = self._awaited, None
            session.look(options=setup.options, selection=None)
            self._selection.select([beside, session.run_id])
            self._tabs.show_view(setup.view)
        self.changed.emit()
