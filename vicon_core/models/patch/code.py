"""A linear code at one moment, and what it offers as a sheet whatever signal it has learnt from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal, Protocol

import numpy as np

from ...analysis import codes
from ...parameters import Pair, Settings, parameter
from ..base import Given
from ..capabilities import Activity, Fields, Reconstruction, Responses, Sheet
from ..derive import on_grid
from .settings import PatchSettings

SHEET = "units"
SHOW_HELP = "Basis functions are what units add to the input; filters are what they look for."


def unit_rows(matrix: np.ndarray) -> np.ndarray:
    """The matrix with each row scaled to length 1."""
    return matrix / (np.linalg.norm(matrix, axis=1, keepdims=True) + np.float32(1e-20))


class Units(Settings):
    """Which of a unit's two pictures is read as its receptive field."""

    units: Literal["basis", "filters"] = parameter("basis", "Show", SHOW_HELP)


@dataclass(frozen=True, eq=False)
class Code:
    """The capability that the patch models' own views ask for. Patches are (count, pixels)."""

    settings: PatchSettings
    basis: Fields
    filters: Fields
    encode: Callable[[np.ndarray], np.ndarray]
    fresh_patches: Callable[[], np.ndarray]
    variances: np.ndarray
    """The training patches' variance along each principal component."""
    components: np.ndarray
    """The leading principal components, shaped like the filters. They are the measures' control."""
    whitening: np.ndarray
    pools: Callable[[], np.ndarray | None]

    @cached_property
    def sample_coefficients(self) -> np.ndarray:
        """(patches, units) for 1,000 fresh patches."""
        return self.encode(self.fresh_patches()[:1000])

    def number(self, neuron: Pair) -> int:
        """The unit at this place on the sheet, or the last one if the place is spare."""
        return min(neuron[0] * self.settings.grid[1] + neuron[1], self.settings.unit_count - 1)


class Source(Protocol):
    """Where patches come from."""

    def sample(self, random: np.random.Generator, count: int) -> np.ndarray:
        """(count, values), in random order."""

    def methods(self) -> str:
        """What was really done to make them, in sentences for a paper."""


class Signal:
    """What a code learns from: images, sound or optic flow. It says how the units are to be understood."""

    source: Source

    def __init__(self, settings: PatchSettings, given: Given) -> None:
        self.given = given

    def shortfall(self, where: str) -> str:
        """The refusal for inputs that vary only `where`: in too few dimensions."""
        return f"These inputs vary {where}. Ask for fewer."

    def arranged(self, code: Code) -> Code:
        """The code with its units described and ordered as suits the signal."""
        return code

    def sheet(self, code: Code) -> Sheet:
        """The code's sheet."""
        raise NotImplementedError

    def measures(self, sheet: Sheet) -> dict[str, float]:
        """The numbers that are particular to the signal."""
        raise NotImplementedError


def read_by(fields: Fields, settings: PatchSettings, *offers: object) -> Sheet:
    """A sheet that has only these fields, and any other `offers`."""
    topographic = settings.topographic
    return Sheet(
        SHEET, settings.grid, fields, *offers, wraps=topographic, topographic=topographic, first_view="fields"
    )


def coding(code: Code) -> tuple[object, ...]:
    """The capabilities by which any code encodes and decodes."""
    return (
        code,
        Responses(partial(_respond, code), partial(_fresh_inputs, code)),
        Reconstruction(
            lambda output: np.tensordot(_listed(code, output), code.basis.values, 1),
            strongest=partial(_strongest, code),
            of_inputs=lambda patches: np.tensordot(code.encode(patches), code.basis.values, 1),
        ),
    )


def _respond(code: Code, patch: np.ndarray) -> list[Activity]:
    coefficients = on_grid(code.encode(patch[None])[0], code.settings.grid)
    return [Activity("coefficients", "Coefficients", coefficients, "coefficient", signed=True)]


def _fresh_inputs(code: Code, count: int) -> np.ndarray:
    return code.fresh_patches()[:count].reshape(count, *code.settings.patch_shape)


def _listed(code: Code, output: np.ndarray) -> np.ndarray:
    return output.ravel()[: code.settings.unit_count]


def _strongest(code: Code, output: np.ndarray, count: int) -> np.ndarray:
    return on_grid(codes.strongest(_listed(code, output), code.basis.values, count), code.settings.grid)
