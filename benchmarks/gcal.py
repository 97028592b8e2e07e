"""GCAL's speed against its plain equations, and the published contrast experiment."""

import time

import numpy as np

from vicon_core import Experiment, Scene, Simulation
from vicon_core.models.gcal.equations import Cortex
from vicon_core.randomness import Purpose
from vicon_core.views.sheet.stability import stability

from .report import row, table

CONTRASTS = (10, 25, 100)
SEEDS = 3
MEASURES = ("stability", "selectivity", "neighbour_difference", "pinwheel_density", "ring_width")
SETTLED = 3000
"""The input by which the thresholds have adapted, so that the usual share of V1 is active."""


def seconds_per_input(simulation: Simulation, ours: int, plain: int) -> tuple[float, float]:
    """Our time and the plain equations', from the simulation's state: each the best of three runs."""
    settings = simulation.settings
    cortex = Cortex(settings.anatomy, simulation.snapshot.arrays)
    inputs = simulation.model.stream(Purpose.EVALUATION).inputs(0, plain)
    times = []
    for _ in range(3):
        before = simulation.train_seconds
        simulation.train(ours)
        began = time.perf_counter()
        for retinas in inputs:
            cortex.update(retinas, settings.rules)
        times.append(((simulation.train_seconds - before) / ours, (time.perf_counter() - began) / plain))
    return tuple(np.min(times, axis=0))


def speed() -> None:
    table("preset", "ours", "SciPy", "ratio")
    for name, inputs in {"gcal": (2000, 50), "gcal-paper": (200, 3)}.items():
        ours, plain = seconds_per_input(Simulation(Experiment.preset(name)).train(SETTLED), *inputs)
        row(f"`{name}`", f"{1e3 * ours:.2f} ms", f"{1e3 * plain:.0f} ms", f"{plain / ours:.0f}×")


def measured(experiment: Experiment) -> dict[str, float]:
    scene = Scene.of(Simulation(experiment).train())
    return scene.measures() | {"stability": stability(scene)}


def contrast() -> None:
    table("model", "contrast", *(measure.replace("_", " ") for measure in MEASURES))
    for gain_control, adaptation in ((False, False), (False, True), (True, False), (True, True)):
        for percent in CONTRASTS:
            plan = Experiment.preset(
                "gcal", gain_control=gain_control, adaptation=adaptation, contrast=percent
            )
            runs = [measured(plan.with_changes(seed=seed)) for seed in range(SEEDS)]
            values = [[run[measure] for run in runs if measure in run] for measure in MEASURES]
            spans = [f"{np.median(v):.2f} ({min(v):.2f} to {max(v):.2f})" if v else "" for v in values]
            row(plan.model.variant, f"{percent}%", *spans)


if __name__ == "__main__":
    speed()
    contrast()
