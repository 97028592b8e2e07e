"""Undo and Redo: the way back through the runs that were shown, and through deletions."""

from collections.abc import Sequence
from typing import NamedTuple

from vicon_core.workspace import RunRecord

from .session import Session

_MOST_STEPS = 200


class Step(NamedTuple):
    """The run to go back to, and any runs whose deletion is part of the step."""

    run_id: str
    deleted: tuple[str, ...] = ()


class History:
    """It holds only ids. A run that has dropped out of it is still in the workspace."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.past: list[Step] = []
        self.future: list[Step] = []
        session.leaving.connect(lambda run_id: self._record(Step(run_id)))

    def _record(self, step: Step) -> None:
        self.past = [*self.past, step][-_MOST_STEPS:]
        self.future = []

    def _leads_somewhere(self, step: Step) -> bool:
        session = self._session
        return bool(step.deleted) or (step.run_id != session.wanted_id and step.run_id in session.workspace)

    @property
    def can_undo(self) -> bool:
        """Whether Undo would do anything."""
        return any(map(self._leads_somewhere, reversed(self.past)))

    @property
    def can_redo(self) -> bool:
        """Whether Redo would do anything."""
        return any(map(self._leads_somewhere, reversed(self.future)))

    def earlier(self) -> list[RunRecord]:
        """The other runs: first those that were showing, from the latest back, and then the newest."""
        session = self._session
        ids = [*(record.id for record in session.workspace.runs), *(step.run_id for step in self.past)]
        others = (each for each in reversed(ids) if each != session.wanted_id and each in session.workspace)
        return [session.workspace.record(run_id) for run_id in dict.fromkeys(others)]

    def undo(self) -> None:
        """Go back a step."""
        self._travel(self.past, self.future, deleting=False)

    def redo(self) -> None:
        """Go forward again."""
        self._travel(self.future, self.past, deleting=True)

    def _travel(self, source: list[Step], destination: list[Step], deleting: bool) -> None:
        while source and not self._leads_somewhere(source[-1]):
            source.pop()
        if source:
            step = source.pop()
            destination.append(Step(self._session.wanted_id, step.deleted))
            self._session.workspace.edit(step.deleted, deleted=deleting)
            self._go_to(step.run_id)

    def delete(self, run_ids: Sequence[str]) -> None:
        """Take runs off the list. If the one that is showing goes, the one before it is shown."""
        self._record(Step(self._session.wanted_id, tuple(run_ids)))
        self._session.workspace.delete(*run_ids)
        self._go_to(self._session.wanted_id)

    def _go_to(self, run_id: str) -> None:
        session = self._session
        wishes = [run_id, session.wanted_id, *(record.id for record in self.earlier())]
        target = next((each for each in wishes if each in session.workspace), "")
        if not target:
            session.start(session.experiment.began_as or session.first)
        elif target != session.wanted_id:
            session.return_to(target)
