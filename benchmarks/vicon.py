"""VICON's two optimisers against the baselines, and how they grow with the sheet."""

import tracemalloc
from itertools import product

from vicon_core import Experiment, Simulation

from .baselines import jax_seconds, numpy_seconds
from .report import row, table
from .shapes import SHAPES

PRESETS = ("stripes-2d", "orientation-map")
OTHER_2D = (
    "stripes-2d-texture",
    "one-orientation",
    "three-sources",
    "asymmetric-edges",
    "periodic-edges",
    "no-normalisation",
)


def seconds_per_input(experiment: Experiment, inputs: int, threads: int | None = None) -> float:
    return (
        min(
            Simulation(experiment.with_changes(updates=inputs), threads=threads).train().train_seconds
            for _ in range(3)
        )
        / inputs
    )


def paper_optimiser() -> dict[str, float]:
    table("preset", "ours", "NumPy", "JAX", "against NumPy", "against JAX")
    jax_times = {}
    for name in PRESETS:
        experiment = Experiment.preset(name)
        ours = seconds_per_input(experiment, experiment.updates)
        numpy, jax_times[name] = (
            min(time(experiment) for _ in range(3)) for time in (numpy_seconds, jax_seconds)
        )
        times = (ours, numpy, jax_times[name])
        row(f"`{name}`", *(f"{1e6 * t:.0f} µs" for t in times), *(f"{t / ours:.1f}×" for t in times[1:]))
    return jax_times


def fast_optimiser(jax_times: dict[str, float]) -> None:
    table(
        "experiment",
        "explained, paper's 24,000",
        "fast 3,200",
        "fast 24,000",
        "time for 3,200",
        "sooner than JAX",
    )
    experiments = {name: Experiment.preset(name) for name in (*PRESETS, *OTHER_2D)}
    experiments |= {
        f"orientation-map on {image}": experiments["orientation-map"].with_images(image)
        for image in ("coffee", "camera", "noise:5")
    }
    for name, experiment in experiments.items():
        paper = Simulation(experiment).train().measures()["explained"]
        early, late = (
            Simulation(experiment.with_changes(optimiser="fast", updates=n)).train() for n in (3200, 24_000)
        )
        sooner = f"{24_000 * jax_times[name] / early.train_seconds:.0f}×" if name in jax_times else ""
        row(
            name,
            f"{paper:.3f}",
            *(f"{run.measures()['explained'] / paper:.2f}×" for run in (early, late)),
            f"{early.train_seconds:.2f} s",
            sooner,
        )


def growth() -> None:
    table("ten times the neurons", "time an input", "peak memory")
    for name, sides in (
        ("orientation-large", (32, 101)),
        ("orientation-large", (60, 190)),
        ("stripes-large", (158, 500)),
    ):
        times, peaks = [], []
        for side in sides:
            experiment = Experiment.preset(name, network=side, updates=320)
            times.append(seconds_per_input(experiment, 640))
            tracemalloc.start()
            Simulation(experiment).train()
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
        row(
            f"`{name}`, {sides[0]}² to {sides[1]}²",
            f"{times[1] / times[0]:.1f}×",
            f"{peaks[1] / peaks[0]:.1f}×",
        )


def other_shapes() -> None:
    table("other shapes", "paper's optimiser", "fast optimiser", "NumPy")
    for label, (name, changes) in SHAPES.items():
        experiment = Experiment.preset(name, **changes)
        times = [
            seconds_per_input(experiment.with_changes(optimiser=optimiser), 3200)
            for optimiser in ("paper", "fast")
        ]
        row(label, *(f"{1e6 * t:.0f} µs" for t in (*times, numpy_seconds(experiment))))


def many_events() -> None:
    table("preset", "optimiser", "one event", "300 events", "ratio")
    for name, optimiser in product(PRESETS, ("paper", "fast")):
        one, many = (
            seconds_per_input(Experiment.preset(name, optimiser=optimiser, events=events), 3200, 1)
            for events in (1, 300)
        )
        row(f"`{name}`", optimiser, f"{1e6 * one:.0f} µs", f"{1e6 * many:.0f} µs", f"{many / one:.1f}×")


def large_sheets() -> None:
    table("the paper's optimiser", "one core", "every core")
    for name in ("stripes-2d", "orientation-large", "stripes-large"):
        experiment = Experiment.preset(name, optimiser="paper")
        row(f"`{name}`", *(f"{1e6 * seconds_per_input(experiment, 640, n):.0f} µs" for n in (1, None)))


def main() -> None:
    fast_optimiser(paper_optimiser())
    growth()
    other_shapes()
    many_events()
    large_sheets()


if __name__ == "__main__":
    main()
