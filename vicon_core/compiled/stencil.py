"""Separable local sums over a sheet: neighbourhoods, leakage and blurs, under any edge rule.

A *band* describes one axis: `band[y, k]` is the weight that y gives to (y + k − reach) mod size.
The edge rule lies wholly in the weights, so one compiled loop serves them all.
"""

from typing import NamedTuple

import numpy as np

from . import subroutine
from .lanes import LANES, aligned_zeros, load, multiply_add, padded, spread, store, straddle

ROWS_AT_ONCE = 4


def _offsets(size: int, width: int, edges: str) -> tuple[np.ndarray, np.ndarray]:
    """A window's offsets, and which of them each place on the axis keeps."""
    reach = min(width // 2, (size - 1) // 2 if edges == "periodic" else size - 1)
    offsets, at = np.arange(-reach, reach + 1), np.arange(size)[:, None]
    kept = np.ones((size, offsets.size), bool)
    if edges != "periodic":
        kept &= (at + offsets >= 0) & (at + offsets < size)
    if edges == "symmetric":
        kept &= kept[:, ::-1]
    return offsets, kept


def box_band(size: int, width: int, edges: str) -> np.ndarray:
    """Each place gives a weight of 1 to every member of its window."""
    return _offsets(size, width, edges)[1].astype(np.float32)


def gaussian_band(size: int, width: int, sigma: float, edges: str) -> np.ndarray:
    """Each place's weights sum to 1."""
    offsets, kept = _offsets(size, width, edges)
    profile = np.exp(-(offsets**2) / (2 * sigma**2)) * kept
    # Weights too small to matter would breed denormal numbers, which are slow.
    profile[profile < 1e-12] = 0
    return (profile / profile.sum(1, keepdims=True)).astype(np.float32)


def _members(band: np.ndarray) -> np.ndarray:
    size, taps = band.shape
    return (np.arange(size)[:, None] + np.arange(taps) - taps // 2) % size


def transposed(band: np.ndarray) -> np.ndarray:
    """The band of the transposed operator."""
    return band[_members(band), np.arange(band.shape[1])[::-1]]


class Stencil(NamedTuple):
    """Two bands laid out for `apply`, for sheets of shape `sheet_shape(rows, columns)`."""

    down: np.ndarray  # (rows, taps)
    row_starts: np.ndarray  # (rows, taps): the offset of the row that each weight multiplies
    across: np.ndarray  # (column blocks, taps, LANES)
    wrap_at: int  # the number of columns if the edges join, else 0
    spare: np.ndarray  # between the two passes; its margins serve the second


def sheet_shape(rows: int, columns: int) -> tuple[int, int]:
    """The shape of a sheet with the padding that `apply` needs."""
    return -(-rows // ROWS_AT_ONCE) * ROWS_AT_ONCE, padded(columns)


def make_stencils(*bands: tuple[np.ndarray, np.ndarray], periodic: bool = False) -> list[Stencil]:
    """Stencils for pairs of (row band, column band). They share scratch, so belong to one thread."""
    rows, columns = len(bands[0][0]), len(bands[0][1])
    height, stride = sheet_shape(rows, columns)
    spare = aligned_zeros(height, stride + 2 * padded(max(across.shape[1] for _, across in bands) // 2))
    stencils = []
    for down, across in bands:
        blocks = aligned_zeros(stride // LANES, across.shape[1], LANES)
        blocks[:] = np.pad(across, ((0, stride - columns), (0, 0))).reshape(len(blocks), LANES, -1).mT
        extra_rows = ((0, height - rows), (0, 0))
        weights = np.ascontiguousarray(np.pad(down, extra_rows))
        starts = np.pad(_members(down) * stride, extra_rows)
        stencils.append(Stencil(weights, starts, blocks, columns if periodic else 0, spare))
    return stencils


@subroutine
def _apply_three(stencil: Stencil, sheet: np.ndarray, out: np.ndarray) -> None:
    """Both passes at once for a 3 × 3 window, with the first one's sums kept in registers."""
    down, starts, across, _, _ = stencil
    height, stride = sheet.shape
    for y in range(height):
        a, b, c = down[y, 0], down[y, 1], down[y, 2]
        i, j, k = starts[y, 0], starts[y, 1], starts[y, 2]
        left = here = spread(0)
        for x in range(0, stride + 1, LANES):
            right = spread(0)
            if x < stride:
                right = multiply_add(a, load(sheet, i + x), right)
                right = multiply_add(b, load(sheet, j + x), right)
                right = multiply_add(c, load(sheet, k + x), right)
            if x:
                at = (x - LANES) * 3
                sums = multiply_add(load(across, at), straddle(left, here, 15), 0)
                sums = multiply_add(load(across, at + LANES), here, sums)
                sums = multiply_add(load(across, at + 2 * LANES), straddle(here, right, 1), sums)
                store(out, y * stride + x - LANES, sums)
            left, here = here, right


@subroutine
def _apply_five(stencil: Stencil, sheet: np.ndarray, out: np.ndarray) -> None:
    """The same for a 5 × 5 window."""
    down, starts, across, _, _ = stencil
    height, stride = sheet.shape
    for y in range(height):
        a, b, c, d, e = down[y, 0], down[y, 1], down[y, 2], down[y, 3], down[y, 4]
        i, j, k, m, n = starts[y, 0], starts[y, 1], starts[y, 2], starts[y, 3], starts[y, 4]
        left = here = spread(0)
        for x in range(0, stride + 1, LANES):
            right = spread(0)
            if x < stride:
                right = multiply_add(a, load(sheet, i + x), right)
                right = multiply_add(b, load(sheet, j + x), right)
                right = multiply_add(c, load(sheet, k + x), right)
                right = multiply_add(d, load(sheet, m + x), right)
                right = multiply_add(e, load(sheet, n + x), right)
            if x:
                at = (x - LANES) * 5
                sums = multiply_add(load(across, at), straddle(left, here, 14), 0)
                sums = multiply_add(load(across, at + LANES), straddle(left, here, 15), sums)
                sums = multiply_add(load(across, at + 2 * LANES), here, sums)
                sums = multiply_add(load(across, at + 3 * LANES), straddle(here, right, 1), sums)
                sums = multiply_add(load(across, at + 4 * LANES), straddle(here, right, 2), sums)
                store(out, y * stride + x - LANES, sums)
            left, here = here, right


@subroutine
def apply_apart(stencil: Stencil, sheet: np.ndarray, out: np.ndarray) -> None:
    """As `apply`, with the same bits, but `out` must not be `sheet`. The usual small windows are quicker."""
    taps = stencil.down.shape[1]
    square = taps == stencil.across.shape[1] and not stencil.wrap_at
    if square and taps == 3:
        _apply_three(stencil, sheet, out)
    elif square and taps == 5:
        _apply_five(stencil, sheet, out)
    else:
        apply(stencil, sheet, out)


@subroutine
def apply(stencil: Stencil, sheet: np.ndarray, out: np.ndarray) -> None:
    """Write the local sums of `sheet` to `out`, which may be `sheet`. Padding comes out as zero."""
    down, starts, across, wrap_at, spare = stencil
    height, stride = sheet.shape
    wide = spare.shape[1]
    margin, reach = (wide - stride) // 2, across.shape[1] // 2
    # Four rows at once: one sum alone would wait on its own last addition.
    for y in range(0, height, ROWS_AT_ONCE):
        for x in range(0, stride, LANES):
            a = b = c = d = spread(0)
            for k in range(down.shape[1]):
                a = multiply_add(down[y, k], load(sheet, starts[y, k] + x), a)
                b = multiply_add(down[y + 1, k], load(sheet, starts[y + 1, k] + x), b)
                c = multiply_add(down[y + 2, k], load(sheet, starts[y + 2, k] + x), c)
                d = multiply_add(down[y + 3, k], load(sheet, starts[y + 3, k] + x), d)
            at = y * wide + margin + x
            store(spare, at, a)
            store(spare, at + wide, b)
            store(spare, at + 2 * wide, c)
            store(spare, at + 3 * wide, d)
    if wrap_at:
        for y in range(height):
            for k in range(reach):
                spare[y, margin - 1 - k] = spare[y, margin + wrap_at - 1 - k]
                spare[y, margin + wrap_at + k] = spare[y, margin + k]
    for y in range(0, height, ROWS_AT_ONCE):
        for x in range(0, stride, LANES):
            a = b = c = d = spread(0)
            at = y * wide + margin + x - reach
            for k in range(across.shape[1]):
                weight = load(across, x * across.shape[1] + k * LANES)
                a = multiply_add(weight, load(spare, at + k), a)
                b = multiply_add(weight, load(spare, at + wide + k), b)
                c = multiply_add(weight, load(spare, at + 2 * wide + k), c)
                d = multiply_add(weight, load(spare, at + 3 * wide + k), d)
            at = y * stride + x
            store(out, at, a)
            store(out, at + stride, b)
            store(out, at + 2 * stride, c)
            store(out, at + 3 * stride, d)
