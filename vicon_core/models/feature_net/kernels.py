"""The rules of `equations.py`, compiled, and looking only at the neurons that are near a stimulus.

The net is held in *blocks* of sixteen columns, as (blocks, rows, features, lanes). A *strip* is one row of
one block. No neuron prefers a place further than `drift` from its own in the even net, which bounds its
distance from a stimulus. So most strips need no look, and the winner is still exact.
"""

import math
from typing import NamedTuple

import numpy as np

from ...compiled import kernel, subroutine
from ...compiled.exponential import exponential
from ...compiled.lanes import (
    LANES,
    Lanes,
    aligned_zeros,
    floor,
    larger,
    largest,
    load,
    magnitude,
    multiply_add,
    padded,
    smaller,
    spread,
    store,
    total,
)
from .equations import COSINE, EYE, FEATURES, SINE, X, Y, even_net, shortest

_STRIP = FEATURES * LANES
_FAR = 1e12
"""What the spare lanes of the last block prefer, so that they never win."""
_WIDTHS = 4
"""Kohonen's neighbourhood is cut off here, where it is a ten-millionth: less than float32 can add."""
_FAINTEST = 12
"""The elastic net may leave out a neuron whose share is under e⁻¹² of the winner's."""
_FIRST_ROWS = 4
_ROUNDING = 0.25


