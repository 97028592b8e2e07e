"""What each subcommand of `vicon` does."""

import csv
import os
import signal
import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Event
from typing import Any

from tqdm import tqdm

from .errors import ViconError
from .experiment import Experiment, as_pictures, preset_names
from .export.folder import paper_figure_paths, result_paths, save_paper_figures, save_results
from .export.table import write_csv
from .parameters import refuse_unknown
from .simulation import Simulation
from .storage import RUN_NAME, load_experiment, load_run, save_run
from .sweep import Outcome, Sweep, equation_4, leading_measure

_READY_MADE_SWEEP = "equation-4"


def presets(options: Namespace) -> None:
    if options.name:
        print(Experiment.preset(options.name).to_toml(), end="")
        return
    for name in preset_names():
        print(f"{name:<28}{Experiment.preset(name).title}")


def figures(options: Namespace) -> None:
    _claim(paper_figure_paths(options.out), options)
    for path in save_paper_figures(options.out):
        print(path)


def run(options: Namespace) -> None:
    if options.source.lower().endswith(".vicon"):
        if options.image:
            raise ViconError("A saved run keeps its images. To use others, start from its experiment.toml.")
        simulation = Simulation(load_run(options.source)).change(**_changes(options))
        if simulation.finished:
            _note(
                "This run has reached its stopping point. To train on, --set updates= above "
                f"{simulation.count}."
            )
    else:
        simulation = Simulation(_experiment(options))
    _claim(result_paths(simulation.experiment, options.out), options)
    stop, saved = simulation.experiment.updates, options.out / RUN_NAME
    with _deferred_interrupt() as interrupted, _progress(stop, "inputs", simulation.count) as bar:
        while simulation.count < stop and not interrupted.is_set():
            simulation.advance(stop)
            bar.update(simulation.count - bar.n)
        # Saved before anything else can go wrong, and while Ctrl+C is still held off.
        save_run(simulation.run, saved)
    if interrupted.is_set():
        raise KeyboardInterrupt(
            f"{simulation.count:,} inputs are saved. To go on: vicon run {saved} --out {options.out} --force"
        )
    save_results(simulation, options.out)
    print(
        f"{simulation.count:,} inputs; trained for {simulation.train_seconds:.2f} s. Results are in "
        f"{options.out}."
    )


def sweep(options: Namespace) -> None:
    from .export.figure import save_figure

    vary = {key: values.split(",") for key, values in _pairs(options.vary, "--vary").items()}
    _, usual_vary, usual_seeds = equation_4() if options.source == _READY_MADE_SWEEP else (None, {}, 3)
    plan = Sweep(
        _experiment(options), vary or usual_vary, usual_seeds if options.seeds is None else options.seeds
    )
    table, figure = options.out / "sweep.csv", options.out / "sweep.png"
    outcomes = [] if options.force else _finished_trials(plan, table)
    _claim([] if outcomes else [table, figure], options)
    _sweep_into(table, plan, outcomes)
    failures = [outcome.error for outcome in outcomes if outcome.error]
    if len(failures) < len(outcomes):
        measure = options.measure or leading_measure(outcomes)
        refuse_unknown([measure], {name for outcome in outcomes for name in outcome.measures}, "measure")
        save_figure(plan.summary(outcomes, measure), figure)
    if failures:
        raise ViconError(
            f"{len(failures)} of {len(outcomes)} runs failed; see {table}. The first: {failures[0]}"
        )
    print(f"{len(outcomes)} runs are in {table}.")


def _sweep_into(table: Path, plan: Sweep, outcomes: list[Outcome]) -> None:
    """Add to `outcomes`, writing the table as they come, but at most once a second."""
    coming, written = plan.run(skip={outcome.trial.id for outcome in outcomes}), 0.0
    try:
        with _progress(len(plan.trials), "runs", len(outcomes)) as bar, closing(coming):
            for outcome in coming:
                outcomes.append(outcome)
                bar.update()
                if time.monotonic() > written + 1:
                    write_csv(table, plan.table(outcomes))
                    written = time.monotonic()
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"{len(outcomes)} runs are in {table}. The same command resumes.") from None
    finally:
        if outcomes:
            write_csv(table, plan.table(outcomes))


def _finished_trials(plan: Sweep, table: Path) -> list[Outcome]:
    if not table.is_file():
        return []
    trials, outcomes = {trial.id: trial for trial in plan.trials}, []
    with table.open(encoding="utf-8-sig", errors="replace", newline="") as stream:
        for row in csv.DictReader(stream):
            if row.get("trial") not in trials:
                raise ViconError(f"{table} is from another sweep. Choose another --out, or add --force.")
            if not row["error"]:
                measures = {
                    k: float(v) for k, v in row.items() if v and k not in (*plan.keys, "seed", "trial")
                }
                outcomes.append(Outcome(trials[row["trial"]], measures))
    return outcomes


def _pairs(given: Iterable[str], flag: str) -> dict[str, str]:
    for text in given:
        if "=" not in text:
            raise ViconError(f"{flag} takes KEY=VALUE, not {text!r}.")
    return {key.strip(): value.strip() for key, value in (text.split("=", 1) for text in given)}


def _changes(options: Namespace) -> dict[str, Any]:
    return _pairs(options.set, "--set") | ({} if options.seed is None else {"seed": options.seed})


def _experiment(options: Namespace) -> Experiment:
    source, changes = options.source, _changes(options)
    images = as_pictures(options.image, _note)
    if source.lower().endswith(".vicon"):
        experiment = load_run(source).experiment
    elif source == _READY_MADE_SWEEP:
        experiment = equation_4()[0]
    elif source in preset_names() or not (Path(source).suffix or Path(source).is_file()):
        experiment = Experiment.preset(source)
    else:
        experiment = load_experiment(source, known=lambda _: images)
    refuse_unknown(changes, [*experiment.all_parameters(), "title"])
    return experiment.with_images(images, **changes) if images else experiment.with_changes(**changes)


def _claim(paths: Sequence[Path], options: Namespace) -> None:
    """Make sure, before any training, that these files may and can be written."""
    for path in paths:
        if path.exists() and not options.force:
            raise ViconError(f"{path} exists already. Choose another --out, or add --force to overwrite.")
    options.out.mkdir(parents=True, exist_ok=True)
    if not os.access(options.out, os.W_OK):
        raise ViconError(f"{options.out} cannot be written to. Choose another --out.")


def _note(text: str) -> None:
    print(f"vicon: {text}", file=sys.stderr)


def _progress(total: int, unit: str, done: int) -> Any:
    # In a log file the bar is written seldom; on a terminal it moves.
    interval = 0.1 if sys.stderr.isatty() else 5
    return tqdm(
        total=total, initial=done, unit=f" {unit}", delay=max(1, interval), mininterval=interval, leave=False
    )


@contextmanager
def _deferred_interrupt() -> Iterator[Event]:
    interrupted = Event()
    before = {
        number: signal.signal(number, lambda *_: interrupted.set())
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield interrupted
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
