"""Ocular dominance: the stripes, their profile, their period and how they meet the edge."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from ...analysis import ocularity
from ...analysis.layout import StripeLayout
from ...inputs.eyes import EyeSettings
from ...models.capabilities import EyeShares, Pixels, PredictedWavelength, Sheet, Silent
from ...models.dominance import full_ocularity, territories
from ...parameters import parameter
from ...plots.colours import LINES, SERIES, channels
from ...plots.plot import Curve, Image, Layer, Panel, Plot
from .. import parts
from ..scene import Options, Scene, offers, view

_TINTS = np.array([channels(LINES[name]) for name in SERIES], np.float32) / 255
_FULL_LEAD = 0.6
"""Among three eyes or more, the lead over the runner-up that gets full colour, in full ocularities."""


def has_stripes(sheet: Sheet) -> bool:
    """Whether its eyes' territories have two dimensions."""
    return EyeShares in sheet and not sheet.is_line


def _has_edges(sheet: Sheet) -> bool:
    return EyeShares in sheet and min(sheet.shape) >= ocularity.LEAST_SIDE and Pixels not in sheet


class StripeOptions(Options):
    """How the stripes are shaded."""

    stripes: Literal["graded", "binary"] = parameter(
        "graded", "Shading", "How strongly each neuron prefers an eye, or only which eye it prefers."
    )
    stretch: bool = parameter(
        False, "Stretch the colours", "Fit the scale to this moment, so that even faint stripes show."
    )

    def idle(self, scene: Scene) -> set[str]:
        return {"stretch"} if self.stripes == "binary" or Pixels in scene.sheet else set()


def dominance_image(ocularity: np.ndarray, reach: float, key: str = "ocular dominance") -> Image:
    """Blue for the left eye and orange for the right, at their deepest from `reach` on."""
    return Image(ocularity, (-reach, reach), "eyes", key, key_ends=("right eye", "left eye"))


def tinted(brightness: np.ndarray, eye: np.ndarray | int) -> Image:
    """Brightness from 0 to 1, in shades of each pixel's eye's colour."""
    level, tint = 1.7 * (brightness.clip(0, 1)[..., None] - 0.5), _TINTS[eye]
    return Image(tint + level * np.where(level > 0, 1 - tint, tint), (0, 1))


def through_lenses(scene: Scene, views: Sequence[np.ndarray]) -> list[np.ndarray]:
    """The eyes' views, with the left one dimmed as the rearing dims it."""
    dimming = scene.settings.left_brightness if isinstance(scene.settings, EyeSettings) else 1
    return [view * (1 if eye else dimming) for eye, view in enumerate(views)]


def stripes_image(sheet: Sheet, options: StripeOptions | None = None) -> Image:
    """The sheet in its eyes' colours."""
    options, shares = options or StripeOptions(), sheet[EyeShares]
    binary, stretched = options.stripes == "binary", options.stretch or Pixels in sheet
    if len(shares.values) > 2:
        *_, second, first = np.sort(shares.values, axis=0)
        reach = parts.balanced(first - second, 80)[1] if stretched else _FULL_LEAD * full_ocularity(sheet)
        lead = np.ones_like(first) if binary else np.minimum((first - second) / reach, 1)
        return Image(1 + (_TINTS[shares.values.argmax(0)] - 1) * lead[..., None], (0, 1))
    if binary:
        ticks = {-0.5: "right eye", 0.5: "left eye"}
        return Image(np.sign(shares.ocularity), (-1, 1), "binary", "dominant eye", ticks)
    reach = parts.balanced(shares.ocularity)[1] if stretched else full_ocularity(sheet)
    return dominance_image(shares.ocularity, reach)


