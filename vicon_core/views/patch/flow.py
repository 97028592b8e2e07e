"""A code for optic flow, drawn as arrows."""

import numpy as np

from ...analysis import flow
from ...models.capabilities import Fields, Responses
from ...models.patch.code import Code
from ...models.patch.flow import FlowTemplates
from ...parameters import parameter
from ...plots.plot import Arrows, Image, Layer, Panel, Plot, Points
from ..scene import Scene, offers, view
from .cells import PAPER, KeptOptions, cell_centres, cells_panel, decoded

_EXAMPLES = 100
_LONGEST_ARROW = 1.3
"""In steps between arrows."""


class FlowProbeOptions(KeptOptions):
    """Which flow is shown to the code."""

    example: int = parameter(1, "Example", "Which of the fresh flow fields to encode.", low=1, high=_EXAMPLES)


def _fastest(fields: np.ndarray) -> np.ndarray:
    return np.linalg.norm(fields, axis=-3).max((-2, -1)) + 1e-30


def _field_panel(title: str, field: np.ndarray, fastest: float | None = None) -> Panel:
    side = field.shape[-1]
    y, x = np.indices((side, side))
    right, up = _LONGEST_ARROW * field / (fastest or _fastest(field))
    ground = Image(np.zeros((side, side), np.float32), PAPER, extent=((-1, side), (-1, side)))
    layers: dict[str, Layer] = {"ground": ground, "arrows": Arrows(x, y, right, -up)}
    return Panel(title, layers)


@view("fields", "Templates", "main", offers(FlowTemplates), readings=True)
def templates(scene: Scene) -> Plot:
    """Every unit's template of flow, as arrows over the field of view."""
    fields = scene.reading[Fields]
    side = fields.values.shape[-1]
    step = 3 / (3 * side + 1)  # A cell has three pixels an arrow, and one for the gap.
    down, across = step * (np.indices((side, side)) - (side - 1) / 2) - step / 6
    rows, columns = (place[:, None, None] for place in cell_centres(scene))
    right, up = _LONGEST_ARROW * step * fields.values.swapaxes(0, 1) / _fastest(fields.values)[:, None, None]
    arrows = Arrows(columns + across, rows + down, right, -up, width=0.7)
    speeds = np.square(fields.values).sum(1).repeat(3, 1).repeat(3, 2)
    title = fields.name.capitalize()
    caption = (
        "Each square is the pattern of motion that one unit has learnt, over the whole view and shaded by "
        "its speed. A unit stands for the reverse flow too."
    )
    return Plot(title, {"fields": cells_panel(scene, title, speeds, arrows)}, caption)


@view("motions", "Whole-view motions", "main", offers(FlowTemplates), readings=True)
def motions(scene: Scene) -> Plot:
    """How well each unit matches a translation, an expansion and a rotation of the whole view."""
    fields, components = scene.reading[Fields], scene.sheet[Code].components
    groups = {"principal components": (components, "grey"), fields.name: (fields.values, "blue")}
    panels: dict[str, Panel] = {}
    for motion in flow.MOTIONS:
        layers = {
            name: Points(flow.extent(units), flow.matches(units)[motion], name * (not panels), colour)
            for name, (units, colour) in groups.items()
        }
        panels[motion] = Panel(
            motion.capitalize(),
            layers,
            "share of the view covered",
            "match (cosine)",
            x_range=(0, 1.02),
            y_range=(0, 1.02),
        )
    caption = (
        f"The {fields.name} cover a median {np.median(flow.extent(fields.values)):.0%} of the view, and the "
        f"principal components {np.median(flow.extent(components)):.0%}."
    )
    return Plot("Whole-view motions", panels, caption)


def _example(scene: Scene) -> np.ndarray:
    return scene.sheet[Responses].fresh_inputs(_EXAMPLES)[
        scene.state.options_for(FlowProbeOptions).example - 1
    ]


@view("encode", "Encode and decode", "main", offers(FlowTemplates), FlowProbeOptions)
def encode(scene: Scene) -> Plot:
    """A fresh field of flow, its coefficients, and the field as rebuilt from the strongest of them."""
    field = _example(scene)
    coefficients, rebuilt, caption = decoded(scene, field)
    panels = {
        "input": _field_panel("Input", field),
        "coefficients": coefficients,
        "reconstruction": _field_panel("Reconstruction", rebuilt, float(_fastest(field))),
    }
    return Plot("Encode and decode", panels, caption)


@view("input", "Input", "input", offers(FlowTemplates))
def flow_input(scene: Scene) -> Plot:
    """Some of the simulated flow that is learnt from."""
    fields = scene.sheet[Responses].fresh_inputs(2)
    panels = {f"example {n}": _field_panel(f"Example {n}", field) for n, field in enumerate(fields, 1)}
    return Plot("Input", panels, "This run learns from simulated self-motion, and not from images.")


@view("neuron", "Neuron", "neuron", offers(FlowTemplates))
def unit(scene: Scene) -> Plot:
    """The selected unit's basis function and filter, and how its filter answers motions of the whole view."""
    code = scene.sheet[Code]
    number = code.number(scene.selection())
    panels = {each.name: _field_panel(each.title, each.values[number]) for each in (code.basis, code.filters)}
    matches = flow.matches(code.filters.values[[number]])
    listed = ", ".join(f"{motion} {match[0]:.2f}" for motion, match in matches.items())
    return Plot(f"Unit {number}", panels, f"The filter of unit {number} matches {listed}.", columns=2)
