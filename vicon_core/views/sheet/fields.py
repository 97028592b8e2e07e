"""Every neuron's receptive field, at its place on the sheet."""

from ...models.capabilities import Fields
from ...parameters import parameter
from ...plots.plot import Image, Panel, Plot
from .. import parts
from ..scene import Options, Scene, offers, view

_MOST_COLUMNS = 2000
_PLANES = {
    "binocular": "Each pair is left eye, right eye.",
    "motion": "Time runs from left to right in each field.",
}


class FieldOptions(Options):
    """How the fields are drawn."""

    contrast: float = parameter(
        1.0,
        "Contrast",
        "Above 1, faint detail shows and the strongest saturates.",
        logarithmic=True,
        low=0.25,
        high=8,
    )
    animate: bool = parameter(True, "Animate", "Play each field's frames in turn, or lay them side by side.")

    def idle(self, scene: Scene) -> set[str]:
        return set() if scene.sheet[Fields].planes == "motion" else {"animate"}


@view("fields", "Receptive fields", "main", offers(Fields), FieldOptions, readings=True)
def receptive_fields(scene: Scene) -> Plot:
    """Every neuron's receptive field, at its place in the sheet."""
    options, fields = scene.state.options_for(FieldOptions), scene.reading[Fields]
    title = fields.name.capitalize() if fields.own_contrast else f"Receptive fields ({fields.name})"
    animated = fields.planes == "motion" and options.animate
    stacks = fields.values / parts.peaks(fields.values) if fields.own_contrast else fields.values
    pictures = parts.tiles(stacks, fields.planes, scene.state.tick if animated else None)
    reach = (1 if fields.own_contrast else parts.balanced(pictures, 99.5)[1]) / options.contrast
    if scene.sheet.is_line and pictures.shape[1] == 1:
        length, _, wide = pictures.shape
        extent = (-0.5, length - 0.5), (-0.5, wide - 0.5)
        image = Image(
            pictures[:: 1 + length // _MOST_COLUMNS, 0].T, (-reach, reach), key="value", extent=extent
        )
        panel = Panel(title, {"values": image}, "neuron", "pixel of the field", "line")
        return Plot(title, {"fields": panel})
    every = parts.montage_step((*scene.sheet.shape, *pictures.shape[1:]))
    notes = {
        f"One neuron in {every} along each side is shown.": every > 1,
        "The eyes' pixels alternate within each field.": fields.eyes > 1,
        _PLANES.get(fields.planes, ""): fields.planes in _PLANES and not animated,
        "Each is shown at its own contrast.": fields.own_contrast,
    }
    panel = parts.mosaic(scene, title, pictures, reach, key="" if fields.own_contrast else "value")
    caption = " ".join(note for note, holds in notes.items() if holds)
    return Plot(title, {"fields": panel}, caption, animated=animated)
