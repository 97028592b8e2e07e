"""The runs that are selected. One is simply shown; several are compared."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from vicon_core.comparison import MOST_COMPARED
from vicon_core.errors import MissingPluginError, ViconError, explain
from vicon_core.progress import tracked
from vicon_core.views import Scene

from .history import History
from .notice import Notice, notes_notice
from .session import Session
from .threads import CancelledError, Job

_HARDLY_BEGUN = 0.5


class Selection(QObject):
    """While runs are compared, a new run takes the place of the one that was showing."""

    changed = Signal()
    comparison_begun = Signal()

    def __init__(self, session: Session, history: History) -> None:
        super().__init__()
        self._session = session
        self._history = history
        self.ids: list[str] = []
        self._loading: Job | None = None
        session.run_changed.connect(self._follow)
        session.refused.connect(self._offer_ways_out)
        session.keeper.listed.connect(self._drop_deleted)

    def select(self, run_ids: Sequence[str], lead: str = "") -> None:
        """Select these runs. Unless one of them is showing already, `lead` or the first is opened."""
        session = self._session
        self.ids = [run_id for run_id in dict.fromkeys(run_ids) if run_id in session.workspace]
        if self.ids and session.wanted_id not in self.ids:
            session.show_run(lead if lead in self.ids else self.ids[0])
        if len(self.ids) > MOST_COMPARED:
            session.status.emit(f"{len(self.ids):,} runs are selected. Up to {MOST_COMPARED} are compared.")
        self._compare()

    def toggle_comparison(self) -> None:
        """Compare the run that is showing with the one before it; or stop comparing."""
        shown = self._session.wanted_id
        if len(self.ids) > 1:
            self.select([shown])
        elif earlier := self._history.earlier():
            # Changing two parameters in turn leaves a run between them that has hardly begun.
            worthwhile = (run for run in earlier if run.kept or run.count >= _HARDLY_BEGUN * run.updates)
            self.select([next(worthwhile, earlier[0]).id, shown])
        else:
            raise ViconError("There is only one run so far. Change a parameter or the preset, then compare.")

    @property
    def is_settled(self) -> bool:
        """Whether the run that was last asked for is in the list yet."""
        return self._session.wanted_id in self._session.workspace

    @property
    def all_kept(self) -> bool:
        """Whether every selected run is kept."""
        return bool(self.ids) and all(self._session.workspace.record(each).kept for each in self.ids)

    def toggle_kept(self) -> None:
        """Keep the selected runs; or if they all are kept, stop keeping them."""
        self._session.workspace.edit(self.ids, kept=not self.all_kept)

    def delete(self, run_ids: Sequence[str] = ()) -> None:
        """Delete these runs, or else the selected ones, until Undo brings them back."""
        session = self._session
        if run_ids := list(run_ids or self.ids):
            what = (
                f"{len(run_ids):,} runs" if run_ids[1:] else f"“{session.workspace.record(run_ids[0]).name}”"
            )
            self._history.delete(run_ids)
            self._drop_deleted()
            session.status.emit(f"Deleted {what}. Undo brings {'them' if run_ids[1:] else 'it'} back.")

    def _drop_deleted(self) -> None:
        session = self._session
        left = [run_id for run_id in self.ids if run_id in session.workspace]
        if left != self.ids:
            self.ids = left or [run_id for run_id in [session.wanted_id] if run_id in session.workspace]
            self._compare()

    def _follow(self, earlier_id: str) -> None:
        shown = self._session.run_id
        if shown not in self.ids and not self._session.preparing:
            replaced = earlier_id if earlier_id in self.ids else self.ids[-1] if self.ids else ""
            self.ids = [*(run_id for run_id in self.ids if run_id != replaced), shown]
        self._compare()

    def _compare(self) -> None:
        session = self._session
        if self._loading:
            self._loading.cancel()
        wanted = list(self.ids) if 1 < len(self.ids) <= MOST_COMPARED and session.run_id in self.ids else []
        shown = session.run_id
        scenes: dict[str, Scene | None] = {each: scene for each, scene in session.compared.items() if scene}
        scenes[shown] = None
        missing = [run_id for run_id in wanted if run_id not in scenes]
        problems: list[str] = []

        def load(_: Job) -> dict[str, Scene]:
            loaded = {}
            for run_id in tracked(missing, "Opening the runs to compare"):
                try:
                    loaded[run_id] = session.workspace.scene(run_id)
                except ViconError as error:
                    problems.append(str(error))
            return loaded

        def show(loaded: dict[str, Scene]) -> None:
            ready = scenes | loaded
            compared = {run_id: ready[run_id] for run_id in wanted if run_id in ready}
            were_compared = bool(session.compared)
            session.compared = compared if len(compared) > 1 else {}
            if were_compared or session.compared:
                session.view_changed.emit()
            if session.compared and not were_compared:
                self.comparison_begun.emit()
            if problems:
                session.notice.emit(notes_notice(problems, is_problem=True))

        show({})
        if missing:
            self._loading = session.jobs.start("Opening the runs to compare", load, show)
        self.changed.emit()

    def _offer_ways_out(self, run_id: str, error: Exception) -> None:
        session = self._session
        if not session.preparing and session.run_id not in session.workspace:
            session.start(session.first)
        if isinstance(error, CancelledError):
            return

        def train_again() -> None:
            session.jobs.start("Reading", lambda _: session.workspace.experiment(run_id), session.start)

        actions = [("Train It Again", train_again), ("Delete It", lambda: self.delete([run_id]))]
        session.notice.emit(Notice(explain(error), [] if isinstance(error, MissingPluginError) else actions))
