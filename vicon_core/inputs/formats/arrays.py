"""NumPy's files, and van Hateren's bare pixels."""

import math
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...errors import ViconError
from .frame import Frame, Report, Wanted, require_within_limit
from .layout import could_hold_images, images_in, pixel_count

_VAN_HATEREN_SHAPE = (1024, 1536)


def read_npy(path: Path, note: Report) -> Iterator[Frame]:
    """One array."""
    array = np.lib.format.open_memmap(path, mode="r")
    require_within_limit(path, pixel_count(array.shape))
    yield from map(Frame, images_in(array, path.name, note))


def read_npz(path: Path, note: Report) -> Iterator[Frame]:
    """Every array of the archive that holds images."""
    arrays = npz_arrays(path, lambda shape, is_complex: not is_complex and could_hold_images(shape))
    for key, array in arrays.items():
        for pixels in images_in(array, f"{key} in {path.name}", note):
            yield Frame(pixels, key if len(arrays) > 1 else "")


def npz_arrays(path: Path, wanted: Wanted) -> dict[str, np.ndarray]:
    """The arrays of numbers that are `wanted`, by name."""
    with zipfile.ZipFile(path) as archive:
        shapes = {}
        for key in archive.namelist():
            with archive.open(key) as member:
                np.lib.format.read_magic(member)
                shape, _, dtype = np.lib.format.read_array_header_1_0(member)
            if dtype.kind in "buifc" and wanted(shape, dtype.kind == "c"):
                shapes[key] = shape
        require_within_limit(path, sum(map(pixel_count, shapes.values())))
    with np.load(path) as arrays:
        return {key.removesuffix(".npy"): arrays[key] for key in shapes}


def read_van_hateren(path: Path, note: Report) -> Iterator[Frame]:
    """An image of van Hateren's set, which has no header."""
    expected = 2 * math.prod(_VAN_HATEREN_SHAPE)
    if path.stat().st_size != expected:
        raise ViconError(
            f"{path.name} has {path.stat().st_size:,} bytes, but a van Hateren image has exactly "
            f"{expected:,}. Fetch it again."
        )
    yield Frame(np.fromfile(path, ">u2").reshape(_VAN_HATEREN_SHAPE))
