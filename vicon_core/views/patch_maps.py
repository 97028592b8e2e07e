"""What a patch model has learnt: its mosaic, Gabor fits, maps and statistics."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np

from ..analysis import codes, gabor, orientation, planes
from ..experiment import Experiment
from ..models.patch.settings import PatchSettings
from ..parameters import parameter
from ..plots.plot import Curve, Image, Panel, Plot, Points
from . import parts
from .common import map_measures
from .scene import Options, Scene, view

_SHOWN = {"basis": "basis functions", "filters": "filters"}


def is_patch_model(experiment: Experiment) -> bool:
    return isinstance(experiment.model, PatchSettings)


def is_topographic(experiment: Experiment) -> bool:
    return isinstance(experiment.model, PatchSettings) and experiment.model.topographic


def has_planes(*kinds: str) -> Callable[[Experiment], bool]:
    return lambda experiment: isinstance(experiment.model, PatchSettings) and experiment.model.planes in kinds


class UnitOptions(Options):
    units: Literal["basis", "filters"] = parameter(
        "basis", "Show", "Basis functions are what units add to the picture; filters are what they look for."
    )


def basis(scene: Scene) -> np.ndarray:
    return scene.model.basis(scene.arrays)


def filters(scene: Scene) -> np.ndarray:
    return scene.model.filters(scene.arrays)


def basis_fits(scene: Scene) -> gabor.GaborFits:
    return gabor.fit(planes.principal_plane(scene.once(basis)))


def _filter_fits(scene: Scene) -> gabor.GaborFits:
    return gabor.fit(planes.principal_plane(scene.once(filters)))


def _shown(scene: Scene) -> tuple[np.ndarray, str]:
    which = scene.state.options_for(UnitOptions).units
    return scene.once(basis if which == "basis" else filters), _SHOWN[which]


def _fits(scene: Scene) -> gabor.GaborFits:
    return scene.once(basis_fits if scene.state.options_for(UnitOptions).units == "basis" else _filter_fits)


def _tuning(scene: Scene) -> orientation.OrientationMap:
    return gabor.orientation_map(_fits(scene), planes.principal_plane(_shown(scene)[0]), scene.settings.grid)


def on_grid(scene: Scene, values: np.ndarray) -> np.ndarray:
    """One entry a unit, laid in rows; spare places hold NaN."""
    rows, columns = scene.settings.grid
    spare = np.full((rows * columns - len(values), *values.shape[1:]), np.nan, np.float32)
    return np.concatenate([values, spare]).reshape(rows, columns, *values.shape[1:])


def tiles(scene: Scene, stacks: np.ndarray, animated: bool = False) -> np.ndarray:
    """Each stack as one picture: in colour, or its planes side by side, or its frame of the moment."""
    if scene.settings.planes == "colour":
        return np.moveaxis(stacks, 1, -1)
    if animated:
        return stacks[:, scene.state.tick % stacks.shape[1]]
    parted = np.pad(stacks, [(0, 0), (0, 0), (0, 0), (0, 1)], mode="constant")
    return np.concatenate(parted.swapaxes(0, 1), axis=-1)[..., :-1]


def _mosaic(scene: Scene, title: str, pictures: np.ndarray, contrast: float = 1) -> Panel:
    image, _ = parts.montage(on_grid(scene, pictures), (-1 / contrast, 1 / contrast))
    return parts.sheet_panel(scene, title, image, labelled=scene.settings.topographic)


def _peaks(stacks: np.ndarray) -> np.ndarray:
    return abs(stacks).max((1, 2, 3), keepdims=True) + np.float32(1e-30)


class MosaicOptions(UnitOptions):
    contrast: float = parts.contrast_option()
    animate: bool = parameter(True, "Animate", "Play each unit's frames in turn, or lay them side by side.")

    def idle(self, experiment: Experiment) -> set[str]:
        return set() if has_planes("motion")(experiment) else {"animate"}


@view("fields", "Mosaic", "main", is_patch_model, MosaicOptions)
def mosaic(scene: Scene) -> Plot:
    """Every unit's basis function or filter, each at its own contrast."""
    options, (stacks, name), kind = (
        scene.state.options_for(MosaicOptions),
        _shown(scene),
        scene.settings.planes,
    )
    animated = kind == "motion" and options.animate
    pictures = tiles(scene, stacks / _peaks(stacks), animated)
    caption = {
        "binocular": "Each pair is left eye, right eye. ",
        "motion": "" if animated else "Time runs from left to right in each unit. ",
    }.get(kind, "")
    panel = _mosaic(scene, name.capitalize(), pictures, options.contrast)
    return Plot(
        name.capitalize(),
        {"fields": panel},
        f"{caption}Each unit is shown at its own contrast.",
        animated=animated,
    )


