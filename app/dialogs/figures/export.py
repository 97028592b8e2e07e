"""Exports views as figures, a file each."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from vicon_core.errors import ViconError
from vicon_core.export.style import FigureStyle
from vicon_core.plots.plot import Plot

from ...controls.widgets import describe
from ...workspace.session import Session
from ...workspace.threads import Job
from .. import ask
from .base import FileFormat, ViewDialog
from .preview import MakePlot


class ExportDialog(ViewDialog):
    """The views in `keys` start ticked."""

    choices: FileFormat

    def __init__(self, parent: QWidget, session: Session, keys: Sequence[str]) -> None:
        self.list = QListWidget()
        describe(self.list, "Views to export", "Tick the views to export.")
        super().__init__(parent, session, "Export Figures", FigureStyle(), FileFormat(), self.list)
        self._draw, self._comparing = session.drawing(), session.comparing()
        self._views = list(self.scene.views.values())
        for view in self._views:
            ticked = Qt.CheckState.Checked if view.key in keys else Qt.CheckState.Unchecked
            QListWidgetItem(view.title, self.list).setCheckState(ticked)
        self.list.setCurrentRow([view.key for view in self._views].index(keys[0]))
        self.list.itemChanged.connect(self.refresh)
        self.list.currentRowChanged.connect(self.refresh)
        self.refresh()

    def _ticked(self) -> list[str]:
        states = (self.list.item(row).checkState() for row in range(self.list.count()))
        return [
            view.key
            for view, state in zip(self._views, states, strict=True)
            if state == Qt.CheckState.Checked
        ]

    def plot_maker(self) -> MakePlot:
        keys, current, draw, limits = (
            self._ticked(),
            self._views[self.list.currentRow()].key,
            self._draw,
            self.limits,
        )

        def make() -> Plot:
            if not keys:
                raise ViconError("Tick the views to export.")
            return limits.applied(draw(current if current in keys else keys[0]))

        return make

    def export(self) -> None:
        keys, suffix, draw = self._ticked(), self.choices.format, self._draw
        experiment, comparing = self.scene.experiment, self._comparing
        style, limits = dict(self.figure_style), self.limits
        if len(keys) == 1:
            place = ask.file_to_save(self, "Export the Figure", f"{experiment.preset_name} {keys[0]}", suffix)
            paths = [place] if place else []
        else:
            place = ask.folder(self, "Export the Figures to a Folder")
            paths = [place / f"{key}.{suffix}" for key in keys] if place else []
        if not place or (len(paths) > 1 and not ask.may_overwrite(self, paths)):
            return

        def work(job: Job) -> None:
            from vicon_core.export.figure import save_figure

            refusals, compared = [], comparing().scenes if comparing else {}
            for number, (path, key) in enumerate(zip(paths, keys, strict=True)):
                job.progress(number / len(paths))
                shown = {name: scene.experiment for name, scene in compared.items() if key in scene.views}
                try:
                    save_figure(
                        limits.applied(draw(key)), path, shown if len(shown) > 1 else experiment, **style
                    )
                except ViconError as error:
                    refusals.append(f"{path.name} was not written. {error}")
            if refusals:
                raise ViconError(" ".join(refusals))

        self.session.export(place, work)
        self.accept()
