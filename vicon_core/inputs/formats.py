"""Decodes each kind of file into upright frames, grey or RGB, at its full depth."""

import logging
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pillow_heif
from PIL import Image, ImageSequence

from ..errors import ViconError

PIXEL_LIMIT = 250_000_000
SUFFIXES = (
    *("png", "jpg", "jpeg", "jpe", "jfif", "gif", "tif", "tiff", "bmp", "pgm", "ppm", "pbm", "pnm"),
    *("ras", "webp", "heic", "heif", "npy", "mat", "iml", "imc"),
)
_PILLOW_FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "BMP", "PPM", "SUN", "WEBP", "HEIF")
_PLAIN_MODES = ("L", "I", "I;16", "F", "RGB")
_TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_VAN_HATEREN_SHAPE = (1024, 1536)
_EXIF_ORIENTATION = 274

pillow_heif.register_heif_opener()
for _decoder in ("tifffile", "imagecodecs"):
    logging.getLogger(_decoder).addHandler(logging.NullHandler())
# Pillow's own limit would warn of ordinary phone photographs; `_limit` stands in for it.
Image.MAX_IMAGE_PIXELS = None


def decode(path: Path) -> Iterator[np.ndarray]:
    by_suffix = {".npy": _numpy, ".mat": _matlab, ".iml": _van_hateren, ".imc": _van_hateren}
    with path.open("rb") as stream:
        by_content = _tiff if stream.read(4) in _TIFF_SIGNATURES else _pillow
    return by_suffix.get(path.suffix.lower(), by_content)(path)


def _limit(path: Path, pixels: int) -> None:
    if pixels > PIXEL_LIMIT:
        raise ViconError(
            f"{path.name} has {pixels / 1e6:,.0f} megapixels, and the limit is {PIXEL_LIMIT // 10**6}. "
            "Crop or shrink it first."
        )


def without_alpha(pixels: np.ndarray) -> np.ndarray:
    """Lay the picture on its own mean colour, so that what is hidden has no effect."""
    if pixels.ndim == 2 or pixels.shape[2] == 3:
        return pixels
    if pixels.shape[2] == 1:
        return pixels[..., 0]
    colour, alpha = pixels[..., :-1], pixels[..., -1:]
    if not alpha.max() > 0:
        return np.zeros(pixels.shape[:2], pixels.dtype)
    if alpha.min() < alpha.max():
        opacity = alpha.astype(np.float32) / np.float32(alpha.max())
        shown = np.where(opacity > 0, colour, 0) * opacity
        blended = shown + (1 - opacity) * (shown.sum((0, 1), float) / opacity.sum(dtype=float)).astype(
            np.float32
        )
        colour = (blended if pixels.dtype.kind == "f" else blended.round()).astype(pixels.dtype)
    return without_alpha(colour)


def _upright(pixels: np.ndarray, orientation: int) -> np.ndarray:
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    return pixels[:: -1 if orientation in (3, 4, 7, 8) else 1, :: -1 if orientation in (2, 3, 6, 7) else 1]


def _pillow(path: Path) -> Iterator[np.ndarray]:
    with Image.open(path, formats=_PILLOW_FORMATS) as image:
        # A phone's further JPEG or HEIC frames are depth and gain maps, not pictures.
        count = 1 if image.format in ("MPO", "HEIF") else getattr(image, "n_frames", 1)
        _limit(path, image.width * image.height * count)
        if image.format == "PNG" and ";16" in str(image.tile[0].args) and count == 1:
            import imagecodecs  # Pillow keeps only 8 bits of 16-bit colour.

            pixels = imagecodecs.png_decode(path.read_bytes())
            yield _upright(without_alpha(pixels), image.getexif().get(_EXIF_ORIENTATION, 1))
            return
        for frame in ImageSequence.Iterator(image) if count > 1 else [image]:
            _limit(path, frame.width * frame.height)
            yield _pillow_pixels(frame)


def _pillow_pixels(frame: Image.Image) -> np.ndarray:
    frame.load()
    mode = "RGBA" if frame.has_transparency_data else frame.mode if frame.mode in _PLAIN_MODES else "RGB"
    # In strips, as converting a large photograph at once would hold up every other thread.
    boxes = [(0, top, frame.width, min(top + 256, frame.height)) for top in range(0, frame.height, 256)]
    pixels = np.concatenate([np.asarray(frame.crop(box).convert(mode)) for box in boxes])
    pixels = pixels.astype(np.uint16) if mode == "I" else without_alpha(pixels)
    return _upright(pixels, frame.getexif().get(_EXIF_ORIENTATION, 1))


