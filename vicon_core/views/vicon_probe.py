"""Questions put to VICON: what it makes of a stimulus, and what one neuron is like."""

import numpy as np

from ..analysis import codes, complex_cells, ocularity
from ..experiment import Experiment
from ..inputs.bundled import bundled
from ..inputs.picture import Picture
from ..parameters import parameter
from ..plots.colours import SERIES
from ..plots.plot import Curve, Image, Panel, Plot
from . import parts
from .common import input_plot, picture_panel, probe_pixels, probed_picture
from .probe import ProbeOptions, correlation
from .scene import Scene, view
from .vicon_maps import eye_names, has_eyes, has_orientation, is_vicon, shares, tuning

_STIMULUS_CONTRAST = 0.3
_CORNER = 16


class ViconProbeOptions(ProbeOptions):
    left_contrast: float = parameter(
        1.0, "Contrast", "The stimulus's contrast in the left, or only, eye.", low=-2, high=2
    )
    right_contrast: float = parameter(
        1.0, "Other eye", "The stimulus's contrast in the other eyes.", low=-2, high=2
    )
    every_stage: bool = parameter(False, "Every stage", "Also show the raw and the inhibited firing rates.")

    def idle(self, experiment: Experiment) -> set[str]:
        return super().idle(experiment) | (set() if has_eyes(experiment) else {"right_contrast"})


def _places(scene: Scene) -> list[tuple[float, float]]:
    """As in training, each eye looks at its own part of the image."""
    (down, along), sources = scene.state.probe_at, scene.settings.sources
    return [
        (down, along),
        *(((down + eye / sources) % 1, (along + eye / sources) % 1) for eye in range(1, sources)),
    ]


def _views(scene: Scene, options: ViconProbeOptions, picture: Picture | None) -> np.ndarray:
    settings = scene.settings
    contrasts = np.array([options.left_contrast, *[options.right_contrast] * (settings.sources - 1)])[
        :, None, None
    ]
    if picture:
        views = np.stack(
            [probe_pixels(picture, scene.model.footprint(picture), place) for place in _places(scene)]
        )
        means = views.mean((1, 2), keepdims=True)
        return np.maximum(means + contrasts * (views - means), 0)
    patterns = np.stack([options.pattern(settings.canvas, eye) for eye in range(settings.sources)])
    return scene.model.retina.mean_brightness * (1 + _STIMULUS_CONTRAST * contrasts * patterns)


