"""What a linear code makes of colour, two eyes or motion."""

from collections.abc import Callable

from ...analysis import planes
from ...models.capabilities import Fields, Sheet
from ...models.patch.code import Code
from ...plots.plot import Panel, Plot, Points
from .. import parts
from ..scene import Scene, view


def _has_planes(kind: str) -> Callable[[Sheet], bool]:
    return lambda sheet: Code in sheet and sheet[Fields].planes == kind


@view("planes", "Colour opponency", "main", _has_planes("colour"))
def colour(scene: Scene) -> Plot:
    """How much of each basis function is red against green, and blue against yellow."""
    red_green, blue_yellow = planes.opponency(scene.sheet[Fields].values)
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


@view("planes", "Dominance and disparity", "main", _has_planes("binocular"))
def binocular(scene: Scene) -> Plot:
    """Which eye each basis function favours, and the shift between the eyes in those that use both."""
    dominance, shifts = (
        planes.ocular_dominance(scene.sheet[Fields].values),
        planes.disparity(scene.sheet[Fields].values),
    )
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


@view("planes", "Direction selectivity", "main", _has_planes("motion"))
def motion(scene: Scene) -> Plot:
    """How much better each basis function matches a grating that drifts one way than the other."""
    index = planes.direction_selectivity(scene.sheet[Fields].values)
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
