"""Where a map is: from a mask, or from the plain ground that it lies on."""

import numpy as np

_FRAME_DEPTH = 4
_LEAST_FRAME_SHARE = 0.25
_JPEG_BLOCK = 16
_RIPPLE = 0.04
"""How far JPEG moves a plain colour, as a share of the picture's range."""
_RIPPLE_AT_RIM = 6
"""How many times further it does so beside a sharp edge."""
_SMALLEST_ISLAND = 0.15
"""Of the largest. A smaller one is a scale bar, a label or a colour key."""


def mask_from(array: np.ndarray) -> np.ndarray:
    """True where a mask is set: where it is light and opaque, or not zero."""
    values = np.nan_to_num(np.real(array).astype(np.float32))
    if values.ndim == 3:
        has_alpha = values.shape[2] in (2, 4) and np.ptp(values[..., -1]) > 0
        values = values[..., -1] if has_alpha else values[..., : 1 if values.shape[2] == 2 else 3].max(2)
    # A picture of a mask has grey edges, and ripples if it is a JPEG.
    return values > values.max() / 2 if array.dtype.kind == "u" and values.max() > 32 else values != 0


def _frame(values: np.ndarray, depth: int) -> np.ndarray:
    return np.concatenate([*values[[depth, -1 - depth]], *values.swapaxes(0, 1)[[depth, -1 - depth]]])


def _surround(planes: np.ndarray, depth: int) -> np.ndarray | None:
    """The wide patches of the colour that is commonest at this depth from the edge, if they are common."""
    from scipy import ndimage

    colours, counts = np.unique(_frame(planes, depth), axis=0, return_counts=True)
    difference = np.zeros(planes.shape[:2], np.float32)
    for plane, level in zip(np.moveaxis(planes, 2, 0), colours[counts.argmax()], strict=True):
        np.maximum(difference, abs(plane - level.astype(np.result_type(level, np.float32))), out=difference)
    is_picture = planes.dtype == np.uint8
    ripple = _RIPPLE * float(np.ptp(planes)) if is_picture else 0
    plain = difference <= ripple
    # The map may use the ground's colour too, but not in patches so wide.
    unframed = np.s_[_FRAME_DEPTH:-_FRAME_DEPTH]
    side = 2 * round(1.5 * _usual_run(plain[unframed, unframed])) + 1
    surround = ndimage.maximum_filter(ndimage.minimum_filter(plain, side), side)
    if _frame(surround, depth).mean() < _LEAST_FRAME_SHARE:
        return None
    if not is_picture:
        return surround
    if side < _JPEG_BLOCK:  # Otherwise this would eat the stripes that have the ground's colour.
        surround |= ndimage.maximum_filter(surround, _JPEG_BLOCK + 1) & (
            difference <= _RIPPLE_AT_RIM * ripple
        )
    # Thin lines go, and so does the rim, which is blended with the ground.
    return ndimage.minimum_filter(ndimage.maximum_filter(surround, 7), 5)


def within_plain_surround(planes: np.ndarray) -> np.ndarray | None:
    """Where (rows, columns, planes) differs from a plain ground that reaches its edge; None without one."""
    from scipy import ndimage

    # A cropped figure often has a line round it, so look a little way in first.
    surround = _surround(planes, _FRAME_DEPTH)
    if surround is None and (surround := _surround(planes, 0)) is None:
        return None
    islands = ndimage.label(~surround)[0]
    sizes = np.bincount(islands.ravel())
    sizes[0] = 0
    return (sizes > _SMALLEST_ISLAND * sizes.max())[islands]


def _usual_run(plain: np.ndarray) -> float:
    """The median length of the plain stretches that lie within the picture; 1 if there are few."""
    lengths = []
    for lines in (plain, plain.T):
        line, place = np.nonzero(lines[:, 1:] != lines[:, :-1])
        is_run = (line[1:] == line[:-1]) & lines[line[:-1], place[:-1] + 1]
        lengths.append(np.diff(place)[is_run])
    runs = np.concatenate(lengths)
    return float(np.median(runs)) if len(runs) > sum(plain.shape) / 2 else 1