@view("encode", "Encode and decode", "main", is_vicon, ViconProbeOptions)
def encode(scene: Scene) -> Plot:
    """An input, the neurons that fire for it, and the input as rebuilt from them. Drag on the image."""
    options, settings, model = scene.state.options_for(ViconProbeOptions), scene.settings, scene.model
    picture = (probed_picture(scene) or bundled("gravel")) if options.stimulus == "image" else None
    response = model.encode(
        settings, scene.arrays, model.see(settings, scene.arrays, _views(scene, options, picture))
    )
    rebuilt = codes.reconstruct(response.posterior, scene.arrays["references"])
    (high, wide), (rows, columns) = settings.pair(settings.field), settings.sheet
    under_sheet = np.s_[high // 2 : high // 2 + rows, wide // 2 : wide // 2 + columns]

    def activity(title: str, values: np.ndarray, key: str) -> Panel:
        return parts.sheet_panel(
            scene, title, Image(values, (0, float(values.max())), "heat", key), labelled=False
        )

    panels = {"image": picture_panel(scene, picture, _places(scene)[1:])} if picture else {}
    panels["input"] = parts.signed_panel("Input", response.input, key="x")
    if options.every_stage:
        panels["rate"] = activity("Raw rate", response.rate, "Q")
        panels["inhibited"] = activity("Inhibited rate", response.inhibited, "p")
    panels["posterior"] = activity(
        "Activity (posterior)", response.posterior * response.posterior.size, "M · Pr"
    )
    panels["reconstruction"] = parts.signed_panel("Reconstruction", rebuilt, key="Σ Pr · r")
    caption = (
        "Correlation with the input: "
        f"{correlation(response.input[under_sheet], rebuilt[under_sheet])} under the sheet, "
        f"{correlation(response.input, rebuilt)} with the border. The reconstruction is faint by "
        "its formula, "
        "so it is shown at its own contrast."
    )
    return Plot("Encode and decode", panels, caption)


@view("input", "Input", "input", is_vicon)
def seen_input(scene: Scene) -> Plot:
    """The image, a receptive field to scale, and the input after interleaving and normalising."""
    picture, model = probed_picture(scene), scene.model
    if picture is None:
        corner = model.fresh_input(scene.settings, scene.arrays)[:_CORNER, :_CORNER]
        seen = parts.signed_panel("A corner of the retina", corner)
        return Plot("Input", {"seen": seen}, "Featureless input: each eye sees one random brightness.")
    x = model.see(scene.settings, scene.arrays, _views(scene, ViconProbeOptions(), picture))
    return input_plot(scene, picture, parts.signed_panel("As seen", x))


def _per_eye(field: np.ndarray, sources: int, offset: int) -> np.ndarray:
    """(sources, height, width): the field with the other eyes' pixels left out."""
    classes = ocularity.pixel_classes(field.shape, sources).T.reshape(sources, *field.shape)
    return np.where(np.roll(classes, offset, axis=0) > 0, field, np.nan)


def _tuning_panels(eyes: np.ndarray) -> dict[str, Panel]:
    angles, frequencies = np.linspace(0, np.pi, 37), np.linspace(0.01, 0.5 if len(eyes) == 1 else 0.35, 40)
    by_angle, by_frequency = {}, {}
    for name, colour, field in zip(eye_names(len(eyes)), SERIES, eyes, strict=False):
        answers = complex_cells.amplitude_tuning(
            np.nan_to_num(field - np.nanmean(field)), angles, frequencies
        )
        best_angle, best_frequency = np.unravel_index(answers.argmax(), answers.shape)
        by_angle[name] = Curve(np.degrees(angles), answers[:, best_frequency], colour=colour)
        by_frequency[name] = Curve(frequencies, answers[best_angle], colour=colour)
    return {
        "orientation": Panel(
            "Orientation tuning", by_angle, "degrees", "drive", x_ticks={0: "0", 90: "90", 180: "180"}
        ),
        "frequency": Panel("Frequency tuning", by_frequency, "cycles per pixel", "drive"),
    }


@view("neuron", "Neuron", "neuron", is_vicon)
def neuron(scene: Scene) -> Plot:
    """The selected neuron's vectors, lateral connections and tuning."""
    settings, panels = scene.settings, {}
    at, names = scene.selection(settings.sheet), eye_names(settings.sources)
    for title, key in (("Weights", "weights"), ("Reference", "references")):
        field = scene.arrays[key][at]
        eyes = _per_eye(field, settings.sources, sum(at))
        if len(field) == 1:
            curves = {
                name: Curve(np.flatnonzero(np.isfinite(eye[0])), eye[np.isfinite(eye)], colour=colour)
                for name, colour, eye in zip(names, SERIES, eyes, strict=False)
            }
            panels[key] = Panel(title, curves, "pixel", "value")
            continue
        for name, eye in zip(names, eyes, strict=True):
            label = title if settings.sources == 1 else f"{title}, {name.removesuffix(' eye')}"
            panels[f"{key} {name}"] = parts.signed_panel(label, np.nan_to_num(eye), parts.balanced(field))
    lateral = scene.model.lateral(settings, at)
    frame = np.max([weights.shape for weights in lateral], axis=0) + np.array(
        [0 if settings.is_line else 2, 2]
    )
    for title, weights in zip(("Neighbourhood", "Leakage"), lateral, strict=True):
        framed = np.pad(weights, ((frame - weights.shape) // 2)[:, None])
        panels[title.lower()] = parts.signed_panel(
            title, framed, (0, float(weights.max())), colours="ramp", along="neuron"
        )
    if settings.fields_show_orientation:
        panels |= _tuning_panels(_per_eye(scene.arrays["weights"][at], settings.sources, sum(at)))
    caption = f"Row {at[0]}, column {at[1]}. Bias {scene.arrays['biases'][at]:.3f}."
    if settings.sources > 1:
        caption += (
            " Shares: "
            f"{', '.join(f'{n} {s[at]:.2f}' for n, s in zip(names, scene.once(shares), strict=True))}."
        )
    if has_orientation(scene.experiment):
        tuned = scene.once(tuning)
        caption += (
            f" Orientation {np.degrees(tuned.angle[at]):.0f}°, selectivity {tuned.selectivity[at]:.2f}."
        )
    return Plot(f"Neuron at row {at[0]}, column {at[1]}", panels, caption, columns=2)
