"""The statistics of a linear code, and of the patches that it was learnt from."""

import numpy as np

from ...analysis import codes
from ...models.patch.code import Code
from ...plots.plot import Curve, Panel, Plot
from ..scene import Scene, offers, view


@view("coefficients", "Coefficients", "side", offers(Code))
def coefficient_histogram(scene: Scene) -> Plot:
    """How the coefficients of 1,000 fresh patches are distributed. A sparse code has heavy tails."""
    coefficients = scene.sheet[Code].sample_coefficients
    counts, edges = np.histogram(coefficients / (coefficients.std(0) + 1e-20), 61, (-9.15, 9.15))
    x = (edges[1:] + edges[:-1]) / 2
    layers = {
        "gaussian": Curve(x, np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi), "Gauss", "grey", dashed=True),
        "laplace": Curve(x, np.exp(-np.sqrt(2) * abs(x)) / np.sqrt(2), "Laplace", "orange", dashed=True),
        # It has no variance to match, so it takes the Laplace curve's height.
        "cauchy": Curve(x, 1 / (np.sqrt(2) * (1 + (np.pi * x) ** 2 / 2)), "Cauchy", "green", dashed=True),
        "code": Curve(x, np.where(counts > 0, counts, np.nan) / (coefficients.size * (x[1] - x[0]))),
    }
    title = f"Coefficients: kurtosis {codes.kurtosis(coefficients):.1f}"
    return Plot(
        "Coefficients",
        {"histogram": Panel(title, layers, "standard deviations", "density", y_range=(1e-5, 5), log_y=True)},
    )


@view("eigenvalues", "Eigenvalues", "tool", offers(Code))
def eigenvalues(scene: Scene) -> Plot:
    """The variance of the training patches along each principal component."""
    variances, settings = scene.sheet[Code].variances[:-1], scene.sheet[Code].settings
    kept, ranks = min(settings.kept, settings.unit_count, len(variances)), np.arange(1, len(variances) + 1)
    layers = {
        "all": Curve(ranks, np.maximum(variances, 1e-12), colour="grey"),
        "kept": Curve(ranks[:kept], variances[:kept], f"first {kept}"),
    }
    panel = Panel("Eigenvalue spectrum", layers, "component", "variance", log_y=True)
    return Plot(
        panel.title,
        {"eigenvalues": panel},
        f"The first {kept} hold {variances[:kept].sum() / variances.sum():.1%} of the variance.",
    )
