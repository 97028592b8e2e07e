"""One view on the whole screen, in large type, with the controls that act mid-run."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPalette, QShortcut
from PySide6.QtWidgets import QDialog, QToolButton, QWidget

from ..controls.forms import OptionBar
from ..controls.layout import box
from ..controls.widgets import heading_label, plain_label
from ..panels.parameters import RunForm, those_that
from ..panels.transport import Timeline
from ..panels.view_pane import ViewPane
from ..panels.view_tabs import ViewTabs
from ..workspace.session import Session

_TYPE_SCALE = 1.9
_CONTROL_SCALE = 1.25
_KEYS = "Space: run or pause      Ctrl+R: reset      Page Up, Page Down: other views      Esc: leave"


class Presentation(QDialog):
    """It follows the tabs and the window's pace, and takes the keys of `actions`. The first gets a button."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        tabs: ViewTabs,
        timeline: Timeline,
        actions: Iterable[QAction],
    ) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Presentation")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.addActions(list(actions))
        self._session = session
        self._tabs = tabs
        self.pane = ViewPane(session, type_scale=_TYPE_SCALE, options=False, caption_lines=1)
        self.heading = heading_label("", _TYPE_SCALE)
        self.timeline = Timeline(session, timeline.pace.currentText())
        self.timeline.pace.currentTextChanged.connect(timeline.pace.setCurrentText)
        self.timeline.narration.setFont(self.heading.font())
        self.timeline.narration.setForegroundRole(QPalette.ColorRole.Link)
        live = those_that(lambda each: each.live and each.group != "Training")
        self.sliders = RunForm(session, live, kind=OptionBar, runs_on=True)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * _CONTROL_SCALE)
        self.sliders.setFont(font)
        self._lay_out()
        QShortcut(Qt.Key.Key_PageDown, self, lambda: tabs.turn(1))
        QShortcut(Qt.Key.Key_PageUp, self, lambda: tabs.turn(-1))
        QShortcut(Qt.Key.Key_F5, self, self.reject)
        tabs.bar.currentChanged.connect(self._follow)
        session.frame_changed.connect(self._follow)
        session.view_changed.connect(self._follow)
        self._follow()
        self.pane.canvas.setFocus()

    def _lay_out(self) -> None:
        play = QToolButton(autoRaise=True)
        play.setDefaultAction(self.actions()[0])
        play.setAccessibleName("Run or pause")
        play.setIconSize(play.iconSize() * 2)
        keys = plain_label(_KEYS, quiet=True)
        keys.setWordWrap(False)
        keys.setMinimumWidth(1)
        top = box(self.heading, keys, across=True, grow=self.heading)
        transport = box(play, self.timeline, across=True, grow=self.timeline)
        transport.setAlignment(play, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(box(top, self.pane, transport, self.sliders, margin=14, grow=self.pane))

    def _follow(self) -> None:
        self.pane.show_view(self._tabs.pane.view)
        self.heading.setText(self._session.experiment.title)
