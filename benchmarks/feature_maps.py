"""Kohonen's map against MiniSom, and the time that each preset takes. Everything runs on one thread.

Both learn from the same stimuli with the same neighbourhood. Ours is timed once its map has formed, which is
when the search for the winner costs most; MiniSom's cost does not depend on its map.
"""

import math
import time

from minisom import MiniSom

from vicon_core import Experiment, Simulation
from vicon_core.models.feature_net.stimuli import training_stimuli

from .report import row, table

TIMED = 300_000
INPUTS_PER_NEURON = 30


def ours(experiment: Experiment) -> float:
    """Seconds for one stimulus, drawing it included."""
    simulation = Simulation(experiment).train(INPUTS_PER_NEURON * math.prod(experiment.model.sheet))
    began = time.perf_counter()
    simulation.train(TIMED)
    return (time.perf_counter() - began) / TIMED


def minisom(experiment: Experiment, count: int) -> float:
    """Seconds for one stimulus. MiniSom's Gaussian has a factor of two in its exponent."""
    settings = experiment.model
    stimuli = training_stimuli(settings, experiment.seed, 0, count)
    peer = MiniSom(*settings.sheet, 5, sigma=settings.width / math.sqrt(2), learning_rate=settings.rate)
    began = time.perf_counter()
    peer.train(stimuli, count)
    return (time.perf_counter() - began) / count


def main() -> None:
    table("sheet", "MiniSom (µs a stimulus)", "ours", "ratio")
    for side, count in ((128, 1500), (512, 60)):
        experiment = Experiment.preset("kohonen", network=side)
        theirs = minisom(experiment, count)
        own = ours(experiment)
        row(f"{side} × {side}", f"{1e6 * theirs:,.0f}", f"{1e6 * own:.2f}", f"{theirs / own:,.0f}×")
    table("preset", "inputs", "training (s)")
    for name in ("kohonen", "elastic-net"):
        simulation = Simulation(Experiment.preset(name)).train()
        row(f"`{name}`", f"{simulation.count:,}", f"{simulation.train_seconds:.1f}")


if __name__ == "__main__":
    main()
