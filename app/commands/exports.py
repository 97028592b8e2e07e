"""The export commands: each gathers what is on screen, and hands the work to a job."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from vicon_core.export.folder import paper_figure_paths, save_paper_figures
from vicon_core.export.methods import methods
from vicon_core.export.numbers import save_arrays, save_plot_csv
from vicon_core.export.sound import has_sound, save_sound

from ..dialogs import ask
from ..dialogs.figures.compose import ComposeDialog
from ..dialogs.figures.development import DevelopmentDialog
from ..dialogs.figures.export import ExportDialog
from ..dialogs.figures.preview import as_qimage
from ..panels.view_tabs import ViewTabs
from ..workspace.selection import Selection
from ..workspace.session import Session
from ..workspace.threads import Job
from .menus import Command


class Exports:
    """The commands that write figures and numbers, or put them on the clipboard."""

    def __init__(self, window: QWidget, session: Session, tabs: ViewTabs, selection: Selection) -> None:
        self._window = window
        self._session = session
        self._tabs = tabs
        self._selection = selection

    def commands(self) -> list[Command]:
        """The commands that export and copy."""
        return [
            Command("export", "export", "&Export Figure…", "Write views as PNG, SVG or PDF.",
                    self.figure, "Ctrl+E", "export-variant", short="Export"),
            Command("export_all", "export", "Export A&ll Views…", "Write every view of this run.",
                    lambda: self.figure(everything=True), "Ctrl+Shift+E"),
            Command("compose", "export", "Co&mpose a Figure…",
                    "Arrange views of any runs, moments and sweeps as one lettered figure.",
                    self.compose, "Ctrl+Shift+F", "view-dashboard-outline", short="Compose"),
            Command("development", "export", "Export &Development…",
                    "Write this view through time, as a film, frames or a strip.",
                    self.development, icon="filmstrip",
                    enabled=lambda: self._session.experiment.model.learns),
            Command("numbers", "export", "Export Numbers as &CSV…", "Write the numbers behind this view.",
                    self.numbers),
            Command("arrays", "export", "Export Arrays as NP&Z…", "Write the learnt arrays, for NumPy.",
                    self.arrays),
            Command("sound", "export", "Export Reconstruction as &WAV…",
                    "Write the sound as the code rebuilds it, from the share kept in Encode and decode.",
                    self.sound, enabled=lambda: self._session.scene and has_sound(self._session.scene)),
            Command("paper", "export", "Export the Paper's Twel&ve Figures…",
                    "Train the VICON paper's networks, and write its figures to a folder.",
                    self.paper_figures),
            Command("copy", "clipboard", "&Copy Figure",
                    "Put this view on the clipboard, as it would be exported.",
                    self.copy_figure, "Ctrl+C", "content-copy"),
            Command("methods", "clipboard", "Copy &Methods",
                    "Put a paragraph that describes this run on the clipboard.", self.copy_methods),
        ]  # fmt: skip

    @property
    def _key(self) -> str:
        assert self._tabs.pane.view
        return self._tabs.pane.view.key

    def figure(self, *, everything: bool = False) -> None:
        """Offer to export this view, or every view."""
        if scene := self._session.scene:
            ExportDialog(self._window, self._session, list(scene.views) if everything else [self._key]).open()

    def compose(self) -> None:
        """Open the composer, with the selected runs and this view at hand."""
        if self._session.scene:
            self._session.keeper.store()
            ComposeDialog(self._window, self._session, self._selection.ids, self._key).open()

    def development(self) -> None:
        """Offer to export this view through time."""
        if self._session.scene:
            DevelopmentDialog(self._window, self._session, self._key).open()

    def paper_figures(self) -> None:
        """Write the figures of the VICON paper, each from its own preset."""
        folder = ask.folder(self._window, "Export the Paper's Figures to a Folder")
        if not (folder and ask.may_overwrite(self._window, paths := paper_figure_paths(folder))):
            return

        def work(job: Job) -> None:
            for number, _ in enumerate(save_paper_figures(folder), 1):
                job.progress(number / len(paths))

        self._session.export(folder, work)

    def copy_figure(self) -> None:
        """Put this view on the clipboard, as a picture."""
        if not self._session.scene:
            return
        draw, key = self._session.drawing(), self._key

        def work(_: object) -> object:
            from vicon_core.export.figure import render

            return as_qimage(render(draw(key)))

        def done(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self._session.status.emit("The figure is on the clipboard.")

        self._session.jobs.start("Copying", work, done)

    def copy_methods(self) -> None:
        """Put a paragraph of methods on the clipboard."""
        if scene := self._session.scene:
            QApplication.clipboard().setText(methods(scene))
            self._session.status.emit("A paragraph of methods is on the clipboard.")

    def numbers(self) -> None:
        """Write this view's numbers as CSV."""
        if self._session.scene:
            draw, key = self._session.drawing(), self._key
            self._write("Export the View's Numbers", key, "csv", lambda path: save_plot_csv(draw(key), path))

    def arrays(self) -> None:
        """Write the learnt arrays as NPZ."""
        if scene := self._session.scene:
            self._write("Export the Arrays", "arrays", "npz", lambda path: save_arrays(scene, path))

    def sound(self) -> None:
        """Write the sound as the code rebuilds it."""
        if scene := self._session.scene:
            self._write(
                "Export the Reconstruction", "reconstruction", "wav", lambda path: save_sound(scene, path)
            )

    def _write(self, title: str, name: str, suffix: str, write: Callable[[Path], None]) -> None:
        if path := ask.file_to_save(self._window, title, name, suffix):
            self._session.export(path, lambda _: write(path))
