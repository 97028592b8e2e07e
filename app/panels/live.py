"""A widget that follows the run, doing its computing on the painter's thread."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from ..workspace.session import Session


class LiveWidget(QWidget):
    """It works only while visible, and during training at most once in `interval` seconds."""

    def __init__(self, session: Session, interval: float = 0) -> None:
        super().__init__()
        self.session, self._interval, self._asked_at = session, interval, 0.0
        session.frame_changed.connect(self._follow)
        session.view_changed.connect(self.refresh)

    def work(self) -> Callable[[], Any] | None:
        """What to compute for the session's present frame. It must not touch a widget."""
        raise NotImplementedError

    def present(self, result: Any) -> None:
        """Show what `work` gave."""
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _follow(self) -> None:
        if not self.session.playing or time.perf_counter() - self._asked_at >= self._interval:
            self.refresh()

    def refresh(self) -> None:
        """Ask the painter for a new result."""
        frame = self.session.frame
        if not (frame and self.isVisible() and (work := self.work())):
            return
        self._asked_at = time.perf_counter()

        def done(result: Any) -> None:
            if isValid(self) and self.session.frame and self.session.frame.serial == frame.serial:
                self.present(result)

        self.session.painter.request(self, work, done)