@view("stripes", "Stripes", "main", has_stripes, StripeOptions)
def stripes(scene: Scene) -> Plot:
    """Which eye each neuron of the sheet prefers."""
    sheet, options = scene.sheet, scene.state.options_for(StripeOptions)
    image, shares = stripes_image(sheet, options), territories(sheet)
    what = "A map of cortex" if Pixels in sheet else f"A sheet of {math.prod(sheet.shape):,} model neurons"
    if len(shares) > 2:
        legend: dict[str, Layer] = {
            name: Curve(np.zeros(0), np.zeros(0), f"{name}: {share:.0%}", colour)
            for name, share, colour in zip(ocularity.eye_names(len(shares)), shares, SERIES, strict=False)
        }
        panel = parts.sheet_panel(scene, "Dominant source", image, True, **legend)
        caption = f"{what}, coloured by which of {len(shares)} eyes, or sources, each one prefers."
        return Plot("Dominance map", {"stripes": panel}, caption)
    left, right = ("white", "black") if options.stripes == "binary" else ("blue", "orange")
    caption = f"{what}: {left} prefers the left eye, and {right} the right. {_territory(sheet, shares[0])}"
    return Plot("Ocular dominance", {"stripes": parts.sheet_panel(scene, "Ocular dominance", image)}, caption)


def _territory(sheet: Sheet, left_share: float) -> str:
    frozen = ((sheet[EyeShares].ocularity > 0) & sheet[Silent].neurons).mean() if Silent in sheet else 0
    text = f"The left eye leads in {left_share:.0%} of the {parts.place(sheet)}s."
    if frozen >= 0.005:
        text += f" Another {frozen:.0%} still prefer it, but have fallen silent and so no longer learn."
    return text


@view("ocularity", "Ocularity curves", "tool", has_stripes)
@view("ocularity", "Stripes", "main", lambda sheet: EyeShares in sheet and sheet.is_line)
def ocularity_curves(scene: Scene) -> Plot:
    """Each eye's share in the neurons along one row."""
    row, _ = scene.selection()
    shares = scene.sheet[EyeShares].values[:, row]
    even = 1 / len(shares)
    curves = {
        name: Curve(np.arange(shares.shape[1]), shares[number], name, SERIES[number], dashed=number % 2 == 1)
        for number, name in enumerate(ocularity.eye_names(len(shares)))
    }
    reach = max(0.25, 1.1 * float(np.nan_to_num(abs(shares - even)).max()))
    title = "Ocularity" if scene.sheet.is_line else f"Ocularity along row {row}"
    caption = (
        f"A row of {shares.shape[1]:,} {parts.place(scene.sheet)}s, and how much of each one belongs to each "
        "eye. A stripe is a stretch in which one eye's curve is on top."
    )
    panel = parts.line_panel(scene, title, "eye's share", curves, (even - reach, even + reach), row)
    return Plot(title, {"ocularity": panel}, caption)


@view("wavelength", "Wavelength", "tool", offers(EyeShares))
def wavelength(scene: Scene) -> Plot:
    """The stripes' spectrum, with its peak beside the one that theory predicts."""
    sheet, doubt = scene.sheet, scene.sheet[StripeLayout].doubt
    panel = parts.spectrum_panel(f"Wavelength ({parts.place(sheet)}s)", sheet, sheet[StripeLayout])
    if PredictedWavelength in sheet:
        predicted = sheet[PredictedWavelength]
        label = f"{predicted.source}: {predicted.value:.1f}"
        panel = panel.with_layers(predicted=parts.marker(1 / predicted.value, 1.05, label, "orange"))
    return Plot("Stripe spectrum", {"spectrum": panel}, doubt and f"No wavelength is given: {doubt}.")


@view("edge-angle", "Stripes at the edge", "tool", _has_edges)
def edge_angle(scene: Scene) -> Plot:
    """The angles at which stripes meet the edge of the sheet."""
    difference = scene.sheet[EyeShares].ocularity
    angles, weights = ocularity.edge_angles(difference)
    layers = {"angles": parts.histogram(angles, (0, 90), 9, weights)}
    panel = Panel("Stripe angle at the edge", layers, "angle to the edge (°)", "share of the gradient (%)")
    if doubt := scene.sheet[StripeLayout].doubt:
        return Plot(panel.title, {"angles": panel}, f"There are no stripes to measure: {doubt}.")
    measure = ocularity.edge_measure(difference)
    caption = f"Edge measure {measure:.2f}: 1 is all at right angles, 0.5 is no preference."
    return Plot(panel.title, {"angles": panel}, caption)
