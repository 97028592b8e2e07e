"""Each preset's measures: the median over seeds, with the lowest and highest."""

from collections.abc import Sequence

import numpy as np

from vicon_core import Experiment, Simulation

from .report import row, table

STRIPES = ("wavelength", "amplitude", "squareness", "eye_phase", "edge_measure", "explained")
ORIENTATION = (
    "selectivity",
    "neighbour_difference",
    "active_share",
    "explained",
    "column_spacing",
    "pinwheel_density",
    "pinwheel_density_low",
    "pinwheel_density_high",
    "ring_width",
    "tuning_width",
)
CODES = ("kurtosis", "reconstruction_error", "gabor_fit", "gabor_width")
SOUND = ("filter_duration", "filter_duration_pca", "filter_bandwidth", "filter_bandwidth_pca")
FLOW = ("flow_extent", "flow_extent_pca", "flow_coherence", "flow_coherence_pca")
SPARSENESS = ("kurtosis", "kurtosis_pca")
TOPOGRAPHY = (
    "neighbour_difference",
    "frequency_correlation",
    "phase_similarity",
    "phase_similarity_shuffled",
    "complex_modulation",
    "complex_circular_variance",
)


def report(presets: Sequence[str], measures: Sequence[str], seeds: int) -> None:
    table(f"{seeds} seeds", *(measure.replace("_", " ") for measure in measures))
    for name in presets:
        runs = [Simulation(Experiment.preset(name, seed=seed)).train().measures() for seed in range(seeds)]
        values = [[run[measure] for run in runs if measure in run] for measure in measures]
        spans = [f"{np.median(v):.3g} ({min(v):.3g} to {max(v):.3g})" if v else "" for v in values[:1]]
        row(f"`{name}`", *spans, *(f"{np.median(v):.2f}" if v else "" for v in values[1:]))


def main() -> None:
    lines = [f"stripes-1d{kind}" for kind in ("", "-square", "-texture", "-texture-square")]
    report([*lines, "stripes-2d", "stripes-2d-texture"], STRIPES, 8)
    report(
        [
            "asymmetric-edges",
            "periodic-edges",
            "no-normalisation",
            "three-sources",
            "two-eyes-orientation",
            "stripes-large",
        ],
        STRIPES,
        3,
    )
    report(["orientation-map", "orientation-large", "two-eyes-orientation"], ORIENTATION, 3)
    report(["pca", "sparse-coding", "infomax", "topographic-ica", "colour", "binocular", "motion"], CODES, 3)
    report(["topographic-ica", "topographic-ica-large"], TOPOGRAPHY, 3)
    report(["sound-birds", "sound-fire", "sound"], SOUND + SPARSENESS, 3)
    report(["optic-flow"], FLOW + SPARSENESS, 3)


if __name__ == "__main__":
    main()
