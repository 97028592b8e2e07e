"""The workspace's runs and sweeps, as a list to choose from."""

from contextlib import suppress
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QIcon, QPixmap

from vicon_core.errors import ViconError
from vicon_core.workspace import Project, RunRecord

from ...controls.theme import icon


def _two_lines(record: RunRecord) -> str:
    about = [record.title] * (record.name != record.title)
    return f"{record.name}\n{', '.join([*about, f'{record.count:,} inputs'])}"


def record_of(project: Project, run: str) -> RunRecord:
    """A run's record; or a bare one if its files are gone, so that its panels can still be removed."""
    try:
        return project.record(run)
    except ViconError:
        return RunRecord(run, "A missing run")


def thumbnail(project: Project, run: str) -> QIcon:
    """A run's main map, or a blank if it has none yet."""
    picture = QPixmap()
    with suppress(ViconError):
        picture.loadFromData(project.thumbnail(run))
    return QIcon(picture)


class Entry(NamedTuple):
    """One line: a run, or all the runs of a sweep."""

    text: str
    runs: tuple[str, ...]


class RunList(QAbstractListModel):
    """Sweeps, and then runs, the newest first. A thumbnail is read only when its line shows."""

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self._project, records = project, project.runs
        self.entries = [
            Entry(f"{sweep.name}\nA sweep of {len(runs):,} runs", runs)
            for sweep in reversed(project.sweeps)
            if len(runs := tuple(record.id for record in records if record.sweep == sweep.id)) > 1
        ]
        self.entries += [Entry(_two_lines(record), (record.id,)) for record in reversed(records)]
        self._icons: dict[int, QIcon] = {}

    def rowCount(self, parent: QModelIndex | QPersistentModelIndex | None = None) -> int:
        return len(self.entries)

    def data(
        self, index: QModelIndex | QPersistentModelIndex, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        text, runs = self.entries[index.row()]
        if role != Qt.ItemDataRole.DecorationRole:
            return text if role == Qt.ItemDataRole.DisplayRole else None
        if index.row() not in self._icons:
            self._icons[index.row()] = (
                icon("view-grid") if len(runs) > 1 else thumbnail(self._project, runs[0])
            )
        return self._icons[index.row()]
