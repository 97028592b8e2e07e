"""Views that every model has, and the probe's place on an image."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from PIL import Image as Raster

from ..analysis import orientation, spectra
from ..experiment import Experiment
from ..inputs.picture import Picture
from ..inputs.scale import as_raster, correlation_length
from ..models.base import Footprint
from ..plots.plot import Curve, Image, Layer, Panel, Plot, rectangle
from .parts import histogram, marker, orientation_histogram, sheet_panel
from .scene import Scene, view

_PREVIEW_SIDE = 640
_MEASURED_SIDE = 1024


def always(experiment: Experiment) -> bool:
    return True


def _smoothed(values: np.ndarray) -> np.ndarray:
    """The mean of up to nine records, over a window that stays centred."""
    at, sums = np.arange(len(values)), np.concatenate([[0], np.cumsum(values)])
    reach = np.minimum(4, np.minimum(at, at[::-1]))
    return (sums[at + reach + 1] - sums[at - reach]) / (2 * reach + 1)


@view("objective", "Objective", "side", always)
def objective(scene: Scene) -> Plot:
    """What training is improving, averaged over recent inputs."""
    counts, values = scene.run.history.T
    layers: dict[str, Layer] = {
        "recorded": Curve(counts / 1000, values, colour="faint"),
        "objective": Curve(counts / 1000, _smoothed(values)),
    }
    moments = [(stage.at, "grey") for stage in scene.experiment.stages]
    if scene.snapshot.count < scene.run.latest.count:
        moments.append((scene.snapshot.count, "red"))
    for number, (count, colour) in enumerate(moments if len(values) else []):
        ends = np.array([values.min(), values.max()])
        layers[f"moment {number}"] = Curve(np.full(2, count / 1000), ends, colour=colour, dashed=True)
    end = max(scene.experiment.updates, scene.run.latest.count, 1) / 1000
    panel = Panel(
        "Objective", layers, "inputs (thousands)", scene.settings.objective, x_range=(0, 1.02 * end)
    )
    return Plot("Objective", {"objective": panel})


def map_measures(scene: Scene, tuning: orientation.OrientationMap) -> Plot:
    summary, doubt = orientation.assess(tuning)
    frequencies, power = spectra.radial_spectrum(tuning.polar)
    spectrum: dict[str, Layer] = {"power": Curve(frequencies, power / (power.max() or 1))}
    caption = (
        f"Mean selectivity {summary['selectivity']:.2f}. Neighbours differ by "
        f"{summary['neighbour_difference']:.0f}° (chance: 45°). "
    )
    if doubt:
        caption += f"Column spacing and pinwheel density would mean nothing here: {doubt}."
    else:
        spectrum["spacing"] = marker(1 / summary["column_spacing"], 1, "column spacing", "orange")
        caption += (
            f"Column spacing {summary['column_spacing']:.1f} neurons. "
            f"{len(orientation.pinwheels(tuning))} pinwheels: "
            f"{summary['pinwheel_density']:.2f} per spacing², against the π = 3.14 reported for animals."
        )
    panels = {
        "selectivity": sheet_panel(
            scene, "Selectivity", Image(tuning.selectivity, (0, 1), "ramp", "selectivity")
        ),
        "spread": Panel(
            "Spread of selectivity",
            {"counts": histogram(tuning.selectivity, (0, 1), 20)},
            "selectivity",
            "neurons (%)",
        ),
        "orientations": orientation_histogram(tuning),
        "spectrum": Panel("Spectrum of the map", spectrum, "cycles per neuron", "relative power"),
    }
    return Plot("Map measures", panels, caption)


def probed_picture(scene: Scene) -> Picture | None:
    return scene.state.probe_image or next(iter(scene.experiment.images), None)


@lru_cache(maxsize=2)
def _raster(picture: Picture) -> Raster.Image:
    return as_raster(picture.brightness())


@lru_cache(maxsize=4)
def _preview(picture: Picture) -> Image:
    small = _raster(picture).reduce(-(-max(picture.shape) // _PREVIEW_SIDE))
    values, (height, width) = np.asarray(small), picture.shape
    low, high = np.percentile(values, [0.2, 99.8])
    return Image(values, (low, high) if high > low else (0, 1), extent=((0, width), (0, height)))


@lru_cache(maxsize=4)
def _correlation_length(picture: Picture) -> float:
    step = -(-max(picture.shape) // _MEASURED_SIDE)
    return step * correlation_length(np.asarray(_raster(picture).reduce(step)))


def probe_box(
    picture: Picture, footprint: Footprint, centre: tuple[float, float]
) -> tuple[float, float, float, float]:
    """The left, top, width and height of the probe's window, in the picture's own pixels."""
    high, wide = (
        min(side / footprint.scale, whole)
        for side, whole in zip(footprint.window, picture.shape, strict=True)
    )
    top = min(max(centre[0] * picture.shape[0] - high / 2, 0), picture.shape[0] - high)
    left = min(max(centre[1] * picture.shape[1] - wide / 2, 0), picture.shape[1] - wide)
    return left, top, wide, high


def probe_pixels(picture: Picture, footprint: Footprint, centre: tuple[float, float]) -> np.ndarray:
    """The brightness within the probe's window, at the model's scale."""
    left, top, wide, high = probe_box(picture, footprint, centre)
    box = left, top, min(left + wide, picture.shape[1]), min(top + high, picture.shape[0])
    return np.asarray(_raster(picture).resize(footprint.window[::-1], Raster.Resampling.BICUBIC, box)).clip(
        0, 1
    )


def picture_panel(scene: Scene, picture: Picture, others: list[tuple[float, float]] | None = None) -> Panel:
    """The image with the probe's window on it, and one receptive field to scale."""
    footprint = scene.model.footprint(picture)
    left, top, wide, high = probe_box(picture, footprint, scene.state.probe_at)
    field_high, field_wide = np.divide(footprint.field, footprint.scale)
    field = left + (wide - field_wide) / 2, top + (high - field_high) / 2, field_wide, field_high
    layers: dict[str, Layer] = {"image": _preview(picture)}
    for number, centre in enumerate(others or []):
        layers[f"other eye {number}"] = rectangle(*probe_box(picture, footprint, centre), colour="purple")
    window = rectangle(left, top, wide, high, colour="white")
    layers["window shadow"] = replace(window, colour="black", width=4)
    layers |= {"window": window, "field": rectangle(*field, colour="orange")}
    return Panel(picture.name, layers, space="image", unit="pixels")


def input_plot(scene: Scene, picture: Picture, seen: Panel) -> Plot:
    scale, length = scene.model.footprint(picture).scale, _correlation_length(picture)
    caption = (
        f"Correlation length {length:.1f} px; {length * scale:.1f} px at scale ×{scale:.3g}. "
        "The orange box is one receptive field."
    )
    return Plot("Input", {"image": picture_panel(scene, picture), "seen": seen}, caption)
