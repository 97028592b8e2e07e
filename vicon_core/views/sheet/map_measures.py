"""The field's measures of a map: columns and pinwheels, stripes, and how the two maps cross."""

import numpy as np

from ...analysis import pinwheels, stripes, tuning
from ...analysis.animals import animal_values
from ...analysis.layout import JointLayout, Layout, OrientationLayout, StripeLayout
from ...analysis.orientation import neighbour_difference
from ...models.capabilities import OrientationMap, OrientationTuning, Pixels, Sheet
from ...plots.colours import SERIES
from ...plots.plot import Curve, Image, Layer, Panel, Plot, Points
from .. import parts
from ..scene import Scene, offers, view
from .eyes import dominance_image, has_stripes
from .orientation import has_orientation_map, orientation_histogram


@view("map-measures", "Map measures", "tool", has_orientation_map, readings=True)
def map_measures(scene: Scene) -> Plot:
    """Selectivity, column spacing, pinwheel density and the distances between pinwheels."""
    sheet = scene.reading
    preferences, layout = sheet[OrientationMap], sheet[OrientationLayout]
    selectivity = Image(preferences.selectivity, (0, 1), "ramp", "selectivity")
    panels = {
        "selectivity": parts.sheet_panel(scene, "Selectivity", selectivity),
        "orientations": orientation_histogram(sheet),
        "spectrum": parts.spectrum_panel("Spectrum of the map", sheet, layout),
    }
    if Pixels in sheet:
        caption = ""
    else:
        caption = (
            f"Mean selectivity {np.nanmean(preferences.selectivity):.2f}. Neighbours differ by "
            f"{neighbour_difference(preferences.angle, sheet.wraps):.0f}° (chance: 45°). "
        )
    if layout.doubt:
        caption += f"Column spacing and pinwheel density would mean nothing here: {layout.doubt}."
    else:
        low, high = layout.density_interval
        caption += (
            f"Column spacing {parts.length(sheet, layout.spacing)}. {len(layout.plateau.pinwheels)} "
            f"pinwheels: {layout.plateau.density:.2f} per spacing² (95% interval {low:.1f} to {high:.1f}). "
            "Animals have about π = 3.14, but so has band-pass noise."
        )
        panels["spacing"] = _local_spacing_panel("Local column spacing", sheet, layout)
        panels["plateau"] = _plateau_panel(layout.plateau)
        panels["distances"] = _distances_panel(layout)
    if OrientationTuning in sheet:
        panels["tuning"] = _tuning_panel(sheet[OrientationTuning])
    return Plot("Map measures", panels, caption)


def _local_spacing_panel(title: str, sheet: Sheet, layout: Layout) -> Panel:
    rows, columns = sheet.shape
    limits = (0.7 * layout.spacing, 1.3 * layout.spacing)
    extent = ((-0.5, columns - 0.5), (-0.5, rows - 0.5))
    unit = f"{parts.place(sheet)}s"
    image = Image(layout.local_spacing, limits, "ramp", unit, extent=extent)
    return Panel(title, {"values": image}, "column", "row", unit=unit)


def _plateau_panel(plateau: pinwheels.Plateau) -> Panel:
    ends, span = pinwheels.CUT_OFFS[[0, -1]], pinwheels.CUT_OFFS[plateau.span][[0, -1]]
    layers: dict[str, Layer] = {
        "pi": Curve(ends, np.full(2, np.pi), "π", "grey", dashed=True),
        "density": Curve(pinwheels.CUT_OFFS, plateau.densities),
        "plateau": Curve(span, np.full(2, plateau.density), f"plateau: {plateau.density:.2f}", "orange"),
    }
    top = max(5.0, 1.6 * plateau.density)
    return Panel(
        "Pinwheel density", layers, "low-pass cut-off (spacings)", "pinwheels per spacing²", y_range=(0, top)
    )


