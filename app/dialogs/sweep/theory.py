"""Explains the theory that a sweep tests. It has its own run, as the window's may be of another model."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget
from shiboken6 import isValid

from vicon_core.simulation import Simulation
from vicon_core.sweep import equation_4
from vicon_core.views import Plot, Scene, ViewState
from vicon_core.views.diagram.how_it_works import KEY

from ...controls.layout import box
from ...controls.widgets import plain_label
from ...render.canvas import Canvas
from ...workspace.session import Session

TERM = "equation 4"


def find_term(text: str) -> list[tuple[int, int, str]]:
    """Where a text mentions the theory."""
    start = text.lower().find(TERM)
    return [(start, start + len(TERM), TERM)] * (start >= 0)


class TheoryDialog(QDialog):
    """How it works, open at the theory."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("How it works")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(parent.size() * 0.85)
        self._session = session
        self._scene: Scene | None = None
        self.canvas = Canvas()
        self.canvas.placeholder = "Training a small example…"
        self.canvas.setAccessibleName("How it works")
        self.canvas.picked.connect(self._pick)
        self.caption = plain_label(quiet=True)
        self.setLayout(box(self.canvas, self.caption, margin=8, grow=self.canvas))
        experiment, *_ = equation_4()
        state = ViewState(options={"step": TERM})
        session.jobs.start("", lambda _: Scene.of(Simulation(experiment).train(), state), self._draw)

    def _pick(self, changes: dict[str, Any]) -> None:
        if self._scene:
            self._draw(replace(self._scene, state=self._scene.state.after_pick(changes)))

    def _draw(self, scene: Scene) -> None:
        def present(plot: Plot) -> None:
            if isValid(self):
                self.canvas.show_plot(plot)
                self.caption.setText(plot.caption)

        self._scene = scene
        self._session.painter.request(self, lambda: scene.plot(KEY).prepared(), present)
