"""Keeps copies of long runs, and offers them back if the program did not close properly."""

import secrets
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import platformdirs
from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from vicon_core.run import Run
from vicon_core.storage import load_run, save_run

from ..dialogs import ask
from .history import LONG_RUN_SECONDS, Entry
from .session import Notice, Session
from .threads import Job

_EVERY_MILLISECONDS = 15_000


def _try_lock(folder: Path) -> QLockFile | None:
    """A folder's lock is held for as long as the window that writes there is alive."""
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


class Autosave(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(session)
        self._window, self._session = window, session
        self._root = platformdirs.user_state_path("vicon-explorer", appauthor=False) / "autosave"
        self._folder = self._root / secrets.token_hex(6)
        self._locks: dict[Path, QLockFile | None] = {}
        self._saved: Run | None = None
        self._job: Job | None = None
        self._timer = QTimer(self, interval=_EVERY_MILLISECONDS)
        self._timer.timeout.connect(self.save)
        self._timer.start()

    def save(self) -> None:
        frame = self._session.frame
        if not frame or frame.scene.run is self._saved or self._job in self._session.jobs.running:
            return
        entry, path = self._session.entry(frame), self._folder / f"{frame.run_id:06}.vicon"
        if entry.long and entry.unsaved:
            if self._folder not in self._locks:
                self._folder.mkdir(parents=True, exist_ok=True)
                self._locks[self._folder] = _try_lock(self._folder)
            self._saved = entry.run
            self._job = self._session.jobs.start("", lambda job: save_run(entry.run, path, job.progress))

    def offer_recovery(self) -> None:
        left = {
            folder: lock
            for folder in sorted(self._root.glob("*"))
            if any(folder.glob("*.vicon")) and (lock := _try_lock(folder))
        }
        if not left:
            return
        files = sorted(
            (file for folder in left for file in folder.glob("*.vicon")),
            key=lambda file: file.stat().st_mtime,
        )

        def recovered(runs: list[Run]) -> None:
            for run in runs:
                self._session.open_run(run, seconds=LONG_RUN_SECONDS)
            # The files go when this window closes properly, having asked about unsaved work.
            self._locks.update(left)

        def recover() -> None:
            self._session.jobs.start("Recovering", lambda _: [load_run(file) for file in files], recovered)

        def discard() -> None:
            text, buttons = "Delete the kept work for good?", ask.Button.Discard | ask.Button.Cancel
            if ask.question(self._window, text, buttons, ask.Button.Cancel) == ask.Button.Discard:
                _remove(left)
            else:
                self._session.notice.emit(offer)

        text = "VICON Explorer did not close properly, and an unsaved run was kept."
        text += f" Undo reaches {len(files) - 1} more." if len(files) > 1 else ""
        offer = Notice(text, [("Recover", recover), ("Discard…", discard)], is_problem=False)
        self._session.notice.emit(offer)

    def close(self, unsaved: Sequence[Entry]) -> None:
        """Remove the copies, but keep these runs for the next start."""
        self._timer.stop()
        for number, entry in enumerate(reversed(unsaved)):
            folder = self._folder.with_name(f"{self._folder.name}-kept")
            folder.mkdir(parents=True, exist_ok=True)
            save_run(entry.run, folder / f"{number}.vicon")
        _remove(self._locks)


def _remove(folders: Mapping[Path, QLockFile | None]) -> None:
    for folder, lock in folders.items():
        if lock:
            lock.unlock()
        shutil.rmtree(folder, ignore_errors=True)
