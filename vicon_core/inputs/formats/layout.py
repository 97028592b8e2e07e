"""Works out which axes of a bare array are rows, columns, colour and the images' index."""

import math
from collections.abc import Iterator

import numpy as np

from .frame import Report

SMALLEST_SIDE = 16
_ONE_SCENE = 0.2


def pixel_count(shape: tuple[int, ...]) -> int:
    """The pixels in all the images of such an array, counting a colour pixel once."""
    return math.prod(shape) // next((side for side in shape[::-1] if side in (3, 4) and len(shape) > 2), 1)


def images_in(array: np.ndarray, name: str, note: Report, index_last: bool = False) -> Iterator[np.ndarray]:
    """Each image of an array. `index_last` is the habit of its format, for when its shape does not tell."""
    if array.ndim == 3:
        array = _three_axes(array, name, note, index_last)
    elif array.ndim == 4:
        array = _four_axes(array, index_last)
    else:
        array = array[None]
    return map(np.array, array)


def _three_axes(array: np.ndarray, name: str, note: Report, index_last: bool) -> np.ndarray:
    first, middle, last = array.shape
    if last == 1 or (last == 3 and (array.dtype.kind == "u" or not index_last)):
        return array[None]
    if last == 4 and not index_last:
        if np.ptp(array[..., 3]) > 0:
            note(f"{name} was read as one colour image with transparency. For four, put their index first.")
        return array[None]
    if first == middle != last or last <= SMALLEST_SIDE < first:
        stack = np.moveaxis(array, -1, 0)
    elif first != middle == last or first <= SMALLEST_SIDE < last:
        stack = array
    else:
        stack = np.moveaxis(array, -1, 0) if index_last else array
        count, rows, columns = stack.shape
        note(
            f"{name} was read as {count} images of {rows}x{columns}, with their index "
            f"{'last' if index_last else 'first'}. If that is wrong, reorder its axes."
        )
    return np.moveaxis(stack, 0, -1)[None] if looks_like_colour(stack, name, note) else stack


def _four_axes(array: np.ndarray, index_last: bool) -> np.ndarray:
    # Where the index and the colour lie in TensorFlow, PyTorch and MATLAB.
    habits = [(0, 3), (0, 1), (3, 2)]
    for index, colour in habits[::-1] if index_last else habits:
        others = [side for axis, side in enumerate(array.shape) if axis not in (index, colour)]
        if array.shape[colour] in (1, 3, 4) and min(others) > 4:
            return np.moveaxis(array, (index, colour), (0, 3))
    return array[None]


def looks_like_colour(planes: np.ndarray, name: str, note: Report) -> bool:
    """Whether these are three planes of one scene. That is a guess, so `note` is told of it."""
    if len(planes) != 3 or planes.dtype.kind not in "uif":
        return False
    step = 1 + max(planes.shape) // 256
    with np.errstate(all="ignore"):
        likeness = np.corrcoef(planes[:, ::step, ::step].reshape(3, -1))[[0, 1], [1, 2]]
    if not abs(likeness).max() > _ONE_SCENE:
        return False
    note(
        f"{name} was read as one colour image, as its three planes show one scene. "
        "For three grey images, save each by itself."
    )
    return True


def holds_columns(shape: tuple[int, ...]) -> bool:
    """Whether each column is a square image, as in Olshausen's files."""
    return len(shape) == 2 and shape[0] >= max(1024, 64 * shape[1]) and math.isqrt(shape[0]) ** 2 == shape[0]


def could_hold_images(shape: tuple[int, ...]) -> bool:
    """False for the labels, tables and single numbers that are saved beside images."""
    return 2 <= len(shape) <= 4 and sorted(shape)[-2] >= SMALLEST_SIDE and min(shape) > 0