class Blocks(NamedTuple):
    """A net laid out for the kernels, with their working space."""

    net: np.ndarray
    rows: int
    columns: int
    column_of: np.ndarray
    present: np.ndarray  # 1 for each column that exists, and 0 for the spare lanes
    near: np.ndarray  # the strips that the last search looked at
    squares: np.ndarray  # and their neurons' squared distances

    @classmethod
    def of(cls, net: np.ndarray) -> "Blocks":
        """From a net of (features, rows, columns)."""
        _, rows, columns = net.shape
        width = padded(columns)
        wide = np.pad(net, [(0, 0), (0, 0), (0, width - columns)])
        wide[EYE, :, columns:] = _FAR
        laid_out = aligned_zeros(width // LANES, rows, FEATURES, LANES)
        laid_out[:] = wide.reshape(FEATURES, rows, -1, LANES).transpose(2, 1, 0, 3)
        column_of = np.arange(width, dtype=np.float32)
        present = (column_of < columns).astype(np.float32)
        near = np.zeros(rows * width // LANES, np.int64)
        return cls(laid_out, rows, columns, column_of, present, near, aligned_zeros(len(near) + 1, LANES))

    def as_sheet(self, laid_out: np.ndarray) -> np.ndarray:
        """A copy of an array that is laid out as the net is, with the shape (planes, rows, columns)."""
        planes = laid_out.shape[2]
        return laid_out.transpose(2, 1, 0, 3).reshape(planes, self.rows, -1)[..., : self.columns].copy()


def drift_of(net: np.ndarray) -> float:
    """The furthest that any neuron's place lies from its place in the even net, along either axis."""
    return float(abs(net - even_net(net.shape[1:]))[[X, Y]].max())


def neighbourhood(side: int, width: float) -> np.ndarray:
    """Kohonen's Gaussian along one side. A neuron that is d past the winner has the entry `side` + d."""
    apart = shortest(np.arange(2 * side + LANES), side)
    return np.where(abs(apart) <= _WIDTHS * width, np.exp(-((apart / width) ** 2)), 0).astype(np.float32)


@subroutine
def _shortest(difference: Lanes, period: int) -> Lanes:
    return multiply_add(floor(multiply_add(difference, 1 / period, 0.5)), -period, difference)


@subroutine
def _differences(blocks: Blocks, strip: int, stimulus: tuple) -> tuple:
    at = strip * _STRIP
    return (
        _shortest(stimulus[X] - load(blocks.net, at + X * LANES), blocks.columns),
        _shortest(stimulus[Y] - load(blocks.net, at + Y * LANES), blocks.rows),
        stimulus[COSINE] - load(blocks.net, at + COSINE * LANES),
        stimulus[SINE] - load(blocks.net, at + SINE * LANES),
        stimulus[EYE] - load(blocks.net, at + EYE * LANES),
    )


@subroutine
def _squares(blocks: Blocks, strip: int, stimulus: tuple) -> Lanes:
    x, y, cosine, sine, eye = _differences(blocks, strip, stimulus)
    return multiply_add(x, x, y * y) + multiply_add(cosine, cosine, multiply_add(sine, sine, eye * eye))


@subroutine
def _stimulus(stimuli: np.ndarray, n: int) -> tuple:
    return stimuli[n, X], stimuli[n, Y], stimuli[n, COSINE], stimuli[n, SINE], stimuli[n, EYE]


@subroutine
def _gap(block: int, x: float, columns: int) -> float:
    """From x to the block's nearest column, the shorter way round."""
    apart = abs(x - (block * LANES + (LANES - 1) / 2))
    return max(0.0, min(apart, abs(columns - apart)) - (LANES - 1) / 2)


@subroutine
def _rows_about(y: float, radius: float, rows: int) -> tuple[int, int]:
    """The first of the rows within this radius of y, and their number. They may run on from row 0."""
    radius = min(radius, rows)
    first = math.ceil(y - radius)
    return first % rows, min(rows, math.floor(y + radius) - first + 1)


@subroutine
def _next(index: int, period: int) -> int:
    return index + 1 if index + 1 < period else 0


@subroutine
def _smallest(values: Lanes) -> float:
    return -largest(0 - values)


@subroutine
def _search(blocks: Blocks, stimulus: tuple, drift: float, margin: float) -> tuple[int, Lanes]:
    """List every strip that could hold a squared distance within `margin` of the least.

    It returns their number, and the least squared distance in each lane.
    """
    rows, x, y = blocks.rows, stimulus[X], stimulus[Y]
    block = int(x) % blocks.columns // LANES
    least = spread(np.inf)
    row, count = _rows_about(y, _FIRST_ROWS, rows)
    for _ in range(count):
        least = smaller(least, _squares(blocks, block * rows + row, stimulus))
        row = _next(row, rows)
    limit = _smallest(least) + margin
    slack = drift + _ROUNDING
    listed = 0
    for _ in range(len(blocks.net)):
        left = limit - max(0.0, _gap(block, x, blocks.columns) - slack) ** 2
        if left >= 0:
            row, count = _rows_about(y, math.sqrt(left) + slack, rows)
            for _ in range(count):
                squares = _squares(blocks, block * rows + row, stimulus)
                least = smaller(least, squares)
                store(blocks.squares, listed * LANES, squares)
                blocks.near[listed] = block * rows + row
                listed += 1
                row = _next(row, rows)
            limit = _smallest(least) + margin
        block = _next(block, len(blocks.net))
    return listed, least


@subroutine
def _winner(blocks: Blocks, listed: int, least: Lanes) -> tuple[int, int]:
    """The row and column of the nearest neuron. A tie goes the same way whichever strips were listed."""
    store(blocks.squares, listed * LANES, least)
    nearest = _smallest(least)
    lane = 0
    while lane < LANES - 1 and blocks.squares[listed, lane] != nearest:
        lane += 1
    strip = len(blocks.near) - 1
    for entry in range(listed):
        if blocks.squares[entry, lane] == nearest:
            strip = min(strip, blocks.near[entry])
    block, row = divmod(strip, blocks.rows)
    return row, block * LANES + lane


@subroutine
def _add(array: np.ndarray, at: int, weight: Lanes, ways: tuple) -> None:
    for feature in range(FEATURES):
        place = at + feature * LANES
        store(array, place, multiply_add(weight, ways[feature], load(array, place)))


@kernel
def train_kohonen(
    blocks: Blocks,
    stimuli: np.ndarray,
    down: np.ndarray,
    across: np.ndarray,
    width: float,
    drift: float,
    distances: np.ndarray,
) -> float:
    """`kohonen_step` for each stimulus. It fills in the winners' `distances`, and returns the new drift.

    `down` and `across` are the `neighbourhood` along each side, with the rate in one of them.
    """
    rows, columns = blocks.rows, blocks.columns
    for n in range(len(stimuli)):
        stimulus = _stimulus(stimuli, n)
        listed, least = _search(blocks, stimulus, drift, 0.0)
        distances[n] = math.sqrt(_smallest(least))
        winning_row, winning_column = _winner(blocks, listed, least)
        drifts = spread(0)
        for block in range(len(blocks.net)):
            left = (_WIDTHS * width) ** 2 - _gap(block, winning_column, columns) ** 2
            if left < 0:
                continue
            present = load(blocks.present, block * LANES)
            column_of = load(blocks.column_of, block * LANES)
            weights = present * load(across, columns + block * LANES - winning_column)
            row, count = _rows_about(winning_row, math.sqrt(left), rows)
            for _ in range(count):
                strip = block * rows + row
                weight = weights * down[rows + row - winning_row]
                _add(blocks.net, strip * _STRIP, weight, _differences(blocks, strip, stimulus))
                sideways = magnitude(load(blocks.net, strip * _STRIP + X * LANES) - column_of)
                upright = magnitude(load(blocks.net, strip * _STRIP + Y * LANES) - row)
                drifts = larger(drifts, present * larger(sideways, upright))
                row = _next(row, rows)
        drift = max(drift, largest(drifts))
    return drift


@kernel
def add_elastic_pull(
    blocks: Blocks, stimuli: np.ndarray, reach: float, drift: float, sums: np.ndarray
) -> float:
    """`elastic_pull`, into `sums`, with the attention last. It returns the winners' mean distance."""
    distance = 0.0
    for n in range(len(stimuli)):
        stimulus = _stimulus(stimuli, n)
        listed, least = _search(blocks, stimulus, drift, _FAINTEST * 2 * reach**2)
        nearest = _smallest(least)
        distance += math.sqrt(nearest)
        whole = spread(0)
        for entry in range(listed):
            power = (nearest - load(blocks.squares, entry * LANES)) * (1 / (2 * reach**2))
            shares = exponential(larger(power, -60))
            store(blocks.squares, entry * LANES, shares)
            whole = whole + shares
        scale = 1 / total(whole)
        for entry in range(listed):
            strip = blocks.near[entry]
            shares = load(blocks.squares, entry * LANES) * scale
            at = strip * (_STRIP + LANES)
            _add(sums, at, shares, _differences(blocks, strip, stimulus))
            store(sums, at + _STRIP, load(sums, at + _STRIP) + shares)
    return distance / len(stimuli)
