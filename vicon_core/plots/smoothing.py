"""Values between the neurons of a map, for drawing it smoothly."""

import numpy as np
from PIL import Image as Raster

_SMOOTH_SIDE = 600
_MOST_STEPS = 24


def steps_for(shape: tuple[int, ...], side: int = _SMOOTH_SIDE) -> int:
    """The steps to cut each neuron into, for the map to be about `side` steps long."""
    return min(max(round(side / max(shape)), 1), _MOST_STEPS)


def enlarged(values: np.ndarray, steps: int) -> np.ndarray:
    """Cubic interpolation, with `steps` values each way for each one given. NaN counts as zero."""
    raster = Raster.fromarray(np.nan_to_num(values).astype(np.float32))
    return np.asarray(raster.resize((raster.width * steps, raster.height * steps), Raster.Resampling.BICUBIC))


def enlarged_orientations(degrees: np.ndarray, steps: int) -> np.ndarray:
    """Orientations from 0 to 180, interpolated through the complex map exp(2iθ). Gaps stay gaps.

    So 170° and 10° meet at 0°, not at 90°, and a pinwheel stays a point.
    """
    doubled = np.radians(2 * degrees)
    between = np.arctan2(enlarged(-np.sin(doubled), steps), enlarged(-np.cos(doubled), steps))
    between *= np.float32(90 / np.pi)
    between += np.float32(90)
    if (gaps := np.isnan(degrees)).any():
        between[gaps.repeat(steps, axis=0).repeat(steps, axis=1)] = np.nan
    return between
