"""Exports views as figures: one, several, or several as one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from vicon_core.parameters import Settings, parameter
from vicon_core.plots.combine import lettered
from vicon_core.views import Plot

from ..controls.widgets import describe
from ..workspace.session import Session
from ..workspace.threads import Job
from . import ask
from .figure_dialog import FigureDialog


class ExportChoices(Settings):
    format: Literal["png", "svg", "pdf"] = parameter(
        "png", "Format", "A PNG carries its experiment. SVG and PDF keep type and lines sharp at any size."
    )
    arrangement: Literal["a file each", "one lettered figure"] = parameter(
        "a file each", "Arrange as", "How to write several views."
    )


class ExportDialog(FigureDialog):
    choices: ExportChoices

    def __init__(self, parent: QWidget, session: Session, keys: Sequence[str]) -> None:
        self.list = QListWidget()
        describe(self.list, "Views to export", "Tick the views to export.")
        super().__init__(parent, session, "Export Figures", ExportChoices(), self.list)
        self._draw, self._views = session.drawing(), list(self.scene.views.values())
        for view in self._views:
            QListWidgetItem(view.title, self.list).setCheckState(
                Qt.CheckState.Checked if view.key in keys else Qt.CheckState.Unchecked
            )
        self.list.setCurrentRow([view.key for view in self._views].index(keys[0]))
        self.list.itemChanged.connect(self.refresh)
        self.list.currentRowChanged.connect(self.refresh)
        self.refresh()

    def _ticked(self) -> list[str]:
        return [
            view.key
            for row, view in enumerate(self._views)
            if self.list.item(row).checkState() == Qt.CheckState.Checked
        ]

    def _figures(self) -> dict[str, Callable[[], Plot]]:
        keys, draw = self._ticked(), self._draw
        if len(keys) > 1 and self.choices.arrangement == "one lettered figure":
            return {"figure": lambda: lettered([draw(key) for key in keys])}
        return {key: partial(draw, key) for key in keys}

    def idle_choices(self) -> set[str]:
        return set() if len(self._ticked()) > 1 else {"arrangement"}

    def preview_plot(self) -> Callable[[], Plot]:
        figures = self._figures()
        self.export_button.setEnabled(bool(figures))
        return figures.get(self._views[self.list.currentRow()].key) or next(
            iter(figures.values()), lambda: Plot("")
        )

    def export(self) -> None:
        figures, suffix = self._figures(), self.choices.format
        experiment = self.scene.experiment.stopping_at(self.scene.snapshot.count)
        style, limits = dict(self.own_style), self.limits
        if len(figures) == 1:
            place = ask.file_to_save(
                self, "Export the Figure", f"{experiment.preset_name} {next(iter(figures))}", suffix
            )
            paths = [place] if place else []
        else:
            place = ask.folder(self, "Export the Figures to a Folder")
            paths = [place / f"{key}.{suffix}" for key in figures] if place else []
        if not place or (len(paths) > 1 and not ask.may_overwrite(self, paths)):
            return

        def work(job: Job) -> None:
            from vicon_core.export.figure import save_figure

            for number, (path, make) in enumerate(zip(paths, figures.values(), strict=True)):
                job.progress(number / len(paths))
                save_figure(limits.applied(make()), path, experiment, **style)

        self.session.export(place, work)
        self.accept()
