"""The arrays in a file, and which of them is the map, its mask, its stimuli and its scale."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ...errors import ViconError
from ..files import decoding
from .choices import AmbiguousMapError, Kind

Arrays = Mapping[str, np.ndarray]

LEAST_SIDE = 16
MOST_PIXELS = 25_000_000

_MASK = "mask|roi"
_STRENGTH = "selectiv|magnitude|strength|amplitude|^osi$|^mag$"
_NAMES = {"orientation": "ori|angle|pref|opm|polar|theta|^z$", "eyes": "ocul|eye|domin|^odi?($|_|map)"}
_STIMULI = "dir|ori|angle|theta|stim"
_PIXEL_SIZE = "resolution|pix(el)?_?size|per_?pix|pix(els?)?_?per_?mm"


def _matches(pattern: str, name: str) -> bool:
    """Whether a variable, or the last field of a struct, is named so."""
    return bool(re.search(pattern, name.rpartition(".")[2], re.IGNORECASE))


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    """Every array of numbers in a file. A file that names none has one, under the empty name."""
    from ..formats import decode
    from ..formats.arrays import npz_arrays
    from ..formats.matlab import matlab_variables

    if not path.is_file():
        raise ViconError(f"There is no file at {path}. Check the name.")
    suffix = path.suffix.lower()
    with decoding(path):
        if suffix == ".npy":
            return {"": np.lib.format.open_memmap(path, mode="r")}
        if suffix in (".mat", ".npz"):
            return (matlab_variables if suffix == ".mat" else npz_arrays)(path, lambda *_: True)
        frames = [
            frame.pixels
            if frame.no_data is None
            else np.where(frame.pixels == frame.no_data, np.nan, frame.pixels)
            for frame in decode(path, lambda _: None)
        ]
    if len({frame.shape for frame in frames}) != 1:
        raise ViconError(f"{path.name} holds no one picture or stack. Save the map in a file by itself.")
    return {"": frames[0] if len(frames) == 1 else np.stack(frames)}


def _is_sheet(array: np.ndarray) -> bool:
    shape = array.squeeze().shape
    return array.dtype.kind in "buifc" and len(shape) in (2, 3) and sorted(shape)[-2] >= LEAST_SIDE


def map_name(arrays: Arrays, file: str, kind: Kind | None, variable: str | None) -> str:
    """Which array is the map."""
    sheets = {name: array for name, array in arrays.items() if _is_sheet(array)}
    if not sheets:
        raise ViconError(
            f"{file} holds no map. A map is one picture or a stack, of at least {LEAST_SIDE}x{LEAST_SIDE}."
        )
    if variable in sheets:
        return str(variable)
    if variable is not None and "" in sheets:
        raise ViconError(f"{file} has no variables to choose among. Leave the variable out.")
    maps = [name for name in sheets if not _matches(f"{_MASK}|{_STRENGTH}", name)] or list(sheets)
    graded = [name for name in maps if not _is_binary(sheets[name])]
    named = [name for name in maps if kind and _matches(_NAMES[kind], name)]
    for likely in (maps, named, graded) if variable is None else ():
        if len(likely) == 1:
            return likely[0]
    problem = "several arrays" if variable is None else f"no map named {variable}"
    choices = {name: "x".join(map(str, sheets[name].shape)) for name in maps}
    raise AmbiguousMapError(f"{file} holds {problem}. Which is the map?", "variable", choices)


def _is_binary(array: np.ndarray) -> bool:
    return bool(((array == 0) | (array == 1)).all())


def _companions(arrays: Arrays, name: str, shape: tuple[int, ...]) -> Arrays:
    return {key: array for key, array in arrays.items() if key != name and array.shape == shape}


def mask_name(arrays: Arrays, name: str, shape: tuple[int, ...]) -> str | None:
    """The array beside the map that is named as its mask, if any."""
    return next((key for key in _companions(arrays, name, shape) if _matches(_MASK, key)), None)


def strength_name(arrays: Arrays, name: str, shape: tuple[int, ...]) -> str | None:
    """The array beside a map of angles that is named as its selectivity, if any."""
    return next((key for key in _companions(arrays, name, shape) if _matches(_STRENGTH, key)), None)


def stimuli(arrays: Arrays, shape: tuple[int, ...]) -> tuple[str, np.ndarray] | None:
    """The name of a list of angles as long as an axis of a stack, and those angles in radians."""
    for name, array in arrays.items():
        is_list = array.squeeze().ndim == 1 and array.size > 2 and array.size in (shape[0], shape[-1])
        if is_list and _matches(_STIMULI, name) and np.isrealobj(array):
            angles = array.ravel().astype(float)
            if np.nanmax(angles) - np.nanmin(angles) > 45:
                return name, np.radians(angles)
            if (angles % 1 > 0).any():  # Small whole numbers are only the stimuli's indices.
                return name, angles
    return None


def pixel_size(arrays: Arrays) -> tuple[str, float] | None:
    """The name of a number that gives the pixels' size, and that size in millimetres."""
    for name, array in arrays.items():
        if (
            array.size == 1
            and _matches(_PIXEL_SIZE, name)
            and 0 < (size := float(array.item().real)) < np.inf
        ):
            if _matches("per_?mm", name):
                return name, 1 / size
            # No pixel of a map is half a millimetre wide, so a larger number is in micrometres.
            return name, size / 1000 if size >= 0.5 or _matches("(^|_)um|micro", name) else size
    return None
