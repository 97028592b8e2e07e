"""The compiled part of measuring an image's grain. Each sample is finished while it is in the cache."""

import numpy as np

from ..compiled import kernel, subroutine
from ..compiled.lanes import LANES, larger, load, multiply_add, spread, store, total

_BOX = 9
_BRIGHTNESS_FLOOR = 1e-3
_CONTRAST_FLOOR = 0.02


@subroutine
def _mix_rows(
    source: np.ndarray, stride: int, width: int, firsts: np.ndarray, weights: np.ndarray, out: np.ndarray
) -> None:
    """Row r of `out`, which is `width` long, is a weighted sum of the source's rows from `firsts[r]` on."""
    for row in range(len(firsts)):
        for start in range(0, width, LANES):
            column = min(start, width - LANES)
            mixed = spread(0.0)
            for tap in range(weights.shape[1]):
                mixed = multiply_add(
                    load(source, (firsts[row] + tap) * stride + column), weights[row, tap], mixed
                )
            store(out, row * width + column, mixed)


@subroutine
def _box_sums(values: np.ndarray, stride: int, count: int, spare: np.ndarray) -> None:
    """In place, each value becomes the sum of the box that starts at it."""
    for source, out, step in ((values, spare, 1), (spare, values, stride)):
        for place in range(0, count, LANES):
            summed = load(source, place)
            for tap in range(1, _BOX):
                summed = summed + load(source, place + tap * step)
            store(out, place, summed)


@kernel
def add_correlations(
    image: np.ndarray,
    image_width: int,
    down: tuple[np.ndarray, np.ndarray],
    across: tuple[np.ndarray, np.ndarray],
    lags: np.ndarray,
    scratch: np.ndarray,
    correlations: np.ndarray,
) -> None:
    """Resample one square of a flattened image, normalise it, and add its circular autocorrelations.

    `down` and `across` hold each new pixel's first source pixel and its weights. Each of the `lags` is
    (rows, columns), with rows not negative. `scratch` is (4, enough).
    """
    side, reach, margin = len(down[0]), lags[-1, 0], _BOX - 1
    stride, inner = max(side, LANES), side - 2 * margin
    sample, gains, spare, turned = scratch[0], scratch[1], scratch[2], scratch[3]
    width = max(across[0][-1] + across[1].shape[1] - across[0][0], LANES)
    left = min(across[0][0], image_width - width)
    _mix_rows(image[left:], image_width, width, down[0], down[1], spare)
    # Turned over, so that the second pass mixes rows too. No direction is special to the result.
    for row in range(side):
        for column in range(width):
            turned[(left + column) * stride + row] = spare[row * width + column]
    _mix_rows(turned, stride, stride, across[0], across[1], sample)

    count = side * stride
    for place in range(0, count, LANES):
        clipped = _BRIGHTNESS_FLOOR - larger(0.0 - larger(load(sample, place), 0.0), -1.0)
        store(sample, place, clipped)
        store(gains, place, clipped)
    _box_sums(gains, stride, count, spare)
    for place in range(0, count, LANES):
        store(gains, place, 1.0 / load(gains, place))
    _box_sums(gains, stride, count, spare)
    for place in range(0, count, LANES):
        store(gains, place, load(gains, place) * load(sample, place + margin * (stride + 1)))

    mean = 0.0
    for row in range(inner):
        for column in range(inner):
            mean += gains[row * stride + column]
    mean /= inner * inner
    # A zero border on one copy and a wrapped border on the other make each lag a plain dot product.
    wide = inner + 2 * reach
    plain, wrapped = spare, turned
    for place in range((inner + reach) * wide + 2 * LANES):
        plain[place] = wrapped[place] = 0
    for row in range(inner):
        for column in range(inner):
            plain[row * wide + reach + column] = gains[row * stride + column] - mean
    for row in range(inner + reach):
        source, out = row % inner * wide + reach, row * wide + reach
        for column in range(0, inner, LANES):
            store(wrapped, out + column, load(plain, source + column))
        for column in range(reach):
            wrapped[out + inner + column] = plain[source + column % inner]
            wrapped[out - 1 - column] = plain[source + (-1 - column) % inner]
    weight = 0.0
    for number in range(len(lags)):
        shift, product = lags[number, 0] * wide + lags[number, 1], spread(0.0)
        for place in range(0, inner * wide, LANES):
            product = multiply_add(load(plain, place), load(wrapped, place + shift), product)
        if number == 0:
            weight = (np.sqrt(total(product)) / inner + _CONTRAST_FLOOR) ** -2
        correlations[number] += weight * total(product)