class TopographicOptions(parts.MapOptions, UnitOptions):
    pass


@view("orientation", "Orientation", "main", is_topographic, TopographicOptions)
def orientation_map(scene: Scene) -> Plot:
    """The orientation of the Gabor function that best fits each simple cell."""
    title = f"Orientation of the {_shown(scene)[1]}"
    panel = parts.orientation_panel(scene, _tuning(scene), scene.state.options_for(TopographicOptions), title)
    return Plot(
        "Orientation map", {"orientation": panel}, "Opposite edges join. Colours fade where the fit is poor."
    )


@view("maps", "Frequency, phase, position", "main", is_topographic, UnitOptions)
def other_maps(scene: Scene) -> Plot:
    """Frequency and position vary smoothly over the map, with a low-frequency blob. Phase does not."""
    fits, side = _fits(scene), scene.settings.patch
    images = {
        "Frequency": Image(on_grid(scene, fits.frequency), (0, 0.5), "ramp", "cycles per pixel"),
        "Phase": Image(
            on_grid(scene, np.degrees(fits.phase) % 180),
            (0, 180),
            "cyclic",
            "degrees, sign ignored",
            parts.DEGREES,
        ),
        "Horizontal position": Image(on_grid(scene, fits.column), (0, side - 1), "ramp", "pixels"),
        "Vertical position": Image(on_grid(scene, fits.row), (0, side - 1), "ramp", "pixels"),
    }
    panels = {title.lower(): parts.sheet_panel(scene, title, image) for title, image in images.items()}
    return Plot("Maps", panels, f"From Gabor fits to the {_shown(scene)[1]}.")


def _fresh_coefficients(scene: Scene) -> np.ndarray:
    return scene.model.encode(scene.settings, scene.arrays, scene.model.fresh_patches[:1000])


@view("coefficients", "Coefficients", "side", is_patch_model)
def coefficient_histogram(scene: Scene) -> Plot:
    """How the coefficients of 1,000 fresh patches are distributed. A sparse code has heavy tails."""
    coefficients = scene.once(_fresh_coefficients)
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


@view("planes", "Colour opponency", "main", has_planes("colour"))
def colour(scene: Scene) -> Plot:
    """How much of each basis function is red against green, and blue against yellow."""
    red_green, blue_yellow = planes.opponency(scene.once(basis))
    panel = Panel(
        "Opponency of the basis functions",
        {"units": Points(red_green, blue_yellow)},
        "red–green share",
        "blue–yellow share",
        x_range=(-0.03, 1),
        y_range=(-0.03, 1),
    )
    return Plot(
        "Colour opponency",
        {"opponency": panel},
        f"{(red_green + blue_yellow > 0.5).mean():.0%} of the units are more chromatic than not.",
    )


