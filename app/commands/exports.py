"""The export commands: each gathers what is on screen, and hands the work to a job."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from vicon_core.export.methods import methods
from vicon_core.export.numbers import save_arrays, save_plot_csv
from vicon_core.export.style import FigureStyle

from ..dialogs import ask
from ..dialogs.development import DevelopmentDialog
from ..dialogs.export import ExportDialog
from ..dialogs.figure_dialog import as_qimage
from ..panels.view_tabs import ViewTabs
from ..workspace.session import Session


class Exports:
    def __init__(self, window: QWidget, session: Session, tabs: ViewTabs) -> None:
        self._window, self._session, self._tabs = window, session, tabs

    @property
    def _key(self) -> str:
        assert self._tabs.pane.view
        return self._tabs.pane.view.key

    def figure(self, *, everything: bool = False) -> None:
        if scene := self._session.scene:
            ExportDialog(self._window, self._session, list(scene.views) if everything else [self._key]).open()

    def development(self) -> None:
        if self._session.scene:
            DevelopmentDialog(self._window, self._session, self._key).open()

    def copy_figure(self) -> None:
        if not self._session.scene:
            return
        draw, key = self._session.drawing(), self._key

        def work(_: object) -> object:
            from vicon_core.export.figure import render

            plot = draw(key)
            return as_qimage(render(plot, FigureStyle.suited_to(plot)))

        def done(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self._session.status.emit("The figure is on the clipboard.")

        self._session.jobs.start("Copying", work, done)

    def copy_methods(self) -> None:
        if scene := self._session.scene:
            QApplication.clipboard().setText(methods(scene))
            self._session.status.emit("A paragraph of methods is on the clipboard.")

    def numbers(self) -> None:
        if self._session.scene:
            draw, key = self._session.drawing(), self._key
            self._write("Export the View's Numbers", key, "csv", lambda path: save_plot_csv(draw(key), path))

    def arrays(self) -> None:
        if scene := self._session.scene:
            self._write("Export the Arrays", "arrays", "npz", lambda path: save_arrays(scene, path))

    def _write(self, title: str, name: str, suffix: str, write: Callable[[Path], None]) -> None:
        if path := ask.file_to_save(self._window, title, name, suffix):
            self._session.export(path, lambda _: write(path))
