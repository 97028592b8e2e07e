"""MATLAB's files of every version, with the images inside their structs and cells."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .frame import Frame, Report, Wanted, require_within_limit
from .layout import could_hold_images, holds_columns, images_in, pixel_count


def read_matlab(path: Path, note: Report) -> Iterator[Frame]:
    """Every numeric variable that is large enough to hold images."""
    variables = matlab_variables(path, _is_wanted)
    for name, array in variables.items():
        if is_columns := holds_columns(array.shape):
            side = math.isqrt(len(array))
            array = array.reshape(side, side, -1, order="F")
        if array.ndim == 3 and (is_columns or name.startswith("IMAGES")):
            array = array[:, :, None]  # Olshausen's sets are grey, however many they hold.
        for pixels in images_in(array, f"{name} in {path.name}", note, index_last=True):
            yield Frame(pixels, name if len(variables) > 1 else "")


def matlab_variables(path: Path, wanted: Wanted) -> dict[str, np.ndarray]:
    """The arrays of numbers that are `wanted`, by name."""
    from scipy.io import matlab

    read = _hdf5_variables if matlab.matfile_version(path)[0] == 2 else _older_variables
    return dict(read(path, wanted))


def _is_wanted(shape: tuple[int, ...], is_complex: bool) -> bool:
    return not is_complex and (could_hold_images(shape) or holds_columns(shape))


def _is_numeric(kind: str) -> bool:
    return kind in ("double", "single", "logical") or "int" in kind


def _older_variables(path: Path, wanted: Wanted) -> Iterator[tuple[str, np.ndarray]]:
    from scipy.io import matlab

    def within(name: str, value: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
        if value.dtype.names:
            for field in value.dtype.names:
                yield from within(f"{name}.{field}", value[field])
        elif value.dtype.kind == "O":
            for number, cell in enumerate(value.ravel("F"), 1):
                yield from within(f"{name}{{{number}}}" if value.size > 1 else name, np.asanyarray(cell))
        elif value.dtype.kind in "buifc" and wanted(value.shape, value.dtype.kind == "c"):
            yield name, value

    listed = matlab.whosmat(path)
    found = {
        name: shape
        for name, shape, kind in listed
        if (_is_numeric(kind) and wanted(shape, False)) or kind in ("struct", "cell")
    }
    require_within_limit(path, sum(map(pixel_count, found.values())))
    for name in found:
        yield from within(name, matlab.loadmat(path, variable_names=[name])[name])


def _hdf5_variables(path: Path, wanted: Wanted) -> Iterator[tuple[str, np.ndarray]]:
    import h5py

    def within(name: str, item: Any) -> Iterator[tuple[str, Any]]:
        if isinstance(item, h5py.Group):
            for field in item:
                yield from within(f"{name}.{field}", item[field])
        elif h5py.check_ref_dtype(item.dtype):
            for number, reference in enumerate(item[()].ravel(), 1):
                yield from within(f"{name}{{{number}}}", item.file[reference])
        elif _is_numeric(np.bytes_(item.attrs.get("MATLAB_class", "double")).decode()) and wanted(
            item.shape[::-1], item.dtype.names is not None
        ):
            yield name, item

    with h5py.File(path) as file:
        found = [pair for name in file if not name.startswith("#") for pair in within(name, file[name])]
        require_within_limit(path, sum(pixel_count(item.shape) for _, item in found))
        for name, item in found:
            values = item[()]
            if values.dtype.names:
                values = values["real"] + 1j * values["imag"]
            yield name, values.T  # HDF5 lists MATLAB's axes backwards.
