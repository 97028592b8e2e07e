"""The structure of an orientation map, in numbers."""

from ...analysis import orientation, spectra
from ...models.capabilities import OrientationMap
from ...plots.plot import Curve, Image, Layer, Panel, Plot
from ..parts import histogram, marker, sheet_panel
from ..scene import Scene, view
from .orientation import has_orientation_map, orientation_histogram


@view("map-measures", "Map measures", "tool", has_orientation_map, readings=True)
def map_measures(scene: Scene) -> Plot:
    """Selectivity, the share of each orientation, column spacing and pinwheel density."""
    tuning = scene.reading[OrientationMap]
    summary, doubt = orientation.assess(tuning)
    frequencies, power = spectra.radial_spectrum(tuning.polar)
    spectrum: dict[str, Layer] = {"power": Curve(frequencies, power / (power.max() or 1))}
    caption = (
        f"Mean selectivity {summary['selectivity']:.2f}. Neighbours differ by "
        f"{summary['neighbour_difference']:.0f}° (chance: 45°). "
    )
    if doubt:
        caption += f"Column spacing and pinwheel density would mean nothing here: {doubt}."
    else:
        spectrum["spacing"] = marker(1 / summary["column_spacing"], 1, "column spacing", "orange")
        caption += (
            f"Column spacing {summary['column_spacing']:.1f} neurons. "
            f"{len(orientation.pinwheels(tuning))} pinwheels: "
            f"{summary['pinwheel_density']:.2f} per spacing², against the π = 3.14 reported for animals."
        )
    panels = {
        "selectivity": sheet_panel(
            scene, "Selectivity", Image(tuning.selectivity, (0, 1), "ramp", "selectivity")
        ),
        "spread": Panel(
            "Spread of selectivity",
            {"counts": histogram(tuning.selectivity, (0, 1), 20)},
            "selectivity",
            "neurons (%)",
        ),
        "orientations": orientation_histogram(tuning),
        "spectrum": Panel("Spectrum of the map", spectrum, "cycles per neuron", "relative power"),
    }
    return Plot("Map measures", panels, caption)
