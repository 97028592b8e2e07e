"""The run's measures, beside the pinned run's and the parameters in which the two differ."""

from collections.abc import Callable

from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from vicon_core.analysis.glossary import glossary_entry
from vicon_core.parameters import as_text
from vicon_core.views import Scene

from ..controls.layout import box
from ..controls.widgets import describe, tooltip
from ..workspace.session import Session
from .live import LiveWidget

Rows = list[tuple[str, ...]]


def _settings(scene: Scene) -> dict[str, str]:
    experiment = scene.experiment
    values = {key: as_text(value) for key, value in experiment.values_at(scene.snapshot.count).items()}
    stages = "; ".join(
        f"{s.at}: {key} {as_text(value)}" for s in experiment.stages for key, value in s.changes.items()
    )
    images = ", ".join(picture.name for picture in experiment.images)
    return {
        "model": experiment.model.kind,
        "images": images or "featureless",
        **values,
        "stages": stages or "none",
        "inputs shown": f"{scene.snapshot.count:,}",
    }


def _shared(columns: list[dict[str, str]]) -> Rows:
    return [
        (key, *(column[key] for column in columns))
        for key in columns[0]
        if all(key in column for column in columns)
    ]


def _sections(scenes: list[Scene]) -> dict[str, Rows]:
    measures = _shared([{key: f"{value:.3g}" for key, value in scene.measures().items()} for scene in scenes])
    differences = [row for row in _shared([_settings(scene) for scene in scenes]) if len(set(row[1:])) > 1]
    return {"Differences": differences, "Measures": measures} if len(scenes) > 1 else {"Measures": measures}


class MeasurePanel(LiveWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session, interval=1)
        self.tree = QTreeWidget()
        self.tree.setIndentation(0)
        self.tree.setAlternatingRowColors(True)
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.tree.header().setMinimumSectionSize(30)
        self.tree.header().setStretchLastSection(False)
        describe(self.tree, "Measures", "Numbers that sum up the run. Point at one for its meaning.")
        self.setLayout(box(self.tree))
        self.sections: dict[str, Rows] = {}

    def work(self) -> Callable[[], dict[str, Rows]]:
        scenes = [frame.scene for frame in (self.session.pinned, self.session.frame) if frame]
        return lambda: _sections(scenes)

    def present(self, result: dict[str, Rows]) -> None:
        if result == self.sections:
            return
        self.sections, scrolled = result, self.tree.verticalScrollBar().value()
        headings = ["", "Pinned", "Current"] if len(result) > 1 else ["", "Current"]
        self.tree.clear()
        self.tree.setColumnCount(len(headings))
        self.tree.setHeaderLabels(headings)
        for title, rows in result.items():
            heading, bold = QTreeWidgetItem(self.tree, [title]), self.font()
            bold.setBold(True)
            heading.setFont(0, bold)
            for key, *values in rows:
                item = QTreeWidgetItem(self.tree, [key.replace("_", " "), *values])
                for column, text in enumerate([glossary_entry(key).meaning, *values]):
                    item.setToolTip(column, tooltip(text))
        self.tree.verticalScrollBar().setValue(scrolled)
