"""A photograph as the cortex sees it."""

import numpy as np

from ...inputs.bundled import bundled
from ...models.capabilities import Reconstruction
from ...models.measures import correlation
from ...models.tiling import can_tile, encode_whole, relit
from ...parameters import parameter
from ...plots.plot import Image, Panel, Plot, Range
from .. import parts
from ..scene import Options, Scene, view
from .probe import correlation_text, probed_picture


class WholePictureOptions(Options):
    """How large the picture is, and how much of its journey to show."""

    longest: int = parameter(
        1024,
        "Size",
        "The most pixels along the picture's longer side. It is never shown above the model's own scale.",
        unit="px",
        logarithmic=True,
        low=64,
        high=2000,
    )
    alone: bool = parameter(False, "Result only", "Show only the rebuilt picture, with its lighting.")


@view("whole-picture", "Whole picture", "main", can_tile, WholePictureOptions)
def whole_picture(scene: Scene) -> Plot:
    """The image chosen in the Images panel, encoded and decoded tile by tile."""
    options, picture = (
        scene.state.options_for(WholePictureOptions),
        probed_picture(scene) or bundled("gravel"),
    )
    assert picture
    tiled = encode_whole(scene.sheet, picture, options.longest)
    to_scale = scene.sheet[Reconstruction].to_scale
    low, high = np.percentile(tiled.picture[::3, ::3], [0.2, 99.8])
    brightness = (low, high) if high > low else (0, 1)
    contrast = parts.balanced(tiled.seen, 99)

    def panel(title: str, values: np.ndarray, limits: Range) -> Panel:
        return Panel(title, {"values": Image(values, limits)}, unit="pixels")

    panels = {
        "image": panel(picture.name, tiled.picture, brightness),
        "relit": panel("Rebuilt, with the lighting put back", relit(tiled, to_scale), brightness),
        "input": panel("What the neurons get", tiled.seen, contrast),
        "reconstruction": panel(
            "What they give back" + ", at its own contrast" * (not to_scale),
            tiled.rebuilt,
            contrast if to_scale else parts.balanced(tiled.rebuilt, 99),
        ),
    }
    caption = (
        f"{tiled.tiles:,} overlapping tiles at scale ×{tiled.scale:.2g}. What the neurons give back "
        f"correlates {correlation_text(correlation(tiled.seen, tiled.rebuilt))} with what they get. The "
        "lighting, which is the blurred brightness and contrast, is taken from the image."
    )
    if options.alone:
        return Plot("Whole picture", {"relit": panels["relit"]}, caption)
    return Plot("Whole picture", panels, caption, together=2)
