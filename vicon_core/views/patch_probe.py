"""Questions put to a patch model: what it makes of a stimulus, and what one unit is like."""

from functools import lru_cache

import numpy as np

from ..analysis import codes, complex_cells, gabor, planes
from ..inputs.patches import PatchRecipe, cut, prepare
from ..inputs.picture import Picture
from ..parameters import parameter
from ..plots.plot import Curve, Image, Panel, Plot
from . import parts
from .common import input_plot, picture_panel, probed_picture
from .patch_maps import basis, filters, is_patch_model, on_grid, tiles
from .probe import ProbeOptions, correlation
from .scene import Scene, view

_prepared = lru_cache(maxsize=1)(prepare)


class PatchProbeOptions(ProbeOptions):
    kept: float = parameter(
        100.0,
        "Keep",
        "Rebuild the patch from only this share of the coefficients, the strongest first.",
        unit="%",
        logarithmic=True,
        low=0.5,
        high=100,
    )


def _cut_one(recipe: PatchRecipe, views: list[np.ndarray], centre: tuple[float, float]) -> np.ndarray:
    """Further planes are shifted sideways by half the largest shift."""
    room = np.subtract(views[0].shape, recipe.window)
    corner = np.clip(np.multiply(centre, views[0].shape) - recipe.window / 2, 0, room).astype(int)
    return cut(recipe, views, corner[None], np.array([[0, 0.5]]))


def _image_patch(scene: Scene, picture: Picture) -> np.ndarray:
    recipe, images, stacks = scene.settings.recipe, scene.experiment.images, scene.model.source.stacks
    if picture in images:
        number = images.index(picture) // (2 if recipe.in_order and recipe.planes == "binocular" else 1)
        views = stacks[min(number, len(stacks) - 1)]
    else:
        views = _prepared(recipe, picture, scene.model.footprint(picture).scale)
    return _cut_one(recipe, views, scene.state.probe_at)


@view("encode", "Encode and decode", "main", is_patch_model, PatchProbeOptions)
def encode(scene: Scene) -> Plot:
    """A patch, its coefficients, and the patch as rebuilt from the strongest of them. Drag on the image."""
    options, recipe, functions = (
        scene.state.options_for(PatchProbeOptions),
        scene.settings.recipe,
        scene.once(basis),
    )
    picture = probed_picture(scene) if options.stimulus == "image" else None
    patch = (
        _image_patch(scene, picture)
        if picture
        else _cut_one(recipe, [options.pattern((recipe.window,) * 2)], (0.5, 0.5))
    )
    coefficients = scene.model.encode(scene.settings, scene.arrays, patch)[0]
    count = max(1, round(options.kept / 100 * len(coefficients)))
    kept = codes.strongest(coefficients, functions, count)
    rebuilt, limits = np.tensordot(kept, functions, 1)[None], parts.balanced(patch)
    activity = Image(on_grid(scene, kept), parts.balanced(coefficients), "eyes", "coefficient")
    panels = ({"image": picture_panel(scene, picture)} if picture else {}) | {
        "input": parts.signed_panel("Input", tiles(scene, patch)[0], limits),
        "coefficients": parts.sheet_panel(scene, "Coefficients", activity, labelled=False),
        "reconstruction": parts.signed_panel("Reconstruction", tiles(scene, rebuilt)[0], limits),
    }
    caption = (
        f"From {np.count_nonzero(kept)} of {len(kept)} coefficients. Correlation with the input: "
        f"{correlation(patch, rebuilt)}."
    )
    return Plot("Encode and decode", panels, caption)


@view("input", "Input", "input", is_patch_model)
def seen_input(scene: Scene) -> Plot:
    """The image, a patch to scale, and that patch after whitening."""
    picture = probed_picture(scene) or scene.experiment.images[0]
    patch, whitening = _image_patch(scene, picture), scene.arrays["whitening"]
    whitened = (whitening @ patch.ravel()) @ (whitening / np.linalg.norm(whitening, axis=1, keepdims=True))
    return input_plot(
        scene, picture, parts.signed_panel("As seen", tiles(scene, whitened.reshape(patch.shape))[0])
    )


def _tuning(own: np.ndarray, pool: np.ndarray | None) -> dict[str, Panel]:
    """The answers of a filter, and of the complex cell around it, to variations on its best Gabor."""
    fit, side = gabor.fit(own[None]), len(own)
    angle, frequency = float(fit.angle[0]), float(fit.frequency[0])
    y, x = np.indices(own.shape) - np.array([fit.row[0], fit.column[0]])[:, None, None]

    def packet(turn: float = 0, shift: float = 0, phase: float = 0, cycles: float = frequency) -> np.ndarray:
        across = x * np.sin(angle + turn) + y * np.cos(angle + turn) - shift
        along = x * np.cos(angle + turn) - y * np.sin(angle + turn)
        envelope = np.exp(-((across / (1.5 * fit.width[0])) ** 2 + (along / (1.5 * fit.length[0])) ** 2) / 2)
        return envelope * np.cos(2 * np.pi * cycles * across - fit.phase[0] - phase)

    turns, shifts, frequencies = (
        np.linspace(-90, 90, 37),
        np.linspace(-side / 3, side / 3, 41),
        np.linspace(0.01, 0.5, 40),
    )
    series = {
        "Phase": ("degrees from best", 2 * turns, [packet(phase=np.radians(2 * turn)) for turn in turns]),
        "Position": ("pixels from best", shifts, [packet(shift=shift) for shift in shifts]),
        "Orientation": ("degrees from best", turns, [packet(turn=np.radians(turn)) for turn in turns]),
        "Frequency": ("cycles per pixel", frequencies, [packet(cycles=cycles) for cycles in frequencies]),
    }
    panels: dict[str, Panel] = {}
    for title, (label, steps, stimuli) in series.items():
        curves = {}
        for name, colour, members in (("simple", "blue", own[None]), ("complex", "orange", pool)):
            if members is not None:
                energy = np.square(complex_cells.responses(members, np.array(stimuli))).sum(1)
                curves[name] = Curve(
                    steps,
                    energy / (energy.max() or 1),
                    name if pool is not None and not panels else "",
                    colour,
                )
        panels[title.lower()] = Panel(f"{title} tuning", curves, label, "energy", y_range=(0, 1.05))
    return panels


@view("neuron", "Unit", "neuron", is_patch_model)
def unit(scene: Scene) -> Plot:
    """The selected unit's basis function and filter, and its tuning beside its complex cell's."""
    settings = scene.settings
    row, column = scene.selection(settings.grid)
    number, pools = min(row * settings.grid[1] + column, settings.unit_count - 1), scene.model.pools(settings)
    panels = {
        title.lower(): parts.signed_panel(title, tiles(scene, scene.once(kind)[[number]])[0])
        for title, kind in (("Basis function", basis), ("Filter", filters))
    }
    pool = None if pools is None else planes.principal_plane(scene.once(filters)[pools[number] > 0])
    panels |= _tuning(planes.principal_plane(scene.once(filters)[[number]])[0], pool)
    fit = gabor.fit(planes.principal_plane(scene.once(basis)[[number]]))
    caption = (
        f"Unit {number}. Its basis function fits a Gabor of {np.degrees(fit.angle[0]):.0f}° and "
        f"{fit.frequency[0]:.2f} "
        f"cycles per pixel, with R² {fit.r_squared[0]:.2f}. The tuning is that of its filter."
    )
    return Plot(f"Unit {number}", panels, caption, columns=2)
