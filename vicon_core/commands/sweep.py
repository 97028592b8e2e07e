"""`vicon sweep`: train a grid of runs, and write their table."""

import csv
import time
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from ..errors import ViconError
from ..export.table import write_csv
from ..parameters import refuse_unknown
from ..sweep import Outcome, Sweep, equation_4, leading_measure
from ._options import READY_MADE_SWEEP, changes_given, claim, experiment_given, pairs
from ._terminal import progress_bar


def main(options: Namespace) -> None:
    """Carry out the command."""
    from ..export.figure import save_figure

    vary: dict[str, list[str]] = {}
    for key, values in pairs(options.vary, "--vary"):
        vary.setdefault(key, []).extend(values.split(","))
    _, usual_vary, usual_seeds = equation_4() if options.source == READY_MADE_SWEEP else (None, {}, 3)
    plan = Sweep(
        experiment_given(options, changes_given(options)),
        vary or usual_vary,
        usual_seeds if options.seeds is None else options.seeds,
    )
    table, figure = options.out / "sweep.csv", options.out / "sweep.png"
    outcomes = [] if options.force else _finished_trials(plan, table)
    claim([] if outcomes else [table, figure], options)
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
        with closing(coming):
            for outcome in coming:
                outcomes.append(outcome)
                progress_bar.show("Sweeping", len(outcomes), len(plan.trials), "runs")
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