@view("planes", "Dominance and disparity", "main", has_planes("binocular"))
def binocular(scene: Scene) -> Plot:
    """Which eye each basis function favours, and the shift between the eyes in those that use both."""
    dominance, shifts = planes.ocular_dominance(scene.once(basis)), planes.disparity(scene.once(basis))
    panels = {
        "dominance": Panel(
            "Ocular dominance",
            {"counts": parts.histogram(dominance, (-1, 1), 15)},
            "right eye (−1) to left eye (+1)",
            "units (%)",
        ),
        "disparity": Panel(
            "Disparity",
            {"counts": parts.histogram(shifts[abs(dominance) < 0.5], (-6.25, 6.25), 25)},
            "pixels",
            "binocular units (%)",
        ),
    }
    return Plot(
        "Binocular basis functions",
        panels,
        f"{(abs(dominance) < 0.5).mean():.0%} of the basis functions use both eyes.",
    )


@view("planes", "Direction selectivity", "main", has_planes("motion"))
def motion(scene: Scene) -> Plot:
    """How much better each basis function matches a grating that drifts one way than the other."""
    index = planes.direction_selectivity(scene.once(basis))
    panel = Panel(
        "Direction selectivity of the basis functions",
        {"counts": parts.histogram(index, (0, 1), 10)},
        "direction index",
        "units (%)",
    )
    return Plot(
        "Direction selectivity",
        {"direction": panel},
        f"{(index > 0.5).mean():.0%} of the units have an index over 0.5.",
    )


@view("eigenvalues", "Eigenvalues", "tool", is_patch_model)
def eigenvalues(scene: Scene) -> Plot:
    """The variance of the training patches along each principal component."""
    variances, settings = scene.model.variances[:-1], scene.settings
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


@view("gabor", "Gabor fits", "tool", is_patch_model, UnitOptions)
def gabor_fits(scene: Scene) -> Plot:
    """The Gabor function that best fits each unit, and the spread of their shapes."""
    fits, (stacks, name) = _fits(scene), _shown(scene)
    actual = planes.principal_plane(stacks)
    peaks = _peaks(actual[:, None])[:, 0]
    panels = {
        "actual": _mosaic(scene, name.capitalize(), actual / peaks),
        "fitted": _mosaic(scene, "Fitted Gabors", fits.fitted / peaks),
        "tiling": Panel(
            "Frequency and orientation",
            {"units": Points(np.degrees(fits.angle), fits.frequency)},
            "orientation (°)",
            "cycles per pixel",
            x_ticks=parts.DEGREES,
        ),
        "quality": Panel(
            "Quality of fit",
            {"counts": parts.histogram(fits.r_squared.clip(0, 1), (0, 1), 20)},
            "R²",
            "units (%)",
        ),
    }
    return Plot(
        f"Gabor fits to the {name}", panels, f"Median R² of the {name}: {np.median(fits.r_squared):.2f}."
    )


@view("neighbours", "Neighbours", "tool", is_topographic, UnitOptions)
def neighbours(scene: Scene) -> Plot:
    """Each cell's properties against its neighbour's. Points on the diagonal mean a smooth map."""
    fits, panels = _fits(scene), {}
    properties = {
        "Orientation (°)": np.degrees(fits.angle),
        "Frequency (cycles per pixel)": fits.frequency,
        "Phase (°)": np.degrees(fits.phase) % 180,
        "Horizontal position (pixels)": fits.column,
    }
    for title, values in properties.items():
        first, second = orientation.neighbour_pairs(on_grid(scene, values))
        panels[title.split()[0].lower()] = Panel(
            title, {"pairs": Points(first, second, symbol="speck")}, "cell", "neighbour"
        )
    return Plot("Neighbouring cells", panels, f"From Gabor fits to the {_shown(scene)[1]}.")


@view("map-measures", "Map measures", "tool", is_topographic, UnitOptions)
def measures(scene: Scene) -> Plot:
    """Selectivity, the share of each orientation, column spacing and pinwheel density."""
    plot = map_measures(scene, _tuning(scene))
    return replace(plot, caption=f"Of the {_shown(scene)[1]}. {plot.caption}")
