"""Tables of numbers: the run's measures, and how compared runs differ."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QCheckBox, QHeaderView, QTableView

from vicon_core.analysis.glossary import glossary_entry
from vicon_core.export.table import tab_separated

from ..controls.layout import box
from ..controls.widgets import button, describe, plain_label, tooltip
from ..docks import more_tools_chosen
from ..render.terms import FindTerms, no_terms
from ..workspace.selection import Selection
from ..workspace.session import Session
from .live import LiveWidget

Cells = Sequence[Sequence[Any]]
"""A heading, and then rows that each start with their name."""
Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_MOST_ROWS_SHOWN = 4
_WIDEST_CHARACTERS = 36


class _Model(QAbstractTableModel):
    cells: Cells = (("",),)
    find_terms: FindTerms = staticmethod(no_terms)

    def heading(self, section: int, orientation: Qt.Orientation) -> str:
        """The key of a row or a column."""
        across = orientation == Qt.Orientation.Horizontal
        return str(self.cells[0][section + 1] if across else self.cells[section + 1][0])

    def step_for(self, key: str) -> str:
        """The step of How it works that explains a term in the measure's meaning, if it has one."""
        return next((step for *_, step in self.find_terms(glossary_entry(key).meaning)), "")

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.cells) - 1

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.cells[0]) - 1

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role != _Role.DisplayRole:
            return None
        value = self.cells[index.row() + 1][index.column() + 1]
        return f"{value:.3g}" if isinstance(value, float) else str(value)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        key = self.heading(section, orientation)
        if role == _Role.ToolTipRole:
            return tooltip(
                glossary_entry(key).meaning + " Click to see it explained." * bool(self.step_for(key))
            )
        if role == _Role.ForegroundRole and self.step_for(key):
            return QApplication.palette().link()
        # Measures and settings are keys. The names of runs, down the side of a comparison, stay as they are.
        is_key = across or self.cells[0][0] == "measure"
        return (key.replace("_", " ") if is_key else key) if role == _Role.DisplayRole else None


class Table(QTableView):
    """It shows three figures of each number. Ctrl+C copies the whole table, with every figure."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.content = _Model(self)
        self.content.find_terms = session.terms_in
        self.setModel(self.content)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.sectionClicked.connect(partial(self._explain, header.orientation()))
        self.setAlternatingRowColors(True)
        self.setCornerButtonEnabled(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        widest = _WIDEST_CHARACTERS * self.fontMetrics().averageCharWidth()
        self.horizontalHeader().setMaximumSectionSize(widest)
        self.horizontalHeader().setResizeContentsPrecision(_MOST_ROWS_SHOWN)
        self.verticalHeader().setMaximumWidth(widest)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)

    def show_cells(self, cells: Cells) -> None:
        """Show other numbers, without moving if the headings are the same."""
        content = self.content
        if [cells[0], *(row[0] for row in cells)] == [content.cells[0], *(row[0] for row in content.cells)]:
            content.cells = cells
            self.viewport().update()
            return
        content.beginResetModel()
        content.cells = cells
        content.endResetModel()
        self.resizeColumnsToContents()

    def _explain(self, orientation: Qt.Orientation, section: int) -> None:
        if step := self.content.step_for(self.content.heading(section, orientation)):
            self._session.explain(step)

    def copy(self) -> None:
        """Put the table on the clipboard, for a spreadsheet."""
        QApplication.clipboard().setText(tab_separated(self.content.cells))
        self._session.status.emit("The table is on the clipboard, ready for a spreadsheet.")

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy):
            event.accept()  # Or the window's Copy Figure would take it.
            if event.type() == QEvent.Type.KeyPress:
                self.copy()
            return True
        return super().event(event)


class MeasurePanel(LiveWidget):
    """The measures of the run that is showing."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, interval=1)
        self.table = Table(session)
        self.table.horizontalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        describe(self.table, "Measures", "Numbers that sum up the run. Point at a name for its meaning.")
        self.setLayout(box(self.table))

    def work(self) -> Callable[[], Cells]:
        assert self.session.frame
        scene = self.session.frame.scene
        return lambda: [("measure", "value"), *scene.measures().items()]

    def present(self, result: Cells) -> None:
        self.table.show_cells(result)


class ComparisonPanel(LiveWidget):
    """A row for each compared run, with the settings that differ and the measures. It shows only then."""

    def __init__(self, session: Session, selection: Selection) -> None:
        super().__init__(session, interval=1)
        self.table = Table(session)
        describe(self.table, "Comparison", "The settings in which the runs differ, and then their measures.")
        self.heading = plain_label(quiet=True)
        self.copy = button(
            "Copy Table", "Put the table on the clipboard, for a spreadsheet.", self.table.copy
        )
        stop = button("Stop Comparing", "Show one run alone.", selection.toggle_comparison)
        shown = QCheckBox("Table")
        shown.setChecked(more_tools_chosen())
        shown.toggled.connect(self.table.setVisible)
        self.table.setVisible(shown.isChecked())
        describe(shown, "Show the table", "The settings that differ, and the measures of each run.")
        top = box(self.heading, shown, self.copy, stop, across=True, grow=self.heading)
        column = box(top, self.table, margin=6)
        column.setSpacing(3)
        self.setLayout(column)
        self.hide()
        session.view_changed.connect(self._fit)

    def _fit(self) -> None:
        count = len(self.session.compared)
        self.setVisible(count > 1)
        self.heading.setText(f"Comparing {count} runs. A click on one applies to all.")
        rows = min(count, _MOST_ROWS_SHOWN + 0.5) + 1
        scroll_bar = self.table.horizontalScrollBar().sizeHint().height()
        self.table.setFixedHeight(
            round(rows * self.table.verticalHeader().defaultSectionSize()) + scroll_bar + 6
        )

    def work(self) -> Callable[[], Cells] | None:
        comparing = self.session.comparing()
        return (lambda: comparing().table()) if comparing else None

    def present(self, result: Cells) -> None:
        self.table.show_cells(result)
