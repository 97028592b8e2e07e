"""Commands as data, and the menus and the toolbar that are made from them.

To add a command from any file: `menus.add(Command(name, section, text, help, act))`.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from ..controls.theme import icon
from ..controls.widgets import tooltip

MENUS = {
    "&File": ("open", "images", "plugins", "save", "export", "quit"),
    "&Edit": ("history", "clipboard", "runs"),
    "&Run": ("run",),
    "&View": ("views", "panels", "appearance"),
    "&Tools": ("panel tools", "tools"),
    "&Help": ("help",),
}
"""Each menu's sections, which have a line between them."""

_TOOLBAR = (
    ("gallery", "lessons"),
    ("play", "step", "further", "reset", "seed", "undo"),
    ("open_images", "save", "export", "compose"),
    ("compare", "sweep", "measures", "present"),
)
_MORE_TOOLS = {"step", "further", "seed", "save", "compose", "sweep", "measures"}
"""These are in the toolbar only on request, and as icons alone."""


@dataclass(frozen=True)
class Command:
    """Something that the user can ask for. It goes at the end of its `section`, one of those in `MENUS`."""

    name: str
    section: str
    text: str
    help: str
    act: Callable[[], object]
    keys: str = ""
    """Its shortcut; or several, with "; " between them."""
    icon: str = ""
    _: KW_ONLY
    short: str = ""
    """Its label in the toolbar, if `text` is too long."""
    enabled: Callable[[], object] | None = None
    checked: Callable[[], object] | None = None
    other_face: tuple[Callable[[], object], str, str] | None = None
    """A condition, with the text and the icon to show while it holds."""


class Menus:
    """A window's menu bar and toolbar. `attempt` runs a command, and reports it if it is refused."""

    def __init__(self, window: QMainWindow, attempt: Callable[[Callable[[], object]], object]) -> None:
        self._window = window
        self._attempt = attempt
        self._commands: list[Command] = []
        self.actions: dict[str, QAction] = {}
        self._more_tools: list[QAction] = []
        self._section_ends: dict[str, tuple[QMenu, QAction]] = {}
        for title, sections in MENUS.items():
            menu = window.menuBar().addMenu(title)
            menu.aboutToShow.connect(self.refresh)
            for section in sections:
                self._section_ends[section] = menu, menu.addSeparator()

    def add(self, *commands: Command, submenu: QMenu | None = None) -> None:
        """Put commands in their sections, or else in `submenu`."""
        for command in commands:
            action = self.actions[command.name] = self._action_for(command)
            self._commands.append(command)
            if submenu:
                submenu.addAction(action)
            else:
                self.place(command.section, action)
        self.refresh()

    def place(self, section: str, *actions: QAction) -> None:
        """Put ready-made actions, such as a submenu's `menuAction()`, at the end of a section."""
        menu, end = self._section_ends[section]
        menu.insertActions(end, actions)

    def add_toolbar(self, *at_the_end: QAction) -> None:
        """Show the commonest commands, which must have been added, in a toolbar."""
        bar = QToolBar("Toolbar", movable=False, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.setObjectName("toolbar")
        bar.toggleViewAction().setVisible(False)
        for names in _TOOLBAR:
            if bar.actions():
                bar.addSeparator()
            for name in names:
                if name in _MORE_TOOLS:
                    button = QToolButton(autoRaise=True)
                    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                    button.setDefaultAction(self.actions[name])
                    self._more_tools.append(bar.addWidget(button))
                else:
                    bar.addAction(self.actions[name])
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(gap)
        bar.addActions(at_the_end)
        for button in bar.findChildren(QToolButton):
            if action := button.defaultAction():
                button.setAccessibleName(action.iconText())
        # Run and Pause take turns there, and must not shift the rest.
        widest = bar.fontMetrics().horizontalAdvance("Pause") + 50
        bar.widgetForAction(self.actions["play"]).setMinimumWidth(widest)
        self._window.addToolBar(bar)

    def show_more_tools(self, shown: bool) -> None:
        """Show or hide the toolbar's buttons that a beginner can do without."""
        for place in self._more_tools:
            place.setVisible(shown)

    def refresh(self) -> None:
        """Ask each command how it should look now."""
        for command in self._commands:
            action = self.actions[command.name]
            if command.enabled:
                action.setEnabled(bool(command.enabled()))
            if command.checked:
                action.setChecked(bool(command.checked()))
            if command.other_face:
                holds, *other = command.other_face
                text, icon_name = other if holds() else (command.text, command.icon)
                if text != action.text():
                    action.setText(text)
                    action.setIcon(icon(icon_name))

    def _action_for(self, command: Command) -> QAction:
        action = QAction(command.text, self._window, statusTip=command.help)
        action.setShortcuts(QKeySequence.listFromString(command.keys) if command.keys else [])
        keys = action.shortcut()
        hint = f" ({keys.toString(QKeySequence.SequenceFormat.NativeText)})" if command.keys else ""
        action.setToolTip(tooltip(command.help + hint))
        action.setIconText(command.short)
        if action.iconText().endswith("…"):  # Only newer versions of Qt leave it off the toolbar.
            action.setIconText(action.iconText().removesuffix("…"))
        action.setCheckable(command.checked is not None)
        if command.icon:
            action.setIcon(icon(command.icon))
        action.triggered.connect(lambda: self._carry_out(command))
        return action

    def _carry_out(self, command: Command) -> None:
        self._attempt(command.act)
        self.refresh()
