"""The main window: where each panel goes, and the one way to close."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSettings, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QDockWidget, QMainWindow, QMenu, QTabWidget, QWidget

from vicon_core.experiment import Experiment

from .commands.appearance import theme_commands
from .commands.documents import Documents
from .commands.exports import Exports
from .commands.menus import Command, Menus
from .commands.running import run_commands
from .controls.layout import box, scrolling
from .controls.widgets import TabBar, describe
from .dialogs.help import Tutorial, show_about
from .dialogs.presentation import Presentation
from .dialogs.sweep import SweepDialog
from .panels.images import ImagePanel
from .panels.measures import MeasurePanel
from .panels.messages import NoticeBar, StatusBar
from .panels.parameters import ParameterPanel, PresetPanel
from .panels.stages import StagePanel
from .panels.transport import Timeline
from .panels.view_pane import PlacedViews
from .panels.view_tabs import ViewTabs
from .workspace.autosave import Autosave
from .workspace.session import Session
from .workspace.shelf import Shelf

FIRST_PRESET = "stripes-2d"
_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
_ON_REQUEST = ("Neuron", "Measures", "Stages")


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session = session = Session(Experiment.preset(FIRST_PRESET))
        self.shelf, self.add_menu = Shelf(session), QMenu(self)
        self.documents, self.autosave = Documents(self, session, self.shelf), Autosave(self, session)
        self.notices, self.tabs, self.timeline = NoticeBar(session), ViewTabs(session), Timeline(session)
        self.exports, self.status = Exports(self, session, self.tabs), StatusBar(session)
        self.sweep: SweepDialog | None = None
        self._interrupted, self._closed = False, False
        centre, column = QWidget(), box(self.notices, self.tabs, self.timeline, grow=self.tabs)
        column.setSpacing(0)
        centre.setLayout(column)
        self.setCentralWidget(centre)
        self.setStatusBar(self.status)
        self._make_docks()
        self.menus = Menus(self, session.attempt)
        self._fill_menus()
        self.setAcceptDrops(True)
        self._restore_layout()
        session.neuron_selected.connect(lambda: self.reveal("Neuron"))
        session.frame_changed.connect(self._show_title)
        self.documents.saved.connect(self._show_title)
        self.shelf.folder_added.connect(self._show_images)
        self.tabs.pane.canvas.setFocus()
        self._show_title()

    def begin(self, paths: list[Path]) -> None:
        """Play the first preset, and open any files in its place."""
        self.session.start(self.session.experiment)
        self.documents.open_paths(paths)
        self.autosave.offer_recovery()

    def _make_docks(self) -> None:
        session = self.session
        self.presets, self.parameters = PresetPanel(session), ParameterPanel(session)
        self.images = ImagePanel(session, self.shelf, self.add_menu)
        self.setup_tabs = QTabWidget()
        self.setup_tabs.setTabBar(TabBar())
        self.setup_tabs.setDocumentMode(True)
        self.setup_tabs.addTab(scrolling(self.parameters), "Parameters")
        self.setup_tabs.addTab(scrolling(self.images), "Images")
        describe(
            self.setup_tabs.tabBar(), "Set-up", "The model's parameters, and the images that it trains on."
        )
        setup = QWidget()
        setup.setLayout(box(self.presets, self.setup_tabs, grow=self.setup_tabs))
        setup.setMinimumWidth(42 * self.fontMetrics().averageCharWidth())
        self.progress = PlacedViews(session, "side", 2, interval=0.15, type_scale=0.9, caption_lines=0)
        self.inspector = PlacedViews(session, "neuron", interval=0.1, type_scale=0.85, caption_lines=3)
        self.measures, self.stages = MeasurePanel(session), StagePanel(session)
        contents = {
            "Experiment": setup,
            "Progress": self.progress,
            "Neuron": self.inspector,
            "Measures": self.measures,
            "Stages": self.stages,
        }
        self.docks = {title: QDockWidget(title, self) for title in contents}
        for title, content in contents.items():
            self.docks[title].setObjectName(title)
            self.docks[title].setWidget(content)
        self.docks["Neuron"].toggleViewAction().toggled.connect(self._deselect)

    def _fill_menus(self) -> None:
        menus = self.menus
        themes = QMenu("&Theme", self)
        menus.add(*self.exports.commands(), *self.documents.commands(), *run_commands(self.session))
        menus.add(*self._commands())
        menus.add(*theme_commands(), submenu=themes)
        menus.place("open", self.documents.recent_menu.menuAction())
        menus.place("views", self.tabs.more_menu.menuAction())
        menus.place("panels", *(dock.toggleViewAction() for dock in self.docks.values()))
        menus.place("appearance", themes.menuAction())
        menus.add_toolbar()
        self.add_menu.addActions([menus.actions[n] for n in ("open_images", "open_folder", "paste", "noise")])
        for changed in (self.session.frame_changed, self.session.experiment_changed):
            changed.connect(menus.refresh)

    def _commands(self) -> list[Command]:
        return [
            Command("quit", "quit", "&Quit", "Close the program.", self.close, "Ctrl+Q"),
            Command("next", "views", "&Next View", "Go to the next tab.",
                    lambda: self.tabs.turn(1), "Ctrl+PgDown"),
            Command("previous", "views", "Pre&vious View", "Go to the tab before.",
                    lambda: self.tabs.turn(-1), "Ctrl+PgUp"),
            Command("present", "views", "&Present", "Show this view on the whole screen, in large type.",
                    self.present, "F5", "presentation"),
            Command("layout", "appearance", "Reset &Layout", "Put the panels back in their first places.",
                    self.reset_layout),
            Command("inspect", "panel tools", "&Inspect a Neuron",
                    "Show the selected neuron. A click on any map selects one.",
                    lambda: self.reveal("Neuron"), icon="magnify"),
            Command("stages", "panel tools", "Edit S&tages",
                    "Edit the changes that take place during the run.",
                    lambda: self.reveal("Stages"), icon="table-edit"),
            Command("measures", "panel tools", "&Measures", "Show the numbers that sum up the run.",
                    lambda: self.reveal("Measures"), "Ctrl+M", "ruler"),
            Command("pin", "tools", "&Pin for Comparison", "Keep this run beside whichever comes next.",
                    self.toggle_pin, "Ctrl+P", "pin-outline", short="Pin",
                    checked=lambda: self.session.pinned),
            Command("sweep", "tools", "&Sweep…", "Run this experiment over a grid of values and seeds.",
                    self.show_sweep, icon="view-grid-outline"),
            Command("tutorial", "help", "&Tutorial", "Five short experiments.",
                    lambda: Tutorial(self).show(), "F1", "school-outline"),
            Command("about", "help", "&About", "The version, and what to cite.", lambda: show_about(self)),
        ]  # fmt: skip

    def reset_layout(self) -> None:
        for title, dock in self.docks.items():
            dock.setFloating(False)
            self.addDockWidget(_LEFT if title == "Experiment" else _RIGHT, dock)
            if title in _ON_REQUEST:
                self.tabifyDockWidget(self.docks["Progress"], dock)
            dock.setVisible(title not in _ON_REQUEST)
        width = 51 * self.fontMetrics().averageCharWidth()
        self.resizeDocks(
            [self.docks["Experiment"], self.docks["Progress"]], [width, width], Qt.Orientation.Horizontal
        )

    def _restore_layout(self) -> None:
        room, settings = self.screen().availableSize(), QSettings()
        self.resize(
            min(max(1360, room.width() * 3 // 4), room.width()),
            min(max(740, room.height() * 3 // 4), room.height() - 30),
        )
        if room.width() <= 1400:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.reset_layout()
        for key, restore in (("geometry", self.restoreGeometry), ("layout", self.restoreState)):
            if isinstance(saved := settings.value(key), QByteArray):
                restore(saved)

    def reveal(self, title: str) -> None:
        self.docks[title].show()
        self.docks[title].raise_()

    def _deselect(self, shown: bool) -> None:
        if not shown and self.docks["Neuron"].isHidden():
            self.session.look(selection=None)

    def _show_images(self) -> None:
        self.reveal("Experiment")
        self.setup_tabs.setCurrentIndex(1)

    def toggle_pin(self) -> None:
        self.session.pin(self.session.pinned is None)
        if self.session.pinned:
            self.reveal("Measures")
            self.session.status.emit("Pinned. Now change a parameter, the seed or the preset.")

    def present(self) -> None:
        actions = [self.menus.actions[command.name] for command in run_commands(self.session)]
        Presentation(self, self.session, self.tabs, actions).showFullScreen()

    def show_sweep(self) -> None:
        self.sweep = self.sweep or SweepDialog(self, self.session)
        self.sweep.offer(self.session.afresh())
        self.sweep.show()
        self.sweep.raise_()

    def _show_title(self) -> None:
        entry = self.session.frame and self.session.entry(self.session.frame)
        name = entry.saved_as.path.name if entry and entry.saved_as else self.session.experiment.title
        self.setWindowTitle(f"{name}{' •' if entry and entry.worth_keeping else ''} – VICON Explorer")

    def event(self, event: QEvent) -> bool:
        # Space runs and pauses, but must still work a button or tick box that has the focus.
        is_space = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space
        if (
            is_space
            and event.type() == QEvent.Type.ShortcutOverride
            and isinstance(self.focusWidget(), QAbstractButton)
        ):
            event.accept()
            return True
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.documents.open_paths(
            [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        )

    def interrupt(self) -> None:
        """Close without asking, as on Ctrl+C. Work is kept, to be offered back at the next start."""
        self._interrupted = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closed:
            return
        if not self._interrupted and not self.documents.settle():
            event.ignore()
            return
        self._closed = True
        QSettings().setValue("geometry", self.saveGeometry())
        QSettings().setValue("layout", self.saveState())
        self.hide()
        self.session.close()
        self.autosave.close(self.session.work_at_risk() if self._interrupted else [])
