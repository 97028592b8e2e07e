"""VICON's maps: ocular dominance, orientation and the receptive fields."""

from typing import Literal

import numpy as np

from ..analysis import ocularity, orientation, spectra
from ..experiment import Experiment
from ..models.vicon.settings import ViconSettings
from ..models.vicon.theory import predicted_wavelength
from ..parameters import parameter
from ..plots.colours import LINES, SERIES, channels
from ..plots.plot import Curve, Image, Layer, Panel, Plot
from . import parts
from .common import map_measures
from .scene import Options, Scene, view


def is_vicon(experiment: Experiment) -> bool:
    return isinstance(experiment.model, ViconSettings)


def has_eyes(experiment: Experiment) -> bool:
    return isinstance(experiment.model, ViconSettings) and experiment.model.sources > 1


def has_stripes(experiment: Experiment) -> bool:
    return (
        isinstance(experiment.model, ViconSettings) and has_eyes(experiment) and not experiment.model.is_line
    )


def has_edges(experiment: Experiment) -> bool:
    model = experiment.model
    return isinstance(model, ViconSettings) and model.sources > 1 and min(model.sheet) >= ocularity.LEAST_SIDE


def has_orientation(experiment: Experiment) -> bool:
    model = experiment.model
    return isinstance(model, ViconSettings) and model.fields_show_orientation and bool(experiment.images)


def eye_names(sources: int) -> list[str]:
    return (
        ["left eye", "right eye"] if sources == 2 else [f"source {number + 1}" for number in range(sources)]
    )


def shares(scene: Scene) -> np.ndarray:
    return scene.model.shares(scene.arrays)


def tuning(scene: Scene) -> orientation.OrientationMap:
    return orientation.measure_fields(scene.arrays["references"], scene.settings.sources)


class StripeOptions(Options):
    stripes: Literal["graded", "binary"] = parameter(
        "graded", "Shading", "How strongly each neuron prefers an eye, or only which eye, as in the paper."
    )


@view("stripes", "Stripes", "main", has_stripes, StripeOptions)
def stripes(scene: Scene) -> Plot:
    """Which eye each neuron of the sheet prefers."""
    share, binary = scene.once(shares), scene.state.options_for(StripeOptions).stripes == "binary"
    if len(share) > 2:
        ranked, winner = np.sort(share, axis=0), share.argmax(0)
        lead = (
            1
            if binary
            else np.minimum((ranked[-1] - ranked[-2]) / parts.balanced(ranked[-1] - ranked[-2], 80)[1], 1)
        )
        colours = np.array([channels(LINES[name]) for name in SERIES], np.float32)[winner] / 255
        image = Image(1 + (colours - 1) * np.asarray(lead)[..., None], (0, 1))
        names = zip(eye_names(len(share)), SERIES, strict=False)
        key: dict[str, Layer] = {
            name: Curve(np.zeros(0), np.zeros(0), f"{name}: {(winner == number).mean():.0%}", colour)
            for number, (name, colour) in enumerate(names)
        }
        return Plot(
            "Dominance map", {"stripes": parts.sheet_panel(scene, "Dominant source", image, True, **key)}
        )
    difference = ocularity.left_minus_others(share)
    if binary:
        image = Image(np.sign(difference), (-1, 1), "binary", "dominant eye", {-0.5: "right", 0.5: "left"})
    else:
        image = Image(difference, parts.balanced(difference), "eyes", "left − right share")
    caption = f"The left eye leads in {(difference > 0).mean():.0%} of the neurons."
    return Plot("Ocular dominance", {"stripes": parts.sheet_panel(scene, "Ocular dominance", image)}, caption)


@view("ocularity", "Ocularity curves", "main", has_eyes)
def ocularity_curves(scene: Scene) -> Plot:
    """Each eye's share of the reference vectors along one row of neurons."""
    share, row = scene.once(shares), scene.selection(scene.settings.sheet)[0]
    positions, even = np.arange(share.shape[2]), 1 / len(share)
    curves = {
        name: Curve(positions, values[row], name, colour, dashed=number % 2 == 1)
        for number, (name, values, colour) in enumerate(
            zip(eye_names(len(share)), share, SERIES, strict=False)
        )
    }
    reach = max(0.25, 1.1 * float(abs(share[:, row] - even).max()))
    title = "Ocularity" if scene.settings.is_line else f"Ocularity along row {row}"
    return Plot(
        title,
        {
            "ocularity": parts.line_panel(
                scene, title, "eye's share", curves, (even - reach, even + reach), row
            )
        },
    )


