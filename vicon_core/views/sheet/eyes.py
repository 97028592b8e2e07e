"""Ocular dominance: the stripes, their profile, their period and how they meet the edge."""

from typing import Literal

import numpy as np

from ...analysis import ocularity
from ...analysis.layout import StripeLayout
from ...models.capabilities import EyeShares, Pixels, PredictedWavelength, Sheet, Silent
from ...parameters import parameter
from ...plots.colours import LINES, SERIES, channels
from ...plots.plot import Curve, Image, Layer, Panel, Plot
from .. import parts
from ..scene import Options, Scene, offers, view


def has_stripes(sheet: Sheet) -> bool:
    """Whether its eyes' territories have two dimensions."""
    return EyeShares in sheet and not sheet.is_line


def _has_edges(sheet: Sheet) -> bool:
    return EyeShares in sheet and min(sheet.shape) >= ocularity.LEAST_SIDE and Pixels not in sheet


class StripeOptions(Options):
    """How the stripes are shaded."""

    stripes: Literal["graded", "binary"] = parameter(
        "graded", "Shading", "How strongly each neuron prefers an eye, or only which eye, as in the paper."
    )


@view("stripes", "Stripes", "main", has_stripes, StripeOptions)
def stripes(scene: Scene) -> Plot:
    """Which eye each neuron of the sheet prefers."""
    shares = scene.sheet[EyeShares]
    binary = scene.state.options_for(StripeOptions).stripes == "binary"
    if len(shares.values) > 2:
        return _dominant_source(scene, shares.values, binary)
    difference = shares.ocularity
    if binary:
        image = Image(np.sign(difference), (-1, 1), "binary", "dominant eye", {-0.5: "right", 0.5: "left"})
    else:
        image = Image(difference, parts.balanced(difference), "eyes", "left − right share")
    panel = parts.sheet_panel(scene, "Ocular dominance", image)
    return Plot("Ocular dominance", {"stripes": panel}, _territory(scene.sheet))


def _territory(sheet: Sheet) -> str:
    left = sheet[EyeShares].ocularity > 0
    frozen = (left & sheet[Silent].neurons).mean() if Silent in sheet else 0
    share = left[np.isfinite(sheet[EyeShares].ocularity)].mean()
    text = f"The left eye leads in {share - frozen:.0%} of the {parts.place(sheet)}s."
    if frozen >= 0.005:
        text += f" Another {frozen:.0%} still prefer it, but have fallen silent and so no longer learn."
    return text


def _dominant_source(scene: Scene, shares: np.ndarray, binary: bool) -> Plot:
    winner = shares.argmax(0)
    ranked = np.sort(shares, axis=0)
    margin = ranked[-1] - ranked[-2]
    lead = np.ones_like(margin) if binary else np.minimum(margin / parts.balanced(margin, 80)[1], 1)
    colours = np.array([channels(LINES[name]) for name in SERIES], np.float32)[winner] / 255
    image = Image(1 + (colours - 1) * lead[..., None], (0, 1))
    legend: dict[str, Layer] = {
        name: Curve(np.zeros(0), np.zeros(0), f"{name}: {(winner == number).mean():.0%}", SERIES[number])
        for number, name in enumerate(ocularity.eye_names(len(shares)))
    }
    return Plot(
        "Dominance map", {"stripes": parts.sheet_panel(scene, "Dominant source", image, True, **legend)}
    )


@view("ocularity", "Ocularity curves", "main", offers(EyeShares))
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
    panel = parts.line_panel(scene, title, "eye's share", curves, (even - reach, even + reach), row)
    return Plot(title, {"ocularity": panel})


@view("wavelength", "Wavelength", "side", offers(EyeShares))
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
