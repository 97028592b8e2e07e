"""VICON as a model: its starting state, its answer to an input, and its measures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...analysis import ocularity, orientation, spectra
from ...inputs.picture import Picture
from ...inputs.scale import probing_scale
from ...parameters import Pair
from ...randomness import Purpose, generator
from ..base import Arrays, Footprint, Learner
from .kernels import INPUTS_AT_ONCE, Neurons, project, respond
from .lattice import bands, blank_sheets, make_lattice, pack, pack_sheet, unpack_sheet
from .optimisers import FastOptimiser, PaperOptimiser
from .retina import Retina, input_buffers
from .settings import ViconSettings
from .theory import predicted_wavelength

_STARTING_SPREAD = 0.01
_EVALUATION_PIXELS = 4_000_000


@dataclass(frozen=True)
class Response:
    """Each stage of the answer to one input. All but `input` hold one value a neuron."""

    input: np.ndarray
    rate: np.ndarray
    inhibited: np.ndarray
    posterior: np.ndarray
    error: np.ndarray
    slope: np.ndarray


class Vicon:
    def __init__(self, settings: ViconSettings, images: Sequence[Picture], seed: int) -> None:
        self.settings, self.retina = settings, Retina(settings, images, seed)
        self._scales = dict(zip(images, self.retina.scales, strict=True))

    def shapes(self) -> dict[str, tuple[int, ...]]:
        sheet = self.settings.sheet
        fields = (*sheet, *self.settings.pair(self.settings.field))
        shapes = {"weights": fields, "references": fields, "biases": sheet, "gains": (2,)}
        return shapes | ({"mean_squares": (2, *sheet)} if self.settings.optimiser == "fast" else {})

    def start(self) -> Arrays:
        random = generator(self.retina.seed, Purpose.START)
        arrays = {name: np.zeros(shape, np.float32) for name, shape in self.shapes().items()}
        for name in ("weights", "references"):
            random.standard_normal(dtype=np.float32, out=arrays[name])
            arrays[name] *= _STARTING_SPREAD
        arrays["gains"][:] = self.retina.calibrate(self.settings)
        return arrays

    def learner(self, arrays: Arrays, horizon: int, threads: int) -> Learner:
        if self.settings.optimiser == "fast":
            return FastOptimiser(self.settings, self.retina, arrays, horizon, threads)
        return PaperOptimiser(self.settings, self.retina, arrays)

    def footprint(self, picture: Picture) -> Footprint:
        settings = self.settings
        if picture not in self._scales:
            self._scales[picture] = probing_scale(picture, settings.image_scale, settings.canvas)
        return Footprint(self._scales[picture], settings.canvas, settings.pair(settings.field))

    def fresh_input(self, settings: ViconSettings, arrays: Arrays, number: int = 0) -> np.ndarray:
        """An input of the kind that it trains on, but not one of them."""
        sample = self.retina.sample(settings, float(arrays["gains"][0]), Purpose.EVALUATION, 1, number)
        return sample[0, :, : settings.retina[1]]

    def see(self, settings: ViconSettings, arrays: Arrays, views: np.ndarray) -> np.ndarray:
        """The input from one canvas-sized view an eye, with brightness from 0 to 1."""
        return self.retina.see(settings, float(arrays["gains"][0]), views)[:, : settings.retina[1]]

    def encode(self, settings: ViconSettings, arrays: Arrays, x: np.ndarray) -> Response:
        inputs = input_buffers(settings, INPUTS_AT_ONCE)
        inputs[0, :, : x.shape[1]] = x
        drives, errors = _project(settings, pack(arrays), inputs)
        return _respond(settings, drives[0], errors[0], x)

    def posterior_for(self, settings: ViconSettings, rate: np.ndarray) -> np.ndarray:
        """Equation 2, for any raw firing rates."""
        return _respond(settings, np.log(rate / (1 - rate)), 0 * rate, rate).posterior

    def lateral(self, settings: ViconSettings, neuron: Pair) -> list[np.ndarray]:
        """One neuron's rows of N and of L, over the window about it."""
        return [np.outer(down[neuron[0]], across[neuron[1]]) for down, across in bands(settings)]

    def explained(self, settings: ViconSettings, arrays: Arrays) -> tuple[float, float]:
        """−E[Σ Pr · e] / E[mean ‖X‖²] on fresh inputs, and the mean share of neurons active."""
        neurons, lattice, (slope, firing) = pack(arrays), make_lattice(settings), blank_sheets(settings, 2)
        neuron_count, field = math.prod(settings.sheet), settings.pair(settings.field)
        # Featureless inputs differ in a few numbers only, however large the sheet, so need more draws.
        batches = (
            16 if self.retina.featureless else int(np.clip(_EVALUATION_PIXELS // (16 * neuron_count), 2, 16))
        )
        coverage = np.outer(
            *(np.convolve(np.ones(n), np.ones(f)) for n, f in zip(settings.sheet, field, strict=True))
        )
        gained, energy, active = 0.0, 0.0, []
        for first in range(0, 16 * batches, 16):
            inputs = self.retina.sample(settings, float(arrays["gains"][0]), Purpose.EVALUATION, 16, first)
            energy += float(np.vdot(np.square(inputs).sum(0)[:, : settings.retina[1]], coverage))
            for drive, error in zip(*_project(settings, neurons, inputs), strict=True):
                gained -= respond(lattice, drive, error, slope, firing)
                active.append(neuron_count / float(np.square(firing).sum()))
        return gained / max(energy, 1e-30), float(np.mean(active))

    def shares(self, arrays: Arrays) -> np.ndarray:
        return ocularity.eye_shares(arrays["references"], self.settings.sources, float(arrays["gains"][1]))

    def results(self, arrays: Arrays) -> Arrays:
        shares = self.shares(arrays)
        tuning = orientation.measure_fields(arrays["references"], self.settings.sources)
        return {name: arrays[name] for name in ("weights", "references", "biases")} | {
            "shares": shares,
            "ocularity": ocularity.left_minus_others(shares),
            "orientation": tuning.angle,
            "selectivity": tuning.selectivity,
        }

    def measures(self, settings: ViconSettings, arrays: Arrays) -> dict[str, float]:
        measures = dict(zip(("explained", "active_share"), self.explained(settings, arrays), strict=True))
        if settings.sources > 1:
            shares = self.shares(arrays)
            stripes = ocularity.left_minus_others(shares)
            measures |= {
                "wavelength": spectra.dominant_wavelength(stripes),
                "predicted_wavelength": predicted_wavelength(settings),
                **ocularity.summarise(shares),
            }
        if settings.fields_show_orientation and not self.retina.featureless:
            measures |= orientation.summarise(
                orientation.measure_fields(arrays["references"], settings.sources)
            )
        return {name: value for name, value in measures.items() if math.isfinite(value)}


def _project(settings: ViconSettings, neurons: Neurons, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    drives, errors = blank_sheets(settings, len(inputs)), blank_sheets(settings, len(inputs))
    project(neurons, inputs, drives, errors, 0, settings.sheet[0])
    return drives, errors


def _respond(settings: ViconSettings, drive: np.ndarray, error: np.ndarray, x: np.ndarray) -> Response:
    lattice, (slope, firing) = make_lattice(settings), blank_sheets(settings, 2)
    respond(lattice, pack_sheet(drive), pack_sheet(error), slope, firing)
    sheets = (lattice.rate, lattice.inhibited, firing / math.prod(settings.sheet), error, slope)
    return Response(x, *(unpack_sheet(sheet, settings.sheet) for sheet in sheets))
