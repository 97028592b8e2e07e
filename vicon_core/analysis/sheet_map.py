"""A map with its outline, and the filters that respect that outline."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.polynomial.polynomial import polygrid2d, polyvander2d

_FERMI_SOFTNESS = 0.05


@dataclass(frozen=True, eq=False)
class SheetMap:
    """One value at each place of a sheet: selectivity · exp(2iθ) for orientation, or a real ocularity.

    Make one with `of`. Lengths are in its own samples, which are neurons or pixels.
    """

    values: np.ndarray
    """Single precision, and zero outside."""
    inside: np.ndarray
    """Where there is a map."""
    wraps: bool
    """Whether opposite edges join."""

    @classmethod
    def of(cls, values: np.ndarray, mask: np.ndarray | None = None, wraps: bool = False) -> Self:
        """The map within a mask, less any places whose value is not a number."""
        inside = np.isfinite(values) if mask is None else np.isfinite(values) & (mask != 0)
        kind = np.complex64 if np.iscomplexobj(values) else np.float32
        return cls(np.where(inside, values, 0).astype(kind, copy=False), inside, wraps)

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        rows, columns = self.values.shape
        return rows, columns

    @cached_property
    def area(self) -> int:
        """The number of places inside."""
        return int(np.count_nonzero(self.inside))

    @cached_property
    def centred(self) -> np.ndarray:
        """The values less their mean, scaled to at most 1 so that their squares fit single precision."""
        centred = (self.values - self.values.sum() / max(self.area, 1)) * self.inside
        largest = abs(centred).max()
        # What rounding leaves of a flat map is no pattern.
        return centred / largest if largest > 1e-5 * abs(self.values).max() else np.zeros_like(centred)

    def padded_shape(self, margin: float) -> tuple[int, int]:
        """A shape for Fourier transforms that keeps opposite edges `margin` apart, unless they join."""
        from scipy.fft import next_fast_len

        if self.wraps:
            return self.shape
        rows, columns = (side if side == 1 else next_fast_len(side + round(margin)) for side in self.shape)
        return rows, columns

    def reduced(self, spacing: float, samples: int) -> tuple[Self, int]:
        """The map averaged in blocks, leaving at least `samples` to a spacing; and the blocks' side."""
        block = max(1, min(int(spacing / samples), min(self.shape) // samples))
        while self.wraps and any(side % block for side in self.shape):
            block -= 1
        if block == 1:
            return self, 1
        counts = _block_sums(self.inside.astype(np.float32), block)
        means = _block_sums(self.values, block) / np.maximum(counts, 1)
        return self.of(means, counts >= block**2 / 2, self.wraps), block

    def low_passed(self, wavelength: float) -> Self:
        """Without the detail that is finer than a wavelength."""
        from scipy.fft import fft2, ifft2

        shape = self.padded_shape(min(2 * wavelength, 2 * max(self.shape)))
        gain = fermi(frequencies(shape), wavelength)

        def smoothed(values: np.ndarray) -> np.ndarray:
            result = ifft2(fft2(values, shape) * gain)[: self.shape[0], : self.shape[1]]
            return result if np.iscomplexobj(values) else result.real

        # Near an edge the filter covers less of the map. The floor is for corners and thin spurs.
        cover = np.maximum(smoothed(self.inside.astype(np.float32)), 0.25)
        return replace(self, values=smoothed(self.values) / cover * self.inside)

    def high_passed(self, wavelength: float) -> Self:
        """Without the trends that are broader than a wavelength."""
        return replace(self, values=self.values - self.low_passed(wavelength).values)

    def levelled(self) -> Self:
        """Without the slope and the bowl that uneven light gives: a surface quadratic along each axis."""
        down, right = (np.linspace(-1, 1, side, dtype=np.float32) for side in self.shape)
        rows, columns = np.argwhere(self.inside)[:: 1 + self.area // 10_000].T
        design = polyvander2d(down[rows], right[columns], (2, 2))
        fit = np.linalg.lstsq(design, self.values[rows, columns])[0].reshape(3, 3)
        return self.of(self.values - polygrid2d(down, right, fit), self.inside, self.wraps)

    def blurred(self, values: np.ndarray, sigma: float) -> np.ndarray:
        """Any array of this map's shape, smoothed by a Gaussian. Places outside count as zero."""
        from scipy.ndimage import gaussian_filter

        return gaussian_filter(values * self.inside, sigma, mode="wrap" if self.wraps else "constant")

    def gradient(self) -> tuple[np.ndarray, np.ndarray]:
        """The slopes down and to the right; one-sided where a neighbour is outside."""

        def slope(axis: int) -> np.ndarray:
            linked = self.inside & np.roll(self.inside, -1, axis)
            if not self.wraps:
                np.moveaxis(linked, axis, 0)[-1] = False
            step = (np.roll(self.values, -1, axis) - self.values) * linked
            links = linked.astype(np.float32) + np.roll(linked, 1, axis)
            return (step + np.roll(step, 1, axis)) / np.maximum(links, 1)

        return slope(0), slope(1)

    def closed(self, values: np.ndarray) -> np.ndarray:
        """An array over the sheet, with its first row and column repeated at the end if the edges join."""
        return np.pad(values, (0, 1), "wrap") if self.wraps else values

    def at(self, values: np.ndarray, places: np.ndarray) -> np.ndarray:
        """An array over the sheet, interpolated at (count, 2) rows and columns."""
        from scipy.ndimage import map_coordinates

        return map_coordinates(values, places.T, order=1, mode="grid-wrap" if self.wraps else "nearest")

    def depth(self) -> np.ndarray:
        """Each place's distance from the outline."""
        from scipy.ndimage import distance_transform_edt

        if not self.wraps:
            return distance_transform_edt(np.pad(self.inside, 1))[1:-1, 1:-1] - 0.5
        if self.inside.all():
            return np.full(self.shape, max(self.shape), float)
        rows, columns = self.shape
        tiled = np.pad(self.inside, ((rows // 2,), (columns // 2,)), "wrap")
        return distance_transform_edt(tiled)[rows // 2 :, columns // 2 :][:rows, :columns] - 0.5


def frequencies(shape: tuple[int, ...]) -> np.ndarray:
    """The frequency of each term of a 2-D Fourier transform, in cycles a sample."""
    down, right = (np.fft.fftfreq(side).astype(np.float32) for side in shape)
    return np.sqrt(down[:, None] ** 2 + right**2)


def fermi(frequency: np.ndarray, wavelength: float) -> np.ndarray:
    """The gain of the low-pass filter of Kaschube et al. (2010), which is a half at `wavelength`."""
    return 0.5 - 0.5 * np.tanh((frequency * float(wavelength) - 1) / (2 * _FERMI_SOFTNESS))


def _block_sums(values: np.ndarray, block: int) -> np.ndarray:
    for axis in (0, 1):
        values = np.add.reduceat(values, np.arange(0, values.shape[axis], block), axis)
    return values
