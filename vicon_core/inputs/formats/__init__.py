"""Decodes each kind of file into upright frames, at their full depth."""

import logging
from collections.abc import Iterator
from pathlib import Path

from .alpha import without_alpha
from .arrays import read_npy, read_npz, read_van_hateren
from .films import FILM_SUFFIXES, read_film
from .frame import Frame, Report
from .matlab import read_matlab
from .photos import JPEG_XL_SIGNATURES, read_jpeg_xl, read_photo
from .tiff import TIFF_SIGNATURES, read_tiff

__all__ = ["FILM_SUFFIXES", "SUFFIXES", "Frame", "decode", "read_film", "without_alpha"]

_BY_SUFFIX = {
    "npy": read_npy,
    "npz": read_npz,
    "mat": read_matlab,
    "iml": read_van_hateren,
    "imc": read_van_hateren,
}
SUFFIXES = (
    *("png", "jpg", "jpeg", "jpe", "jfif", "mpo", "gif", "tif", "tiff", "bmp", "pgm", "ppm", "pbm", "pnm"),
    *("ras", "webp", "heic", "heif", "avif", "jxl", *_BY_SUFFIX, *FILM_SUFFIXES),
)

for _decoder in ("tifffile", "imagecodecs"):
    logging.getLogger(_decoder).addHandler(logging.NullHandler())


def decode(path: Path, note: Report) -> Iterator[Frame]:
    """The frames of a file. `note` is told of any guess that had to be made."""
    if reader := _BY_SUFFIX.get(path.suffix.lower()[1:]):
        return reader(path, note)
    with path.open("rb") as stream:
        start = stream.read(12)
    if start.startswith(TIFF_SIGNATURES):
        return read_tiff(path, note)
    return read_jpeg_xl(path) if start.startswith(JPEG_XL_SIGNATURES) else read_photo(path)