def _tiff(path: Path) -> Iterator[np.ndarray]:
    import tifffile

    with tifffile.TiffFile(path) as tiff:
        pages = [page.aspage() for page in tiff.pages]
        # tifffile stops quietly at a page that is missing; a whole file's last link is zero.
        tiff.filehandle.seek(tiff.pages.next_page_offset or 0)
        if tiff.filehandle.read(tiff.tiff.offsetsize) != bytes(tiff.tiff.offsetsize):
            raise EOFError("pages are missing")
        wanted = [number for number, page in enumerate(pages) if not (page.is_reduced or page.is_mask)]
        _limit(path, sum(pages[number].imagelength * pages[number].imagewidth for number in wanted))
        for number in wanted:
            page = pages[number]
            if page.photometric in (tifffile.PHOTOMETRIC.YCBCR, tifffile.PHOTOMETRIC.CIELAB):
                with Image.open(path) as image:
                    image.seek(number)
                    yield _pillow_pixels(image)
            else:
                for pixels in _tiff_frames(page):
                    yield _upright(without_alpha(pixels), page.tags.valueof("Orientation", 1))


def _tiff_frames(page: Any) -> Iterator[np.ndarray]:
    pixels, meaning = (
        page.asarray(),
        page.photometric.name if "PhotometricInterpretation" in page.tags else "MINISBLACK",
    )
    pixels = np.moveaxis(pixels, page.axes.index("S"), -1) if "S" in page.axes else pixels[..., None]
    if pixels.dtype.kind == "b" or (page.bitspersample < 8 and meaning != "PALETTE"):
        pixels = pixels.astype(np.uint8) * np.uint8(255 // (2**page.bitspersample - 1))
        white = 255
    else:
        white = 2**page.bitspersample - 1 if pixels.dtype.kind == "u" else pixels.max()
    colours = pixels.shape[-1] - len(page.extrasamples)
    has_alpha = bool(page.extrasamples) and page.extrasamples[0] != 0
    colour, alpha = pixels[..., :colours], pixels[..., colours : colours + has_alpha]
    if meaning == "MINISWHITE":
        colour = white - colour
    elif meaning == "PALETTE":
        colour = page.colormap.T[colour[..., 0]]
    elif meaning == "SEPARATED":
        colour = ((white - colour[..., :3]) * (1 - colour[..., 3:4] / white)).astype(pixels.dtype)
    if meaning == "MINISBLACK" and not has_alpha:
        yield from np.moveaxis(pixels, -1, 0)
    else:
        yield np.concatenate([colour, alpha], axis=-1)


def _numpy(path: Path) -> Iterator[np.ndarray]:
    array = np.lib.format.open_memmap(path, mode="r")
    is_colour = array.ndim > 2 and array.shape[-1] in (1, 3, 4)
    _limit(path, math.prod(array.shape[:-1] if is_colour else array.shape))
    if array.ndim == 3 and not is_colour:
        height, width, last = array.shape
        if height == width != last or last <= 16 < height:
            array = np.moveaxis(array, -1, 0)
    for frame in array if array.ndim - is_colour == 3 else [array]:
        yield without_alpha(np.array(frame)) if is_colour and frame.ndim == 3 else np.array(frame)


def _matlab(path: Path) -> Iterator[np.ndarray]:
    from scipy.io import matlab

    if matlab.matfile_version(path)[0] == 2:
        raise ViconError(f"{path.name} is a MATLAB 7.3 file. Save it again with the option -v7.")
    found = {name: shape for name, shape, kind in matlab.whosmat(path) if _is_image_variable(shape, kind)}
    _limit(path, sum(map(math.prod, found.values())))
    for name in found:
        array = matlab.loadmat(path, variable_names=[name])[name]
        if _holds_columns(array.shape):
            side = math.isqrt(len(array))
            array = array.reshape(side, side, -1, order="F")
        is_colour = array.shape[2:] == (3,) and array.dtype.kind == "u" and not name.startswith("IMAGES")
        yield from [array] if array.ndim == 2 or is_colour else np.moveaxis(array, -1, 0)


def _holds_columns(shape: tuple[int, ...]) -> bool:
    return len(shape) == 2 and shape[0] >= max(1024, 64 * shape[1]) and math.isqrt(shape[0]) ** 2 == shape[0]


def _is_image_variable(shape: tuple[int, ...], kind: str) -> bool:
    numeric = kind in ("double", "single", "logical") or "int" in kind
    return numeric and (min(shape[:2]) >= 16 or _holds_columns(shape))


def _van_hateren(path: Path) -> Iterator[np.ndarray]:
    expected = 2 * math.prod(_VAN_HATEREN_SHAPE)
    if path.stat().st_size != expected:
        raise ViconError(
            f"{path.name} has {path.stat().st_size:,} bytes, but a van Hateren image has exactly "
            f"{expected:,}. Fetch it again."
        )
    yield np.fromfile(path, ">u2").reshape(_VAN_HATEREN_SHAPE)
