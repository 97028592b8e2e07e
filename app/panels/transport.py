"""The timeline under the views: how far the run is, and a handle to go back in it."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QComboBox, QLabel, QProgressBar, QSlider, QStyle, QWidget

from ..controls.layout import box
from ..controls.widgets import describe
from ..workspace.session import Session

PACES: dict[str, float | None] = {
    "Slowly (30 s)": 30,
    "Over 10 s": 10,
    "Quickly (3 s)": 3,
    "As fast as possible": None,
}
DEFAULT_PACE = "Over 10 s"


class _JumpingSlider(QSlider):
    """A click on the groove goes straight there."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setValue(
            QStyle.sliderValueFromPosition(
                0, self.maximum(), round(event.position().x()) - 7, self.width() - 14
            )
        )
        super().mousePressEvent(event)


class Timeline(QWidget):
    """The handle, the count of inputs and the pace."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.slider = _JumpingSlider(Qt.Orientation.Horizontal)
        describe(
            self.slider,
            "Timeline",
            "Drag to go back through the run. Training on from there makes a new run, and leaves "
            "the old one in the list.",
        )
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedHeight(5)
        describe(self.progress, "Progress", "How much of the run has been trained.")
        self.count = QLabel(alignment=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.count.setMinimumWidth(self.fontMetrics().horizontalAdvance("24,000 of 24,000 inputs"))
        self.pace = QComboBox()
        self.pace.addItems(list(PACES))
        describe(self.pace, "Pace", "How long a run takes to play. It has no effect on the result.")
        self.pace.currentTextChanged.connect(lambda name: session.worker.set_pace(PACES[name]))
        self.pace.setCurrentText(DEFAULT_PACE)
        track = box(self.slider, self.progress)
        track.setSpacing(0)
        row = box(track, self.count, self.pace, across=True, margin=6)
        row.setStretch(0, 1)
        self.setLayout(row)
        self.slider.valueChanged.connect(session.worker.seek)
        session.frame_changed.connect(self._follow)

    def _follow(self) -> None:
        assert self._session.frame
        scene = self._session.frame.scene
        count, latest = scene.snapshot.count, scene.run.latest.count
        end = max(scene.run.experiment.updates, latest, 1)
        learns = scene.run.experiment.model.learns
        self.setEnabled(learns)
        self.count.setText(f"{count:,} of {end:,} inputs" if learns else "nothing to train")
        self.progress.setMaximum(end)
        self.progress.setValue(latest)
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(end)
                self.slider.setSingleStep(max(1, end // 100))
                self.slider.setPageStep(max(1, end // 10))
                self.slider.setValue(count)
