"""Every neuron's receptive field, at its place on the sheet."""

from dataclasses import replace

import numpy as np

from ...analysis.interleaving import each_eye_whole
from ...analysis.ocularity import eye_names
from ...models.capabilities import Fields
from ...models.derive import on_grid
from ...models.explanation.exhibits import block_around
from ...parameters import parameter
from ...plots.plot import Image, Layer, Panel, Plot, rectangle
from .. import parts
from ..scene import Options, Scene, offers, view
from .eyes import stripes_image

LIGHT_AND_DARK = "It is light where the neuron is tuned to brightness, and dark where it is tuned to shade."
_COLUMNS = "Each column is one neuron's patch of the retina."
_CLOSE_UP = 16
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
    if fields.eyes > 1:
        return _through_each_eye(scene, title, fields, options.contrast)
    animated = fields.planes == "motion" and options.animate
    stacks = fields.values / parts.peaks(fields.values) if fields.own_contrast else fields.values
    pictures = parts.tiles(stacks, fields.planes, scene.state.tick if animated else None)
    reach = (1 if fields.own_contrast else parts.balanced(pictures, 99.5)[1]) / options.contrast
    if scene.sheet.is_line and pictures.shape[1] == 1:
        return Plot(title, {"fields": _line_panel(title, pictures, reach)}, _COLUMNS)
    every = parts.montage_step((*scene.sheet.shape, *pictures.shape[1:]))
    notes = {
        "Each tile is the pattern that one neuron has learnt.": True,
        f"One neuron in {every} along each side is shown.": every > 1,
        _PLANES.get(fields.planes, ""): fields.planes in _PLANES and not animated,
        "Each is shown at its own contrast.": fields.own_contrast,
    }
    panel = parts.mosaic(scene, title, pictures, reach, key="" if fields.own_contrast else "value")
    caption = " ".join(note for note, holds in notes.items() if holds)
    return Plot(title, {"fields": panel}, caption, animated=animated)


def _line_panel(title: str, pictures: np.ndarray, reach: float) -> Panel:
    length, _, wide = pictures.shape
    extent = (-0.5, length - 0.5), (-0.5, wide - 0.5)
    image = Image(pictures[:: 1 + length // _MOST_COLUMNS, 0].T, (-reach, reach), key="value", extent=extent)
    return Panel(title, {"values": image}, "neuron", "pixel of the field", "line")


def _through_each_eye(scene: Scene, title: str, fields: Fields, contrast: float) -> Plot:
    """Interleaved eyes would make a mesh of every field, so each eye has a panel of its own."""
    sheet, names = scene.sheet, eye_names(fields.eyes)
    laid_out = on_grid(fields.values[:, 0], sheet.shape)
    reach = parts.balanced(laid_out, 99.5)[1] / contrast
    is_flat = sheet.is_line and laid_out.shape[2] == 1
    rows, columns = block_around(scene.selection(), sheet.shape, max(sheet.shape) if is_flat else _CLOSE_UP)
    offsets = np.add.outer(rows, columns) * fields.retinotopic
    eyes = each_eye_whole(laid_out[np.ix_(rows, columns)], fields.eyes, offsets)
    titles = {name: f"Through {'the ' * (len(names) == 2)}{name}" for name in names}
    if is_flat:
        lines = {
            name: _line_panel(titles[name], eye[0], reach) for name, eye in zip(names, eyes, strict=True)
        }
        return Plot(title, lines, f"{_COLUMNS} {LIGHT_AND_DARK}", columns=1, shared_keys=True)
    box = columns.start - 0.5, rows.start - 0.5, len(columns), len(rows)
    extent = (box[0], columns.stop - 0.5), (box[1], rows.stop - 0.5)

    def close_up(heading: str, image: Image) -> Panel:
        layers: dict[str, Layer] = {"values": replace(image, extent=extent)}
        if scene.has_selection:
            row, column = scene.selection()
            layers["selection"] = rectangle(column - 0.5, row - 0.5, 1, 1)
        return Panel(heading, layers, space="sheet", unit="neurons", sheet=scene.sheet_to_pick)

    panels = {
        name: close_up(titles[name], parts.montage(eye, (-reach, reach)))
        for name, eye in zip(names, eyes, strict=True)
    }
    caption = f"Each tile is one neuron's patch of the retina. {LIGHT_AND_DARK}"
    if (len(rows), len(columns)) != sheet.shape and not sheet.is_line:
        whole = replace(stripes_image(sheet), key="")
        if fields.eyes == 2:
            part = replace(whole, values=whole.values[np.ix_(rows, columns)])
            panels["preference"] = close_up("The eye that each prefers", part)
        mark = replace(rectangle(*box, colour="black"), width=3)
        panels["sheet"] = parts.sheet_panel(scene, "Where they lie", whole, False, block=mark)
    return Plot(title, panels, caption)