class OrientationOptions(parts.MapOptions):
    eye_borders: bool = parameter(False, "Eye borders", "Draw the borders of the dominance stripes.")

    def idle(self, experiment: Experiment) -> set[str]:
        return set() if has_eyes(experiment) else {"eye_borders"}


@view("orientation", "Orientation", "main", has_orientation, OrientationOptions)
def orientation_map(scene: Scene) -> Plot:
    """The bar that each neuron's reference vector best matches. Grey marks fields too faint to tell."""
    options, overlays = scene.state.options_for(OrientationOptions), {}
    if options.eye_borders and scene.settings.sources > 1:
        overlays["borders"] = parts.borders(scene.once(shares).argmax(0))
    panel = parts.orientation_panel(scene, scene.once(tuning), options, "Preferred orientation", **overlays)
    return Plot("Orientation map", {"orientation": panel}, "Colours fade to grey where a field is faint.")


class FieldOptions(Options):
    vectors: Literal["references", "weights"] = parameter(
        "references", "Show", "References are what neurons stand for; weights are what drives them."
    )
    contrast: float = parts.contrast_option()


@view("fields", "Receptive fields", "main", is_vicon, FieldOptions)
def fields(scene: Scene) -> Plot:
    """Every neuron's receptive field, at its place in the sheet."""
    options = scene.state.options_for(FieldOptions)
    vectors, title = scene.arrays[options.vectors], f"Receptive fields ({options.vectors})"
    reach = parts.balanced(vectors, 99.5)[1] / options.contrast
    if vectors.shape[0] == vectors.shape[2] == 1:
        length, wide = vectors.shape[1], vectors.shape[3]
        extent = (-0.5, length - 0.5), (-0.5, wide - 0.5)
        image = Image(vectors[0, :: 1 + length // 2000, 0].T, (-reach, reach), key="value", extent=extent)
        return Plot(
            title, {"fields": Panel(title, {"values": image}, "neuron", "pixel of the field", "line")}
        )
    image, every = parts.montage(vectors, (-reach, reach), "value")
    caption = f"One neuron in {every} along each side is shown. " if every > 1 else ""
    caption += "The eyes' pixels alternate within each field." if scene.settings.sources > 1 else ""
    return Plot(title, {"fields": parts.sheet_panel(scene, title, image)}, caption)


@view("wavelength", "Wavelength", "side", has_eyes)
def wavelength(scene: Scene) -> Plot:
    """The stripes' spectrum, with its peak beside the wavenumber that equation 4 predicts."""
    frequencies, power = spectra.radial_spectrum(ocularity.left_minus_others(scene.once(shares)))
    measured, predicted = spectra.peak_wavelength(frequencies, power), predicted_wavelength(scene.settings)
    layers = {
        "power": Curve(frequencies, power / (power.max() or 1)),
        "measured": parts.marker(1 / measured, 1.05, f"measured {measured:.1f}", "blue"),
        "predicted": parts.marker(1 / predicted, 1.05, f"equation 4: {predicted:.1f}", "orange"),
    }
    panel = Panel(
        "Wavelength (neurons)",
        layers,
        "cycles per neuron",
        "relative power",
        x_range=(0, 0.52),
        y_range=(0, 1.1),
    )
    return Plot("Stripe spectrum", {"spectrum": panel})


@view("orientations", "Orientation histogram", "side", lambda e: has_orientation(e) and not has_eyes(e))
def orientations(scene: Scene) -> Plot:
    """How the neurons are shared among orientations."""
    return Plot("Orientation histogram", {"orientations": parts.orientation_histogram(scene.once(tuning))})


@view("map-measures", "Map measures", "tool", has_orientation)
def measures(scene: Scene) -> Plot:
    """Selectivity, the share of each orientation, column spacing and pinwheel density."""
    return map_measures(scene, scene.once(tuning))


@view(
    "edge-angle",
    "Stripes at the edge",
    "tool",
    has_edges,
)
def edge_angle(scene: Scene) -> Plot:
    """The angles at which stripes meet the edge of the sheet."""
    difference = ocularity.left_minus_others(scene.once(shares))
    angles, weights = ocularity.edge_angles(difference)
    layers = {"angles": parts.histogram(angles, (0, 90), 9, weights)}
    panel = Panel("Stripe angle at the edge", layers, "angle to the edge (°)", "share of the gradient (%)")
    caption = (
        f"Edge measure {ocularity.edge_measure(difference):.2f}: 1 is all at right angles, 0.5 is no "
        "preference."
    )
    return Plot(panel.title, {"angles": panel}, caption)
