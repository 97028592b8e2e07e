"""What the window tells the user: notices above the views, and the status bar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLabel, QProgressBar, QStatusBar

from ..controls.layout import box
from ..controls.theme import PROBLEM
from ..controls.widgets import button, describe, plain_label
from ..workspace.notice import Notice
from ..workspace.session import Session

_STATUS_MILLISECONDS = 8000
_PATIENCE_MILLISECONDS = 250


class NoticeBar(QFrame):
    """The latest notice. One about a problem goes when another run starts."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.text = plain_label()
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setMinimumWidth(100)
        self._actions, self._is_problem = box(across=True), False
        self.setLayout(
            box(
                self.text,
                self._actions,
                button("Dismiss", "Hide this message.", self.hide),
                across=True,
                margin=8,
                grow=self.text,
            )
        )
        self.hide()
        session.notice.connect(self.show_notice)
        session.started.connect(lambda: self.setHidden(self.isHidden() or self._is_problem))

    def show_notice(self, notice: Notice) -> None:
        """Show a notice in place of any other."""
        self._is_problem = notice.is_problem
        self.text.setText(notice.text)
        while item := self._actions.takeAt(0):
            if old := item.widget():
                old.hide()
                old.deleteLater()
        for label, action in notice.actions:
            self._actions.addWidget(button(label, label, partial(self._choose, action)))
        self.show()

    def paintEvent(self, event: QPaintEvent) -> None:
        tint = QColor(PROBLEM) if self._is_problem else self.palette().highlight().color()
        tint.setAlpha(50)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), tint)

    def _choose(self, action: Callable[[], object]) -> None:
        self.hide()
        action()


class StatusBar(QStatusBar):
    """Passing messages, the values under the pointer, and whatever is being waited for."""

    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self.reading = QLabel(textFormat=Qt.TextFormat.PlainText)
        self.reading.setMinimumWidth(1)
        self.activity = QLabel(textFormat=Qt.TextFormat.PlainText)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedSize(120, 10)
        describe(self._bar, "Progress", "How far the present task is.")
        self.cancel = button("Cancel", "Stop the present task.", self._cancel)
        self.cancel.setFixedHeight(self.fontMetrics().height() + 4)
        self.setMinimumHeight(self.fontMetrics().height() + 12)
        for widget in (self.reading, self.activity, self._bar, self.cancel):
            self.addPermanentWidget(widget)
        # Anything quicker than this passes without a flicker.
        self._timer = QTimer(self, interval=_PATIENCE_MILLISECONDS)
        self._timer.timeout.connect(self._show_activity)
        session.status.connect(lambda text: self.showMessage(text, _STATUS_MILLISECONDS))
        session.reading.connect(self.reading.setText)
        session.jobs.changed.connect(self._watch)
        session.experiment_changed.connect(self._watch)
        self._show_activity()

    def _watch(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _show_activity(self) -> None:
        job = next(iter(self._session.tasks), None)
        self.activity.setText(f"{job.task or job.title}…" if job else "")
        self._bar.setMaximum(100 if job and job.share else 0)
        self._bar.setValue(round(100 * (job.share or 0)) if job else 0)
        self._bar.setVisible(job is not None)
        self.cancel.setVisible(job is not None)
        if not job:
            self._timer.stop()

    def _cancel(self) -> None:
        for job in self._session.tasks[:1]:
            job.cancel()
        self._show_activity()
