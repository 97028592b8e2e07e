"""Lays a sheet of neurons and its lateral operators out for the kernels, and back."""

from collections.abc import Iterator

import numpy as np

from ...compiled.lanes import LANES, aligned_zeros
from ...compiled.stencil import Stencil, box_band, gaussian_band, make_stencils, sheet_shape, transposed
from ...inputs.retina import input_buffers
from ..base import Arrays
from .equations import Response, smoothing
from .kernels import INPUTS_AT_ONCE, Lattice, Neurons, project, respond
from .parameters import ViconParameters


def bands(settings: ViconParameters) -> list[tuple[np.ndarray, np.ndarray]]:
    """N and L, each as a band down the rows and a band across the columns."""
    (rows, columns), (high, wide) = settings.sheet, settings.pair(settings.neighbourhood)
    window = box_band(rows, high, settings.edges), box_band(columns, wide, settings.edges)
    high, wide = settings.pair(settings.leakage)
    rule = (settings.leakage_sigma, "periodic" if settings.edges == "periodic" else "asymmetric")
    return [window, (gaussian_band(rows, high, *rule), gaussian_band(columns, wide, *rule))]


def make_lattice(settings: ViconParameters) -> Lattice:
    """The lateral operators for these settings, with scratch for one thread."""
    pairs = [
        pair
        for down, across in bands(settings)
        for pair in ((down, across), (transposed(down), transposed(across)))
    ]
    return Lattice._make(
        [*make_stencils(*pairs, periodic=settings.edges == "periodic"), *blank_sheets(settings, 4)]
    )


def make_smoothing(settings: ViconParameters) -> Stencil:
    """The blur that the fast optimiser gives the slope."""
    periodic = settings.edges == "periodic"
    down, across = (
        gaussian_band(size, *smoothing(width), "periodic" if periodic else "asymmetric")
        for size, width in zip(settings.sheet, settings.pair(settings.neighbourhood), strict=True)
    )
    return make_stencils((down, across), periodic=periodic)[0]


def blank_sheets(settings: ViconParameters, count: int) -> np.ndarray:
    return aligned_zeros(count, *sheet_shape(*settings.sheet))


def pack_sheet(sheet: np.ndarray) -> np.ndarray:
    packed = aligned_zeros(*sheet.shape[:-2], *sheet_shape(*sheet.shape[-2:]))
    packed[..., : sheet.shape[-2], : sheet.shape[-1]] = sheet
    return packed


def unpack_sheet(packed: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    return packed[..., : shape[0], : shape[1]].copy()


def pack(arrays: Arrays) -> Neurons:
    return Neurons(
        _pack_fields(arrays["weights"]), _pack_fields(arrays["references"]), pack_sheet(arrays["biases"])
    )


def unpack(neurons: Neurons, shape: tuple[int, int]) -> dict[str, np.ndarray]:
    return {
        "weights": _unpack_fields(neurons.weights, shape[1]),
        "references": _unpack_fields(neurons.references, shape[1]),
        "biases": unpack_sheet(neurons.biases, shape),
    }


def _pack_fields(fields: np.ndarray) -> np.ndarray:
    rows, columns, *field = fields.shape
    packed = aligned_zeros(rows, -(-columns // LANES), *field, LANES)
    for block, first in enumerate(range(0, columns, LANES)):
        packed[:, block, ..., : columns - first] = np.moveaxis(fields[:, first : first + LANES], 1, -1)
    return packed


def _unpack_fields(packed: np.ndarray, columns: int) -> np.ndarray:
    fields = np.empty((len(packed), columns, *packed.shape[2:4]), np.float32)
    for block, first in enumerate(range(0, columns, LANES)):
        fields[:, first : first + LANES] = np.moveaxis(packed[:, block, ..., : columns - first], -1, 1)
    return fields


class CompiledResponder:
    """`Equations.respond`, compiled, for each of a stack of inputs. It belongs to one thread."""

    def __init__(self, settings: ViconParameters, arrays: Arrays) -> None:
        self._settings = settings
        self._neurons = pack(arrays)
        self._lattice = make_lattice(settings)

    def __call__(self, inputs: np.ndarray) -> Iterator[Response]:
        settings, lattice = self._settings, self._lattice
        rows, columns = settings.sheet
        padded_inputs = input_buffers(settings, -(-len(inputs) // INPUTS_AT_ONCE) * INPUTS_AT_ONCE)
        padded_inputs[: len(inputs), :, : inputs.shape[2]] = inputs
        drives = blank_sheets(settings, len(padded_inputs))
        errors = blank_sheets(settings, len(padded_inputs))
        project(self._neurons, padded_inputs, drives, errors, 0, rows)
        firing = blank_sheets(settings, 1)[0]
        for drive, error in zip(drives[: len(inputs)], errors, strict=False):
            respond(lattice, drive, error, drive, firing)  # The slope takes the drive's place.
            rate = unpack_sheet(lattice.rate, settings.sheet)
            inhibited = unpack_sheet(lattice.inhibited, settings.sheet)
            posterior = firing[:rows, :columns] / (rows * columns)
            yield Response(rate, inhibited, posterior, error[:rows, :columns], drive[:rows, :columns])
