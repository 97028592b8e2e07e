"""One view on the whole screen, in large type."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPalette, QShortcut
from PySide6.QtWidgets import QDialog, QLabel, QWidget

from ..controls.layout import box
from ..controls.widgets import plain_label
from ..panels.view_pane import ViewPane
from ..panels.view_tabs import ViewTabs
from ..workspace.session import Session

_TYPE_SCALE = 1.9


class Presentation(QDialog):
    """It follows the tabs, and takes the keys of `actions`."""

    def __init__(self, parent: QWidget, session: Session, tabs: ViewTabs, actions: Iterable[QAction]) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Presentation")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self._session, self._tabs = session, tabs
        self.pane = ViewPane(session, type_scale=_TYPE_SCALE, options=False, caption_lines=1)
        self.heading, self.count = QLabel(textFormat=Qt.TextFormat.PlainText), QLabel()
        self.heading.setMinimumWidth(1)
        for label in (self.heading, self.count):
            label.setFont(self.pane.caption.font())
        keys = plain_label(
            "Space: run or pause    Ctrl+R: reset    Page Up, Page Down: other views    Esc: leave",
            quiet=True,
        )
        keys.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(
            box(
                box(self.heading, self.count, across=True, grow=self.heading),
                self.pane,
                keys,
                margin=16,
                grow=self.pane,
            )
        )
        self.addActions(list(actions))
        QShortcut(Qt.Key.Key_PageDown, self, lambda: tabs.turn(1))
        QShortcut(Qt.Key.Key_PageUp, self, lambda: tabs.turn(-1))
        QShortcut(Qt.Key.Key_F5, self, self.reject)
        tabs.bar.currentChanged.connect(self._follow)
        session.frame_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.pane.show_view(self._tabs.pane.view)
        self.heading.setText(self._session.experiment.title)
        self.count.setText(f"{self._session.count:,} inputs")
