"""Every command, with its place in the menus and the toolbar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar

from ..controls.theme import THEMES, apply_theme, icon, tooltip
from ..dialogs.help import Tutorial, show_about

if TYPE_CHECKING:
    from ..window import MainWindow

_TOOLBAR = (
    "play",
    "step",
    "further",
    "reset",
    "seed",
    None,
    "undo",
    None,
    "open_images",
    "save",
    "export",
    None,
    "pin",
    "sweep",
    "present",
)
RUN_COMMANDS = ("play", "step", "further", "reset", "seed", "undo")


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._session = window, window.session
        self.actions: dict[str, QAction] = {}
        self._menu = QMenu(window)
        self._file()
        self._edit()
        self._run()
        self._view()
        self._tools()
        self._help()
        self._toolbar()
        window.add_menu.addActions(
            [self.actions[name] for name in ("open_images", "open_folder", "paste", "noise")]
        )
        self._showing_pause = False
        for signal in (
            self._session.frame_changed,
            self._session.experiment_changed,
            self._session.view_changed,
        ):
            signal.connect(self._follow)
        self._follow()

    def _begin(self, title: str) -> None:
        self._menu = self._window.menuBar().addMenu(title)

    def _add(
        self,
        name: str,
        text: str,
        help: str,
        act: Callable[[], object],
        keys: str = "",
        picture: str = "",
        short: str = "",
    ) -> QAction:
        action = self.actions[name] = QAction(text, self._window, statusTip=help, shortcut=QKeySequence(keys))
        action.setToolTip(
            tooltip(
                f"{help} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
                if keys
                else help
            )
        )
        action.setIconText(short)
        if picture:
            action.setIcon(icon(picture))
        action.triggered.connect(lambda: self._session.attempt(act))
        self._menu.addAction(action)
        return action

    def _file(self) -> None:
        documents, exports, add = self._window.documents, self._window.exports, self._add
        self._begin("&File")
        add(
            "open",
            "&Open…",
            "Open a saved run or an experiment.",
            documents.open,
            "Ctrl+O",
            "folder-open-outline",
        )
        self.recent = self._menu.addMenu("Open &Recent")
        self._menu.aboutToShow.connect(self._list_recent)
        add(
            "open_images",
            "Open &Images…",
            "Train on your own images.",
            documents.open_images,
            "Ctrl+I",
            "image-plus-outline",
            "Open Images",
        )
        add(
            "open_folder",
            "Open a &Folder of Images…",
            "List a folder's images, to choose from.",
            documents.open_folder,
            "Ctrl+Shift+I",
        )
        add("noise", "Make Correlated &Noise…", "Train on noise of a chosen grain.", documents.make_noise)
        add(
            "restore",
            "Restore Experiment from &PNG…",
            "Run again the experiment that an exported figure came from.",
            documents.restore_from_png,
        )
        self._menu.addSeparator()
        add(
            "save",
            "&Save",
            "Save the run, with its images and history.",
            documents.save,
            "Ctrl+S",
            "content-save-outline",
        )
        add(
            "save_as",
            "Save &As…",
            "Save the run under another name.",
            partial(documents.save, choose=True),
            "Ctrl+Shift+S",
        )
        add(
            "save_experiment",
            "Save Experiment as &TOML…",
            "Save the settings alone, as text.",
            documents.save_experiment,
        )
        self._menu.addSeparator()
        add(
            "export",
            "&Export Figure…",
            "Write views as PNG, SVG or PDF.",
            exports.figure,
            "Ctrl+E",
            "export-variant",
            "Export",
        )
        add(
            "export_all",
            "Export A&ll Views…",
            "Write every view of this run.",
            partial(exports.figure, everything=True),
            "Ctrl+Shift+E",
        )
        add(
            "development",
            "Export &Development…",
            "Write this view through time, as a GIF, frames or a strip.",
            exports.development,
            picture="filmstrip",
        )
        add("numbers", "Export Numbers as &CSV…", "Write the numbers behind this view.", exports.numbers)
        add("arrays", "Export Arrays as NP&Z…", "Write the learnt arrays, for NumPy.", exports.arrays)
        self._menu.addSeparator()
        add("quit", "&Quit", "Close the program.", self._window.close, "Ctrl+Q")

    def _edit(self) -> None:
        session, exports, add = self._session, self._window.exports, self._add
        self._begin("&Edit")
        add("undo", "&Undo", "Bring back the run before this one.", session.undo, "Ctrl+Z", "undo")
        add("redo", "&Redo", "Return to the run that Undo left.", session.redo, "Ctrl+Shift+Z", "redo")
        self._menu.addSeparator()
        add(
            "copy",
            "&Copy Figure",
            "Put this view on the clipboard, as it would be exported.",
            exports.copy_figure,
            "Ctrl+C",
            "content-copy",
        )
        add(
            "methods",
            "Copy &Methods",
            "Put a paragraph that describes this run on the clipboard.",
            exports.copy_methods,
        )
        add(
            "paste",
            "&Paste Image",
            "Train on the image on the clipboard.",
            self._window.documents.paste,
            "Ctrl+V",
            "content-paste",
        )

    def _run(self) -> None:
        session, add = self._session, self._add
        self._begin("&Run")
        add("play", "&Run", "Run or pause.", session.toggle_playing, "Space", "play")
        add(
            "step",
            "&Step",
            "Train on a hundredth of the run, and pause.",
            session.step,
            "Ctrl+Right",
            "skip-next",
        )
        add(
            "further",
            "Train &Further",
            "Move the stopping point on by the run's first length.",
            session.train_further,
            "Ctrl+F",
            "fast-forward",
        )
        add("reset", "R&eset", "Start again, with the same seed.", session.restart, "Ctrl+R", "restart")
        add(
            "seed",
            "&New Seed",
            "Start again, with the next seed.",
            session.new_seed,
            "Ctrl+N",
            "dice-5-outline",
        )
        add(
            "preset",
            "Restore &Preset",
            "Start again, with the preset's own parameters and images.",
            session.restore_preset,
        )

    def _view(self) -> None:
        window, add = self._window, self._add
        self._begin("&View")
        add("next", "&Next View", "Go to the next tab.", partial(window.tabs.turn, 1), "Ctrl+PgDown")
        add("previous", "Pre&vious View", "Go to the tab before.", partial(window.tabs.turn, -1), "Ctrl+PgUp")
        self._menu.addMenu(window.tabs.more_menu)
        add(
            "present",
            "&Present",
            "Show this view on the whole screen, in large type.",
            window.present,
            "F5",
            "presentation",
        )
        self._menu.addSeparator()
        self._menu.addActions([dock.toggleViewAction() for dock in window.docks.values()])
        add("layout", "Reset &Layout", "Put the panels back in their first places.", window.reset_layout)
        self._menu, group = self._menu.addMenu("&Theme"), QActionGroup(window)
        for name in THEMES:
            action = group.addAction(
                add(
                    name.lower(), f"&{name}", f"Use the {name.lower()} colours.", partial(_choose_theme, name)
                )
            )
            action.setCheckable(True)
            action.setChecked(QSettings().value("theme", THEMES[0]) == name)

    def _tools(self) -> None:
        window, add = self._window, self._add
        self._begin("&Tools")
        add(
            "inspect",
            "&Inspect a Neuron",
            "Show the selected neuron. A click on any map selects one.",
            partial(window.reveal, "Neuron"),
            picture="magnify",
        )
        add(
            "stages",
            "Edit S&tages",
            "Edit the changes that take place during the run.",
            partial(window.reveal, "Stages"),
            picture="table-edit",
        )
        add(
            "measures",
            "&Measures",
            "Show the numbers that sum up the run.",
            partial(window.reveal, "Measures"),
            "Ctrl+M",
            "ruler",
        )
        add(
            "pin",
            "&Pin for Comparison",
            "Keep this run beside whichever comes next.",
            window.toggle_pin,
            "Ctrl+P",
            "pin-outline",
            "Pin",
        ).setCheckable(True)
        add(
            "sweep",
            "&Sweep…",
            "Run this experiment over a grid of values and seeds.",
            window.show_sweep,
            picture="view-grid-outline",
        )

    def _help(self) -> None:
        self._begin("&Help")
        self._add(
            "tutorial",
            "&Tutorial",
            "Five short experiments.",
            lambda: Tutorial(self._window).show(),
            "F1",
            "school-outline",
        )
        self._add("about", "&About", "The version, and what to cite.", partial(show_about, self._window))

    def _toolbar(self) -> None:
        bar = QToolBar("Toolbar", movable=False, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.setObjectName("toolbar")
        bar.toggleViewAction().setVisible(False)
        for name in _TOOLBAR:
            if name is None:
                bar.addSeparator()
            else:
                bar.addAction(self.actions[name])
                bar.widgetForAction(self.actions[name]).setAccessibleName(self.actions[name].iconText())
        bar.widgetForAction(self.actions["play"]).setMinimumWidth(
            bar.fontMetrics().horizontalAdvance("Pause") + 50
        )
        self._window.addToolBar(bar)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._window.documents.recent():
            action = self.recent.addAction(f"{path.name}  ({path.parent.name})".replace("&", "&&"))
            action.triggered.connect(lambda _, path=path: self._window.documents.open_paths([path]))
        self.recent.setEnabled(not self.recent.isEmpty())

    def _follow(self) -> None:
        session, actions = self._session, self.actions
        if session.playing != self._showing_pause:
            self._showing_pause = session.playing
            actions["play"].setText("&Pause" if session.playing else "&Run")
            actions["play"].setIcon(icon("pause" if session.playing else "play"))
        actions["undo"].setEnabled(bool(session.history.undo))
        actions["redo"].setEnabled(bool(session.history.redo))
        actions["pin"].setChecked(session.pinned is not None)


def _choose_theme(name: str) -> None:
    QSettings().setValue("theme", name)
    apply_theme(name)