def _distances_panel(layout: OrientationLayout) -> Panel:
    layers: dict[str, Layer] = {}
    for sign, colour in zip(("opposite", "same"), SERIES, strict=False):
        distances = layout.distances[sign]
        outline = parts.histogram(distances, (0, 1), 10)
        label = f"{sign} sign" + (f": {distances.mean():.2f}" if len(distances) else "")
        layers[sign] = Curve(outline.x, outline.y, label, colour)
    return Panel("Nearest pinwheel", layers, "distance (spacings)", "pinwheels (%)", x_range=(0, 1))


def _tuning_panel(sample: OrientationTuning) -> Panel:
    widths = tuning.bandwidth(sample.curves)
    outline = parts.histogram(widths[np.isfinite(widths)], (0, 90), 12)
    layers: dict[str, Layer] = {"widths": outline}
    for animal in animal_values("tuning_width"):
        layers[animal.species] = parts.marker(
            animal.value, outline.y.max(), f"{animal.species}'s median", "grey"
        )
    return Panel("Tuning width", layers, "half-width (°)", "sampled neurons (%)")


@view("stripe-measures", "Stripe measures", "tool", has_stripes)
def stripe_measures(scene: Scene) -> Plot:
    """The stripes' borders, their period from place to place, their width and their elongation."""
    sheet, layout = scene.sheet, scene.sheet[StripeLayout]
    panels = {"spectrum": parts.spectrum_panel("Spectrum of the stripes", sheet, layout)}
    if layout.doubt:
        return Plot("Stripe measures", panels, f"There are no stripes to measure: {layout.doubt}.")
    measures = layout.measures()
    caption = f"Wavelength {parts.length(sheet, layout.spacing)}."
    if "stripe_width" in measures:
        caption += f" One eye's stripe is {parts.length(sheet, measures['stripe_width'])} wide."
    if "stripe_elongation" in measures:
        panels["spacing"] = _local_spacing_panel("Local wavelength", sheet, layout)
        caption += (
            f" Elongation {measures['stripe_elongation']:.2f}: 1 is parallel stripes, 0 is spots, and "
            "band-pass noise has about 0.33."
        )
    return Plot("Stripe measures", panels, caption)


@view("crossings", "Columns on stripes", "tool", offers(JointLayout))
def crossings(scene: Scene) -> Plot:
    """The angles at which orientation crosses the eyes' borders, and where in the stripes pinwheels lie."""
    joint = scene.sheet[JointLayout]
    dominance = joint.eyes.sheet.values
    image = dominance_image(dominance, parts.balanced(dominance)[1])
    if joint.doubt:
        panel = parts.sheet_panel(scene, "Stripes", image)
        return Plot("Columns on stripes", {"map": panel}, f"The maps cannot be related: {joint.doubt}.")
    row, column = joint.columns.plateau.pinwheels.places.T
    zones = np.arange(stripes.ZONES)
    panels = {
        "map": parts.sheet_panel(
            scene,
            "Pinwheels on the stripes",
            image,
            pinwheels=Points(column, row, "pinwheel", symbol="minus"),
        ),
        "angles": _against_chance(
            "Crossing angle",
            parts.histogram(joint.crossing_angles, (0, 90), 9, joint.borders.lengths),
            "angle to the border (°)",
            "length of border (%)",
        ),
        "zones": _against_chance(
            "Pinwheels by zone",
            parts.histogram(zones + 1, (0.5, stripes.ZONES + 0.5), stripes.ZONES, joint.zone_shares),
            "fifth of the stripe, from border to centre",
            "pinwheels (%)",
        ),
    }
    measures = joint.measures()
    caption = (
        f"Lines of equal orientation cross the borders at {measures['crossing_angle']:.0f}° (chance: 45°)."
    )
    if "pinwheels_at_centres" in measures:
        caption += (
            f" {measures['pinwheels_at_centres']:.0%} of pinwheels lie in the central fifth (chance: 20%)."
        )
    return Plot("Columns on stripes", panels, caption)


def _against_chance(title: str, outline: Curve, x_label: str, y_label: str) -> Panel:
    bins = len(outline.x) // 2 - 1
    chance = Curve(outline.x[[0, -1]], np.full(2, 100 / bins), "chance", "grey", dashed=True)
    return Panel(title, {"counts": outline, "chance": chance}, x_label, y_label)
