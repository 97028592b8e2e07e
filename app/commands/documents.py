"""Opening and saving: runs, experiments, images, and what is on the clipboard."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QInputDialog, QMenu, QWidget

from vicon_core.atomic import write_text
from vicon_core.errors import ViconError
from vicon_core.experiment import as_pictures
from vicon_core.inputs.bundled import NOISE_LENGTHS, bundled
from vicon_core.inputs.picture import Picture
from vicon_core.run import Run
from vicon_core.storage import load_experiment, load_run, save_run

from ..dialogs import ask
from ..workspace.history import Entry, SavedAs
from ..workspace.session import Session
from ..workspace.shelf import Shelf
from .menus import Command

_RECENT = 8


class Documents(QObject):
    saved = Signal()

    def __init__(self, window: QWidget, session: Session, shelf: Shelf) -> None:
        super().__init__(window)
        self._window, self._session, self._shelf, self._pasted = window, session, shelf, 0
        self.recent_menu = QMenu("Open &Recent", window)
        self._list_recent()

    def commands(self) -> list[Command]:
        """The commands that open and save."""
        return [
            Command("open", "open", "&Open…", "Open a saved run or an experiment.",
                    self.open, "Ctrl+O", "folder-open-outline"),
            Command("restore", "open", "Restore Experiment from &PNG…",
                    "Run again the experiment that an exported figure came from.", self.restore_from_png),
            Command("open_images", "images", "Open &Images…", "Train on your own images.",
                    self.open_images, "Ctrl+I", "image-plus-outline", short="Open Images"),
            Command("open_folder", "images", "Open a &Folder of Images…",
                    "List a folder's images, to choose from.", self.open_folder, "Ctrl+Shift+I"),
            Command("noise", "images", "Make Correlated &Noise…", "Train on noise of a chosen grain.",
                    self.make_noise),
            Command("save", "save", "&Save", "Save the run, with its images and history.",
                    self.save, "Ctrl+S", "content-save-outline"),
            Command("save_as", "save", "Save &As…", "Save the run under another name.",
                    lambda: self.save(choose=True), "Ctrl+Shift+S"),
            Command("save_experiment", "save", "Save Experiment as &TOML…",
                    "Save the settings alone, as text.", self.save_experiment),
            Command("paste", "clipboard", "&Paste Image", "Train on the image on the clipboard.",
                    self.paste, "Ctrl+V", "content-paste"),
        ]  # fmt: skip

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Whatever was chosen, dropped or named on the command line."""
        for path in paths:
            if path.suffix.lower() == ".vicon":
                self._open_run(path)
            elif path.suffix.lower() == ".toml":
                self._open_experiment(path)
        if images := [path for path in paths if path.suffix.lower() not in (".vicon", ".toml")]:
            self._shelf.open(images)

    def open(self) -> None:
        self.open_paths(ask.files_to_open(self._window, "Open", "Runs and experiments", ["vicon", "toml"]))

    def open_images(self) -> None:
        from vicon_core.inputs.formats import SUFFIXES

        self.open_paths(ask.files_to_open(self._window, "Open Images", "Images", SUFFIXES))

    def open_folder(self) -> None:
        if folder := ask.folder(self._window, "Open a Folder of Images"):
            self._shelf.open([folder])

    def restore_from_png(self) -> None:
        for path in ask.files_to_open(
            self._window, "Restore the Experiment from a PNG", "Exported figures", ["png"]
        )[:1]:
            self._open_experiment(path)

    def paste(self) -> None:
        clipboard = QApplication.clipboard()
        data, image = clipboard.mimeData(), clipboard.image()
        if files := [Path(url.toLocalFile()) for url in (data.urls() if data else []) if url.isLocalFile()]:
            self.open_paths(files)
            return
        if image.isNull():
            raise ViconError("The clipboard holds no image. Copy one, or an image's file, first.")
        self._pasted += 1
        name, image = f"pasted {self._pasted}", image.convertToFormat(QImage.Format.Format_RGBA8888)

        def picture() -> Picture:
            from vicon_core.inputs.formats import without_alpha

            return Picture(
                name, without_alpha(np.array(image.constBits()).reshape(image.height(), image.width(), 4))
            )

        self._shelf.add_and_train(picture)

    def make_noise(self) -> None:
        length, chosen = QInputDialog.getDouble(
            self._window, "Correlated Noise", "Correlation length in pixels:", 6, *NOISE_LENGTHS, 1
        )
        if chosen and (noise := bundled(f"noise:{length:g}")):
            self._shelf.add_and_train(lambda: noise)

    def _open_run(self, path: Path) -> None:
        def done(run: Run) -> None:
            self._session.open_run(run, SavedAs.of(path, run))
            self._remember(path)

        self._session.jobs.start("Opening the run", lambda _: load_run(path), done)

    def _open_experiment(self, path: Path) -> None:
        current, items = self._session.experiment.images, list(self._shelf.items.values())

        def known(digest: str) -> Sequence[Picture]:
            sources = [item.source for item in items if item.identity[1] == digest][:1]
            return [*current, *as_pictures(sources, lambda _: None)]

        self._session.jobs.start(
            "Opening the experiment", lambda _: load_experiment(path, known), self._session.start
        )

    def save(self, *, choose: bool = False) -> None:
        frame = self._session.frame
        path = frame and self._path_for(self._session.entry(frame), choose)
        if not (frame and path):
            return
        run = frame.scene.run

        def done(_: None) -> None:
            self._session.saved_as[frame.run_id] = SavedAs.of(path, run)
            self._remember(path)
            self._session.status.emit(f"Saved {path.name}.")
            self.saved.emit()

        self._session.jobs.start(
            "Saving", lambda job: save_run(run, path, job.progress), done, outlasts_closing=True
        )

    def save_experiment(self) -> None:
        experiment = self._session.experiment
        if path := ask.file_to_save(
            self._window, "Save the Experiment", experiment.preset_name or experiment.title, "toml"
        ):
            write_text(path, experiment.to_toml())
            self._session.status.emit(f"Saved {path.name}.")

    def _path_for(self, entry: Entry, choose: bool = False) -> Path | None:
        """Only a run that has gone on from its file is saved over it unasked."""
        saved, experiment = entry.saved_as, entry.run.experiment
        if saved and not choose and saved.leads_to(entry.run):
            return saved.path
        return ask.file_to_save(
            self._window,
            "Save the Run",
            saved.path.stem if saved else experiment.preset_name or experiment.title,
            "vicon",
        )

    def settle(self) -> bool:
        """Ask about each run that would be lost by closing. False if the user would rather stay."""
        for entry in self._session.work_at_risk():
            text = (
                f"Save “{entry.run.experiment.title}”, trained on {entry.run.latest.count:,} inputs, "
                "before closing?"
            )
            answer = ask.question(
                self._window, text, ask.Button.Save | ask.Button.Discard | ask.Button.Cancel, ask.Button.Save
            )
            if answer == ask.Button.Discard:
                continue
            path = self._path_for(entry) if answer == ask.Button.Save else None
            if not path:
                return False
            try:
                save_run(entry.run, path)
            except ViconError as error:
                self._session.report(error)
                return False
            self._remember(path)
        return True

    def recent(self) -> list[Path]:
        return [Path(name) for name in json.loads(str(QSettings().value("recent", "[]")))]

    def _remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent()])
        QSettings().setValue("recent", json.dumps([str(path) for path in paths][:_RECENT]))
        self._list_recent()

    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for path in self.recent():
            action = self.recent_menu.addAction(f"{path.name}  ({path.parent.name})".replace("&", "&&"))
            action.triggered.connect(lambda _, path=path: self.open_paths([path]))
        self.recent_menu.setEnabled(not self.recent_menu.isEmpty())
