"""Runs the experiment over a grid of values, and shows the maps and a measure as they come in."""

import math
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox, QDialog, QLabel, QLineEdit, QSpinBox, QSplitter, QWidget

from vicon_core.errors import ViconError
from vicon_core.experiment import Experiment
from vicon_core.export.table import write_csv
from vicon_core.parameters import Parameter, as_text
from vicon_core.sweep import Outcome, Sweep, equation_4, leading_measure
from vicon_core.views import Plot

from ..controls.layout import box
from ..controls.theme import icon
from ..controls.widgets import button, describe, plain_label
from ..render.canvas import Canvas
from ..workspace.session import Session
from ..workspace.threads import Job
from . import ask

_MOST_MAPS = 64


def _around(parameter: Parameter, value: Any) -> list[Any]:
    """A first suggestion of values to try."""
    if parameter.type is bool or parameter.choices:
        return list(parameter.choices or (False, True))
    if isinstance(value, tuple):
        return [tuple(side + by for side in value) for by in (-2, 0, 2) if min(value) + by > 0]
    if parameter.low is None or parameter.high is None:
        return [value]
    nearby = (
        (value * factor for factor in (0.5, 1, 2)) if value else (0, parameter.high / 4, parameter.high / 2)
    )
    return sorted({parameter.type(min(max(near, parameter.low), parameter.high)) for near in nearby})


class SweepDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Sweep")
        self.resize(1080, 620)
        self._session, self._base = session, session.experiment
        self.sweep: Sweep | None = None
        self.outcomes: list[Outcome] = []
        self._job: Job | None = None
        self.keys, self.values = [QComboBox(), QComboBox()], [QLineEdit(), QLineEdit()]
        for which, key, values in zip(("First", "Second"), self.keys, self.values, strict=True):
            describe(key, f"{which} parameter", "A parameter to vary.")
            describe(values, f"{which} parameter's values", "Its values, with commas between.")
            values.setPlaceholderText("values, such as 3, 5, 7")
            key.activated.connect(partial(self._suggest, key, values))
        self.seeds, self.shown_seed = (
            QSpinBox(minimum=1, maximum=100, value=3),
            QSpinBox(minimum=1, maximum=1),
        )
        self.measure = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        describe(self.seeds, "Seeds", "How many seeds to run for each value.")
        describe(self.shown_seed, "Seed shown", "Which seed's maps to show.")
        describe(
            self.measure, "Measure", "The measure to plot, as mean and standard deviation over the seeds."
        )
        self.maps, self.summary, self.message = Canvas(0.85), Canvas(), plain_label()
        describe(self.maps, "Maps", "Click a map to open that run in the main window.")
        self.maps.placeholder = "Choose a parameter and its values, then Start."
        self.summary.setAccessibleName("Summary")
        self.start = button("Start", "Start or stop the sweep.", self._start_or_stop, "play")
        self.ready_made = button(
            "Test Equation 4",
            "A ready-made sweep of stripe wavelength against neighbourhood size.",
            self._test_equation_4,
        )
        self.save_table = button("Save CSV…", "Write every run's measures.", self._save_table)
        self.save_plot = button("Export Plot…", "Write the plot of the measure as a PNG.", self._save_plot)
        self._lay_out()
        self._redraw = QTimer(self, singleShot=True, interval=150)
        self._redraw.timeout.connect(self._show)
        self.measure.activated.connect(self._show)
        self.shown_seed.valueChanged.connect(self._show)
        self.maps.panel_clicked.connect(self._open_trial)
        self.maps.hovered.connect(session.reading)
        session.jobs.changed.connect(self._show_state)

    def _lay_out(self) -> None:
        plots = QSplitter(childrenCollapsible=False)
        plots.addWidget(self.maps)
        plots.addWidget(self.summary)
        plots.setSizes([620, 440])
        top = box(
            QLabel("Vary"),
            self.keys[0],
            self.values[0],
            QLabel("and"),
            self.keys[1],
            self.values[1],
            QLabel("Seeds"),
            self.seeds,
            self.start,
            self.ready_made,
            across=True,
        )
        bottom = box(
            QLabel("Maps of seed"),
            self.shown_seed,
            None,
            QLabel("Measure"),
            self.measure,
            self.save_table,
            self.save_plot,
            across=True,
        )
        self.setLayout(box(top, self.message, plots, bottom, margin=10, grow=plots))

    def offer(self, experiment: Experiment) -> None:
        """Make this the experiment to vary, unless a sweep is under way."""
        if self._running():
            return
        self._base, idle = experiment, experiment.model.idle(len(experiment.images)) | {"seed"}
        known = sorted(
            (p for p in experiment.all_parameters().values() if p.key not in idle),
            key=lambda p: (p.group != "Network", not p.live),
        )
        if [self.keys[0].itemData(n) for n in range(self.keys[0].count())] != [p.key for p in known]:
            for menu, values in zip(self.keys, self.values, strict=True):
                menu.clear()
                if menu is self.keys[1]:
                    menu.addItem("nothing else", "")
                for parameter in known:
                    menu.addItem(parameter.label, parameter.key)
                self._suggest(menu, values)
        self._show_state()

    def _suggest(self, menu: QComboBox, values: QLineEdit, *_: object) -> None:
        parameter = self._base.all_parameters().get(menu.currentData())
        values.setEnabled(parameter is not None)
        around = _around(parameter, self._base.values_at()[parameter.key]) if parameter else []
        values.setText(", ".join(map(as_text, around)))

    def _test_equation_4(self) -> None:
        if self._job:
            self._job.cancel()
        experiment, vary, seeds = equation_4()
        self.offer(experiment)
        ((key, values),) = vary.items()
        self.keys[0].setCurrentIndex(self.keys[0].findData(key))
        self.keys[1].setCurrentIndex(0)
        self.values[0].setText(", ".join(map(str, values)))
        self.seeds.setValue(seeds)
        self.measure.clear()
        self._start_or_stop()

    def _running(self) -> bool:
        return (
            self._job in self._session.jobs.running
            and self._job is not None
            and not self._job.cancelled.is_set()
        )

    def _start_or_stop(self) -> None:
        if self._job and self._running():
            self._job.cancel()
            self._show_state()
            return
        try:
            sweep = self._plan()
        except ViconError as error:
            self.message.setText(str(error))
            return
        # Runs that an earlier sweep finished are kept, so that stopping or adding seeds wastes nothing.
        trials = {trial.id: trial for trial in sweep.trials}
        self.outcomes = [replace(o, trial=trials[o.trial.id]) for o in self.outcomes if o.trial.id in trials]
        self.sweep, done = sweep, {outcome.trial.id for outcome in self.outcomes}
        self.shown_seed.setMaximum(sweep.seeds)

        def work(job: Job) -> None:
            with closing(sweep.run(skip=done, poll=lambda: job.progress(job.share))) as coming:
                for number, outcome in enumerate(coming, len(done) + 1):
                    job.progress(number / len(trials))
                    self._session.mailbox.post(self._receive, job, outcome)

        self._job = self._session.jobs.start("Sweeping", work)
        self._show()

    def _plan(self) -> Sweep:
        chosen = [
            (menu.currentData(), line.text())
            for menu, line in zip(self.keys, self.values, strict=True)
            if menu.currentData()
        ]
        vary = {key: [value.strip() for value in text.split(",") if value.strip()] for key, text in chosen}
        if len(vary) < len(chosen):
            raise ViconError("Choose two different parameters.")
        if math.prod(map(len, vary.values())) > _MOST_MAPS:
            raise ViconError(f"The grid can show {_MOST_MAPS} maps. For more, use the command vicon sweep.")
        return Sweep(self._base, vary, self.seeds.value())

    def _receive(self, job: Job, outcome: Outcome) -> None:
        if job is self._job:
            self.outcomes.append(outcome)
            if not self._redraw.isActive():
                self._redraw.start()

    def _show(self) -> None:
        if not self.sweep:
            return
        names = list(dict.fromkeys(name for outcome in self.outcomes for name in outcome.measures))
        wanted = (
            self.measure.currentData()
            if self.measure.currentData() in names
            else leading_measure(self.outcomes)
        )
        if self.measure.count() != len(names) or self.measure.findData(wanted) < 0:
            self.measure.clear()
            for name in names:
                self.measure.addItem(name.replace("_", " "), name)
            self.measure.setCurrentIndex(self.measure.findData(wanted))
        self.maps.show_plot(self.sweep.maps(self.outcomes, self.shown_seed.value() - 1))
        self.summary.show_plot(self.sweep.summary(self.outcomes, wanted) if wanted else Plot(""))
        self._show_state()

    def _show_state(self) -> None:
        self.start.setText("Stop" if self._running() else "Start")
        self.start.setIcon(icon("stop" if self._running() else "play"))
        self.save_table.setEnabled(bool(self.outcomes))
        self.save_plot.setEnabled(bool(self.summary.plot.panels))
        text = f"Start varies “{self._base.title}”, as it is set in the main window."
        if self.sweep:
            failure = next(
                (f" Some failed: {outcome.error}" for outcome in self.outcomes if outcome.error), ""
            )
            text = (
                f"{len(self.outcomes)} of {len(self.sweep.trials)} runs of "
                f"“{self.sweep.trials[0].experiment.title}”. Click a map to open it.{failure}"
            )
        self.message.setText(text)

    def _open_trial(self, trial_id: str) -> None:
        assert self.sweep
        self._session.start(
            next(trial.experiment for trial in self.sweep.trials if trial.id == trial_id), hurried=True
        )

    def _save_table(self) -> None:
        if self.sweep and (path := ask.file_to_save(self, "Save the Sweep", "sweep", "csv")):
            rows = self.sweep.table(self.outcomes)
            self._session.export(path, lambda _: write_csv(path, rows))

    def _save_plot(self) -> None:
        from vicon_core.export.figure import save_figure

        plot = self.summary.plot
        if path := ask.file_to_save(self, "Export the Plot", "sweep", "png"):
            self._session.export(path, lambda _: save_figure(plot, path))
