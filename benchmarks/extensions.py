"""Beyond the paper's experiments: many events, learned sizes and two layers, each beside its control."""

import numpy as np

from vicon_core import Experiment, Scene, Simulation
from vicon_core.analysis import phase
from vicon_core.models.capabilities import PhaseTuning

from .report import row, table

SEEDS = 3
PHASE = ("f1_f0", "complex_share", "phase_modulation")


def report(experiments: dict[str, Experiment], measures: tuple[str, ...], seeds: int = SEEDS) -> None:
    table(f"{seeds} seeds", *measures)
    for label, experiment in experiments.items():
        runs = [Simulation(experiment.with_changes(seed=seed)).train().measures() for seed in range(seeds)]
        found = ([run[measure] for run in runs if measure in run] for measure in measures)
        row(label, *(f"{np.median(values):.2f}" if values else "" for values in found))


def events() -> None:
    preset = Experiment.preset("many-events")
    experiments = {str(count): preset.with_changes(events=count) for count in (1, 30, 300, 3000)}
    experiments["300, fast optimiser"] = preset.with_changes(optimiser="fast")
    report(experiments, ("reconstruction_correlation", "selectivity", "neighbour_difference", "active_share"))


def sizes() -> None:
    preset = Experiment.preset("learned-sizes", updates=0)
    experiments = {
        f"{image}, {count} events": preset.with_images(image, events=count, neighbourhood=9)
        for count in (1, 300)
        for image in ("noise:2", "noise:6", "noise:18")
    }
    report(experiments, ("chosen_field",), seeds=1)
    learned = preset.with_changes(updates=24_000)
    report(
        {"learned": learned, "by hand": Experiment.preset("many-events")},
        ("chosen_field", "chosen_neighbourhood", "reconstruction_correlation", "selectivity"),
    )


def upper_stripes() -> None:
    preset = Experiment.preset("two-layers-stripes")
    experiments = {f"upper neighbourhood {n}": preset.with_changes(upper_neighbourhood=n) for n in (5, 9, 13)}
    experiments["no normalising at all"] = preset.with_changes(normalise=False)
    experiments["untrained"] = preset.with_changes(updates=0)
    measures = ("wavelength", "eye_phase", "amplitude")
    report(experiments, (*measures, *(f"upper_{measure}" for measure in measures)))


def phases() -> None:
    preset = Experiment.preset("two-layers")
    both = (*PHASE, "reconstruction_correlation")
    experiments = {f"drift {drift}": preset.with_changes(drift=drift) for drift in (0, 8)}
    report(experiments, (*both, *(f"upper_{measure}" for measure in both)))
    table("complex cells", *PHASE)
    runs = (Simulation(Experiment.preset("topographic-ica", seed=seed)).train() for seed in range(SEEDS))
    found = [phase.summarise(Scene.of(run).sheet[PhaseTuning].curves) for run in runs]
    row("`topographic-ica`", *(f"{np.median([each[key] for each in found]):.2f}" for key in PHASE))


def main() -> None:
    events()
    sizes()
    upper_stripes()
    phases()


if __name__ == "__main__":
    main()
