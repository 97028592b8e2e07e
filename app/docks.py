"""Where the panels go at first, and where the user has since put them."""

from collections.abc import Mapping

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

_Area = Qt.DockWidgetArea
_ON_REQUEST = ("Neuron", "Measures", "Stages")
_WITH_MORE_TOOLS = ("Runs", "Progress")
_LAYOUT_VERSION = 3
"""Raise it when a dock is added, or a saved layout would have no place for it."""


def more_tools_chosen() -> bool:
    """Whether the user has asked for more than a beginner needs."""
    return bool(QSettings().value("more_tools", False, bool))


class Docks(dict[str, QDockWidget]):
    """A window's docks, by their titles."""

    def __init__(self, window: QMainWindow, contents: Mapping[str, QWidget]) -> None:
        super().__init__({title: QDockWidget(title, window) for title in contents})
        self._window = window
        once_laid_out = QTimer(window, singleShot=True)
        once_laid_out.timeout.connect(self._share_height)
        for title, content in contents.items():
            self[title].setObjectName(title)
            self[title].setWidget(content)
            self[title].toggleViewAction().toggled.connect(once_laid_out.start)

    def reveal(self, title: str) -> None:
        """Bring a dock to the front."""
        self[title].show()
        self[title].raise_()

    def _share_height(self) -> None:
        """A dock that joins the list of runs would otherwise get only its least height."""
        window, runs = self._window, self["Runs"]
        for dock in self.values():
            beneath = dock.isVisible() and runs.isVisible() and dock.x() == runs.x() and dock.y() > runs.y()
            if beneath and min(dock.height(), runs.height()) < window.height() / 3:
                window.resizeDocks([runs, dock], [450, 550], Qt.Orientation.Vertical)

    def choose_more_tools(self, chosen: bool) -> None:
        """Show or hide the docks that a beginner can do without, and remember the choice."""
        QSettings().setValue("more_tools", chosen)
        for title in _WITH_MORE_TOOLS:
            self[title].setVisible(chosen)

    def reset(self) -> None:
        """The experiment on the left; the runs on the right, above the rest."""
        window = self._window
        for title, dock in self.items():
            dock.setFloating(False)
            window.addDockWidget(
                _Area.LeftDockWidgetArea if title == "Experiment" else _Area.RightDockWidgetArea, dock
            )
            if title in _ON_REQUEST:
                window.tabifyDockWidget(self["Progress"], dock)
            dock.setVisible(title not in _ON_REQUEST)
        width = 51 * window.fontMetrics().averageCharWidth()
        window.resizeDocks(
            [self["Experiment"], self["Progress"]], [width * 6 // 5, width], Qt.Orientation.Horizontal
        )
        window.resizeDocks([self["Runs"], self["Progress"]], [450, 550], Qt.Orientation.Vertical)
        self.choose_more_tools(more_tools_chosen())

    def restore(self) -> None:
        """Size the window and place the docks as they were left, or else to suit the screen."""
        window, settings = self._window, QSettings()
        room = window.screen().availableSize()
        window.resize(
            min(max(1360, room.width() * 3 // 4), room.width()),
            min(max(740, room.height() * 3 // 4), room.height() - 30),
        )
        if room.width() <= 1400:
            window.setWindowState(Qt.WindowState.WindowMaximized)
        self.reset()
        if isinstance(geometry := settings.value("geometry"), QByteArray):
            window.restoreGeometry(geometry)
        if isinstance(layout := settings.value("layout"), QByteArray):
            window.restoreState(layout, _LAYOUT_VERSION)

    def remember(self) -> None:
        """Note the window's size and the docks' places, if they have changed."""
        settings = QSettings()
        now = {"geometry": self._window.saveGeometry(), "layout": self._window.saveState(_LAYOUT_VERSION)}
        for key, value in now.items():
            if settings.value(key) != value:
                settings.setValue(key, value)
