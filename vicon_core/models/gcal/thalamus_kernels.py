"""GCAL's ON and OFF sheets, compiled."""

from typing import NamedTuple

import numpy as np

from ...compiled import subroutine
from ...compiled.lanes import LANES, larger, load, multiply_add, spread, store
from .anatomy import GAIN_FLOOR, GAIN_STRENGTH


class Thalamus(NamedTuple):
    """The ON and OFF sheets, with their scratch. They are worked out row by row, as the retina lies."""

    pixels: np.ndarray  # (cells,): the pixel of the retina under each cell
    places: np.ndarray  # (cells,)
    inside: np.ndarray  # 1 on those pixels, 0 on the rest
    retinal_cells: np.ndarray
    retinal_weights: np.ndarray
    pool_cells: np.ndarray
    pool_weights: np.ndarray
    mean: np.ndarray  # over the eyes
    filtered: np.ndarray
    rectified: np.ndarray  # (eyes × 2, pixels)
    activity: np.ndarray  # (eyes × 2, places)


@subroutine
def _correlate(
    sheet: np.ndarray, cells: np.ndarray, weights: np.ndarray, first: int, last: int, out: np.ndarray
) -> None:
    # Four sums at once: one alone would wait on its own last addition.
    for start in range(first, last, 4 * LANES):
        at = min(start, last - 4 * LANES)
        a = b = c = d = spread(0)
        for k in range(np.uint64(len(cells))):
            cell = at + cells[k]
            a = multiply_add(weights[k], load(sheet, cell), a)
            b = multiply_add(weights[k], load(sheet, cell + LANES), b)
            c = multiply_add(weights[k], load(sheet, cell + 2 * LANES), c)
            d = multiply_add(weights[k], load(sheet, cell + 3 * LANES), d)
        store(out, at, a)
        store(out, at + LANES, b)
        store(out, at + 2 * LANES, c)
        store(out, at + 3 * LANES, d)


@subroutine
def see(thalamus: Thalamus, retinas: np.ndarray, gain_control: bool) -> None:
    """Set the thalamus's activity."""
    pixels, x, filtered = thalamus.pixels, thalamus.rectified, thalamus.filtered
    first, last = pixels[0], pixels[-1] + 1
    eyes, size = retinas.shape
    for eye in range(eyes):
        _correlate(retinas[eye], thalamus.retinal_cells, thalamus.retinal_weights, first, last, filtered)
        for at in range(first, last, LANES):
            contrast = load(filtered, at) * load(thalamus.inside, at)
            store(x, 2 * eye * size + at, larger(contrast, 0))
            store(x, (2 * eye + 1) * size + at, larger(0 - contrast, 0))
    for polarity in range(2 if gain_control else 0):
        for at in range(first, last, LANES):
            summed = spread(0)
            for eye in range(eyes):
                summed = summed + load(x, (2 * eye + polarity) * size + at)
            store(thalamus.mean, at, summed * (1 / eyes))
        _correlate(thalamus.mean, thalamus.pool_cells, thalamus.pool_weights, first, last, filtered)
        for at in range(first, last, LANES):
            divisor = multiply_add(load(filtered, at), GAIN_STRENGTH / GAIN_FLOOR, GAIN_FLOOR)
            for eye in range(eyes):
                pixel = (2 * eye + polarity) * size + at
                store(x, pixel, load(x, pixel) / divisor)
    for channel in range(len(x)):
        for cell in range(len(pixels)):
            thalamus.activity[channel, thalamus.places[cell]] = x[channel, pixels[cell]]
