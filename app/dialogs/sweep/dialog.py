"""Starts sweeps, and shows a sweep's maps and a measure as its runs come in."""

import time
from typing import NamedTuple

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QDialog, QLabel, QSpinBox, QSplitter, QWidget

from vicon_core.export.table import write_csv
from vicon_core.plots.plot import Plot
from vicon_core.sweep import IMAGE, MOST_TRIALS, equation_4, leading_measure
from vicon_core.sweep.summary import measure_names
from vicon_core.workspace import StoredSweep

from ...controls.layout import box
from ...controls.theme import icon
from ...controls.widgets import button, describe, plain_label, problem_label
from ...render.canvas import Canvas
from ...workspace.selection import Selection
from ...workspace.session import Session
from ...workspace.sweeper import Sweeper
from .. import ask
from .axis import Axis
from .export import PlotDialog

_LEAST_MILLISECONDS = 150
_REST_PER_DRAWING = 12
"""While a sweep trains, drawing it takes no more than this part of the time."""


class _Drawing(NamedTuple):
    sweep: StoredSweep
    maps: Plot
    summary: Plot
    measures: list[str]
    measure: str
    seconds: float


class SweepDialog(QDialog):
    """It holds no results: they are the workspace's, and closing it stops nothing."""

    def __init__(self, parent: QWidget, session: Session, sweeper: Sweeper, selection: Selection) -> None:
        super().__init__(parent)
        self.setWindowTitle("Sweep")
        self.resize((self.screen().availableSize() * 0.85).boundedTo(parent.size()))
        self._session = session
        self._sweeper = sweeper
        self._selection = selection
        self._drawn: object = None
        self._make_controls()
        self._lay_out()
        self._redraw = QTimer(self, singleShot=True, interval=_LEAST_MILLISECONDS)
        self._redraw.timeout.connect(self._draw)
        session.keeper.listed.connect(self._draw_soon)
        session.experiment_changed.connect(self._offer)
        sweeper.changed.connect(self._show_state)
        sweeper.opened.connect(self._open)
        sweeper.refused.connect(self._show_problem)
        self._open()

    def _make_controls(self) -> None:
        self.axes = Axis("First", optional=False), Axis("Second", optional=True)
        self.seeds = QSpinBox(minimum=1, maximum=MOST_TRIALS, value=3)
        describe(
            self.seeds, "Seeds", f"How many runs of each value. A sweep has up to {MOST_TRIALS:,} in all."
        )
        self.start = button(
            "Start", "Start this sweep, or stop the one that is training.", self._start, "play"
        )
        self.start.setDefault(True)
        self.resume = button("Continue", "Train the runs that this sweep lacks.", self._sweeper.resume)
        self.textures = button(
            "Folder of Images…", "Grow a map from each image in a folder.", self.sweep_folder, "folder-image"
        )
        self.ready_made = button(
            "Test Equation 4",
            "A ready-made sweep of stripe wavelength against neighbourhood size.",
            lambda: self._sweeper.start(*equation_4()),
        )
        self.message = plain_label()
        self.problem = problem_label()
        self.maps = Canvas(0.85)
        self.maps.placeholder = "Choose what to vary and its values, then Start."
        self.maps.panel_clicked.connect(self._show_run)
        self.maps.hovered.connect(self._session.reading)
        describe(self.maps, "Maps", "Click a map to show that run in the main window.")
        self.summary = Canvas()
        self.summary.setAccessibleName("Summary")
        self.caption = plain_label(quiet=True)
        self.shown_seed = QSpinBox(minimum=1, maximum=1, prefix="Seed ")
        describe(self.shown_seed, "Seed shown", "Which seed's maps to show.")
        self.page = QSpinBox(minimum=1, maximum=1, prefix="Page ")
        describe(self.page, "Page", "Which page of the maps to show.")
        self.measure = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        describe(self.measure, "Measure", "The measure to plot.")
        for changed in (self.shown_seed.valueChanged, self.page.valueChanged, self.measure.activated):
            changed.connect(self._draw)
        self.save_maps = button(
            "Export Maps…", "Write these maps as a figure.", lambda: self._export(self.maps)
        )
        self.save_plot = button(
            "Export Plot…", "Write this plot as a figure.", lambda: self._export(self.summary)
        )
        self.save_table = button("Save CSV…", "Write every run's measures.", self._save_table)

    def _lay_out(self) -> None:
        first, second = self.axes
        top = box(
            QLabel("Vary"),
            first,
            QLabel("and"),
            second,
            QLabel("Seeds"),
            self.seeds,
            self.start,
            across=True,
            grow=first,
        )
        news = box(self.message, self.resume, self.textures, self.ready_made, across=True, grow=self.message)
        self.plots = QSplitter(childrenCollapsible=False)
        for column in (
            box(
                self.maps, box(self.shown_seed, self.page, self.save_maps, None, across=True), grow=self.maps
            ),
            box(
                self.summary,
                self.caption,
                box(self.measure, None, self.save_table, self.save_plot, across=True),
                grow=self.summary,
            ),
        ):
            side = QWidget()
            side.setLayout(column)
            self.plots.addWidget(side)
        self.plots.setSizes([2 * self.width() // 3, self.width() // 3])
        self.problem.hide()
        self.setLayout(box(top, self.problem, news, self.plots, margin=10, grow=self.plots))

    def showEvent(self, event: QShowEvent) -> None:
        self._sweeper.watched = True
        self._offer()
        self._draw()

    def hideEvent(self, event: QHideEvent) -> None:
        self._sweeper.watched = False

    # Starting

    def _offer(self) -> None:
        if self.isVisible():
            for axis in self.axes:
                axis.offer(self._session.experiment)
            self._show_state()

    def _start(self) -> None:
        self.problem.hide()
        chosen = [
            (axis.key.currentData(), axis.values.text()) for axis in self.axes if axis.key.currentData()
        ]
        vary = dict(chosen)
        if self._sweeper.busy:
            self._sweeper.stop()
        elif len(vary) < len(chosen):
            self._show_problem("Choose two different things to vary.")
        else:
            self._sweeper.start(self._session.afresh(), vary, self.seeds.value())

    def sweep_folder(self) -> None:
        """Ask for a folder, and at once train on each of its images."""
        if folder := ask.folder(self, "Sweep a Folder of Images"):
            first, second = self.axes
            first.show_values(IMAGE, [folder])
            second.show_values("", [])
            self.seeds.setValue(1)
            self._sweeper.start_on_images([folder])

    def _show_problem(self, problem: object) -> None:
        self.problem.setText(str(problem))
        self.problem.show()

    # Showing

    def _open(self) -> None:
        self.problem.hide()
        self.measure.clear()
        sweep = self._sweeper.shown
        for spin, most in (
            (self.shown_seed, sweep and sweep.plan.seeds),
            (self.page, sweep and sweep.plan.page_count),
        ):
            spin.setMaximum(most or 1)
            spin.setSuffix(f" of {most}")
            spin.setVisible((most or 1) > 1)
        self._redraw.setInterval(_LEAST_MILLISECONDS)
        self._draw()

    def _draw_soon(self) -> None:
        if not self._redraw.isActive():
            self._redraw.start()

    def _draw(self) -> None:
        self._show_state()
        sweep = self._sweeper.shown
        if not (sweep and self.isVisible()):
            return
        seed, page, wanted = self.shown_seed.value() - 1, self.page.value() - 1, self.measure.currentData()
        asked = sweep, seed, page, wanted, [run.id for run in sweep.runs.values()], len(sweep.errors)
        if asked == self._drawn:
            return
        self._drawn = asked

        def work() -> _Drawing:
            began = time.thread_time()
            outcomes = sweep.outcomes()
            names = measure_names(outcome.measures for outcome in outcomes)
            measure = wanted if wanted in names else leading_measure(outcomes)
            maps = sweep.maps(seed, page).prepared()
            summary = sweep.plan.summary(outcomes, measure) if measure else Plot("")
            return _Drawing(sweep, maps, summary, names, measure, time.thread_time() - began)

        self._session.painter.request(self, work, self._present)

    def _present(self, drawing: _Drawing) -> None:
        if drawing.sweep is not self._sweeper.shown:
            return
        began = time.thread_time()
        if [self.measure.itemData(number) for number in range(self.measure.count())] != drawing.measures:
            self.measure.clear()
            for name in drawing.measures:
                self.measure.addItem(name.replace("_", " "), name)
        self.measure.setCurrentIndex(self.measure.findData(drawing.measure))
        self.maps.show_plot(drawing.maps)
        self.summary.show_plot(drawing.summary)
        self.caption.setText(drawing.summary.caption)
        seconds = drawing.seconds + time.thread_time() - began
        self._redraw.setInterval(max(_LEAST_MILLISECONDS, round(1000 * _REST_PER_DRAWING * seconds)))
        self._show_state()

    def _show_state(self) -> None:
        sweeper, sweep = self._sweeper, self._sweeper.shown
        done = len(sweep.runs) if sweep else 0
        if self.start.text() != (label := "Stop" if sweeper.busy else "Start"):
            self.start.setText(label)
            self.start.setIcon(icon("stop" if sweeper.busy else "play"))
            QTimer.singleShot(0, self, self._draw)
        self.resume.setVisible(bool(sweep and done < sweep.record.planned and not sweeper.busy))
        for widget in (self.save_table, self.save_maps, self.measure):
            widget.setEnabled(bool(done))
        self.save_plot.setEnabled(bool(self.summary.plot.panels))
        text = f"Start varies “{self._session.experiment.title}”, as it is set in the main window."
        if sweep:
            errors = list(sweep.errors.values())
            failures = f" {len(errors):,} failed: {errors[0]}" if errors else ""
            counted = f"{done:,} of {sweep.record.planned:,} runs of “{sweep.experiment.title}”"
            text = f"{sweep.record.name}: {counted}.{failures} Click a map to show it."
        self.message.setText(text)

    def _show_run(self, panel_key: str) -> None:
        if self._sweeper.shown and (run := self._sweeper.shown.run_shown(panel_key)):
            self._selection.select([run.id])

    # Exporting

    def _save_table(self) -> None:
        sweep = self._sweeper.shown
        if sweep and (path := ask.file_to_save(self, "Save the Sweep", "sweep", "csv")):
            self._session.export(path, lambda _: write_csv(path, sweep.table()))

    def _export(self, canvas: Canvas) -> None:
        PlotDialog(self, self._session, canvas.plot).open()
