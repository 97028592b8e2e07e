"""Finds how far the things in one view have moved in another, by phase correlation."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .scale import as_raster

_WORKING_SIDE = 160
_GLANCE_SIDE = 64
_TILE = 32
_MOST_TILES_A_SIDE = 8
_LEAST_PEAK = 0.3
_LEAST_MATCHED = 0.2


def shifts_between(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """(places, 2): pixels down and right from `first` to `second`. Empty if they show different scenes."""
    first, second = in_register(first, second, (0, 0))
    step = max(1, min(-(-max(first.shape) // _WORKING_SIDE), min(first.shape) // _TILE))
    first, second = _reduced(first, step), _reduced(second, step)
    # Only the rim is tapered, as two views far apart have little but their margins in common.
    overall = _best_shifts(first[None], second[None], taper=0.1)[0][0].round().astype(int)
    first, second = in_register(first, second, (overall[0], overall[1]))
    side = min(_TILE, *first.shape)
    rows, columns = (
        np.linspace(0, length - side, min(_MOST_TILES_A_SIDE, 2 * length // side - 1)).astype(int)
        for length in first.shape
    )
    first_tiles, second_tiles = (
        sliding_window_view(view, (side, side))[np.ix_(rows, columns)].reshape(-1, side, side)
        for view in (first, second)
    )
    shifts, peaks = _best_shifts(first_tiles, second_tiles, taper=0.3)
    matched = peaks > min(0.9, _LEAST_PEAK * _TILE / side)
    textured = np.count_nonzero(first_tiles.std((1, 2)) > 0.1 * first.std())
    return step * (overall + shifts[matched & (matched.sum() >= _LEAST_MATCHED * textured)])


def same_scene(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether one view could follow the other in a film, or be its partner in a stereo pair."""
    if first.shape != second.shape:
        return False
    step = -(-max(first.shape) // _GLANCE_SIDE)
    before, after = (np.diff(np.diff(_reduced(view, step)), axis=0) for view in (first, second))
    alike = np.vdot(before, after) > 0.5 * np.linalg.norm(before) * np.linalg.norm(after)
    return bool(alike or len(shifts_between(first, second)))


def in_register(
    first: np.ndarray, second: np.ndarray, shift: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """What two views have in common, when things lie `shift` further down and right in the second."""
    down, right = shift
    first = first[max(0, -down) :, max(0, -right) :]
    second = second[max(0, down) :, max(0, right) :]
    rows, columns = np.minimum(first.shape, second.shape)
    return first[:rows, :columns], second[:rows, :columns]


def _reduced(view: np.ndarray, step: int) -> np.ndarray:
    return view if step == 1 else np.asarray(as_raster(view).reduce(step))


def _best_shifts(first: np.ndarray, second: np.ndarray, taper: float) -> tuple[np.ndarray, np.ndarray]:
    """For each pair of tiles, the best shift to a fraction of a pixel, and its match from 0 to 1."""
    count, *shape = first.shape
    down, across = (np.minimum(1, (0.5 - abs(np.linspace(-0.5, 0.5, side))) / taper) for side in shape)
    window = np.outer(down, across).astype(np.float32)
    before, after = (np.fft.rfft2((t - t.mean((1, 2), keepdims=True)) * window) for t in (first, second))
    cross = after * before.conj()
    # The finest detail is mostly noise, and a little blur lets a parabola find the peak's centre.
    squared = np.fft.fftfreq(shape[0])[:, None] ** 2 + np.fft.rfftfreq(shape[1]) ** 2
    weights = np.exp(-4 * squared).astype(np.float32)
    match = np.fft.irfft2(cross / (abs(cross) + 1e-20) * weights, shape) / np.fft.irfft2(weights, shape)[0, 0]
    places = np.column_stack(np.unravel_index(match.reshape(count, -1).argmax(1), shape))

    def near(offset: np.ndarray) -> np.ndarray:
        return match[np.arange(count), *((places + offset) % shape).T]

    peaks = near(np.zeros(2, int))
    fractions = [
        (near(axis) - near(-axis)) / (2 * (2 * peaks - near(axis) - near(-axis)) + 1e-20)
        for axis in np.eye(2, dtype=int)
    ]
    half = np.array(shape) // 2
    return (places + half) % shape - half + np.column_stack(fractions), peaks
