"""Exports a sweep's maps or its plot."""

from typing import Any

from PySide6.QtWidgets import QWidget

from vicon_core.export.style import FigureStyle
from vicon_core.plots.plot import Plot

from ...controls.forms import Form
from ...workspace.session import Session
from ...workspace.threads import Job
from .. import ask
from ..figures.base import FigureDialog, FileFormat
from ..figures.controls import scrolled
from ..figures.preview import MakePlot


class PlotDialog(FigureDialog):
    """The usual choices of size and format, for a plot that is already made."""

    def __init__(self, parent: QWidget, session: Session, plot: Plot) -> None:
        super().__init__(parent, session, "Export the Sweep", FigureStyle())
        self._plot = plot
        self._format = FileFormat()
        self.format_form = Form(FileFormat.parameters().values(), self._set_format)
        self.format_form.show_values(dict(self._format))
        self.lay_out(scrolled(self.format_form, self.style_form, None))
        self.refresh()

    def _set_format(self, key: str, value: Any) -> None:
        self._format = self._format.with_changes(**{key: value})

    def plot_maker(self) -> MakePlot:
        plot = self._plot
        return lambda *_: plot

    def export(self) -> None:
        plot, style = self._plot, dict(self.figure_style)
        if not (path := ask.file_to_save(self, "Export the Figure", plot.title.lower(), self._format.format)):
            return

        def work(_: Job) -> None:
            from vicon_core.export.figure import save_figure

            save_figure(plot, path, **style)

        self.session.export(path, work)
        self.accept()
