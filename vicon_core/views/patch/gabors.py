"""Gabor functions fitted to a linear code's units."""

import numpy as np

from ...analysis import orientation, planes
from ...analysis.gabor import GaborFits
from ...models.capabilities import FeatureMaps, Fields
from ...models.derive import on_grid
from ...plots.plot import Panel, Plot, Points
from .. import parts
from ..scene import Scene, offers, view


@view("gabor", "Gabor fits", "tool", offers(GaborFits), readings=True)
def gabor_fits(scene: Scene) -> Plot:
    """The Gabor function that best fits each unit, and the spread of their shapes."""
    fits, fields = scene.reading[GaborFits], scene.reading[Fields]
    name, actual = fields.name, planes.principal_plane(fields.values)
    peaks = parts.peaks(actual)
    panels = {
        "actual": parts.mosaic(scene, name.capitalize(), actual / peaks),
        "fitted": parts.mosaic(scene, "Fitted Gabors", fits.fitted / peaks),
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


@view("neighbours", "Neighbours", "tool", offers(GaborFits, FeatureMaps), readings=True)
def neighbours(scene: Scene) -> Plot:
    """Each cell's properties against its neighbour's. Points on the diagonal mean a smooth map."""
    fits, panels = scene.reading[GaborFits], {}
    properties = {
        "Orientation (°)": np.degrees(fits.angle),
        "Frequency (cycles per pixel)": fits.frequency,
        "Phase (°)": np.degrees(fits.phase) % 180,
        "Horizontal position (pixels)": fits.column,
    }
    for title, values in properties.items():
        first, second = orientation.neighbour_pairs(on_grid(values, scene.sheet.shape))
        panels[title.split()[0].lower()] = Panel(
            title, {"pairs": Points(first, second, symbol="speck")}, "cell", "neighbour"
        )
    return Plot("Neighbouring cells", panels, f"From Gabor fits to the {scene.reading[Fields].name}.")
