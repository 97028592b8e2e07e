"""Maps of whatever else a sheet's neurons prefer."""

from ...models.capabilities import FeatureMaps, Fields
from ...plots.plot import Image, Plot
from .. import parts
from ..scene import Scene, offers, view


@view("maps", "Other maps", "main", offers(FeatureMaps), readings=True)
def feature_maps(scene: Scene) -> Plot:
    """What else each neuron prefers, such as a position, a frequency or a phase."""
    sheet, panels = scene.reading, {}
    for title, feature in sheet[FeatureMaps].maps.items():
        image = Image(feature.values, feature.limits, "cyclic" if feature.cyclic else "ramp", feature.unit)
        panels[title.lower()] = parts.sheet_panel(scene, title, image)
    return Plot("Maps", panels, f"From the {sheet[Fields].name}." if Fields in sheet else "")
