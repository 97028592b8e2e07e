"""TIFF pages, volumes and hyperstacks, whose axes tifffile knows."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from ...errors import ViconError
from .frame import Frame, Report, require_within_limit, upright
from .layout import SMALLEST_SIDE, looks_like_colour
from .photos import pillow_pixels

TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_AXIS_NAMES = {"C": "channel", "S": "channel", "Z": "slice"}
_PREMULTIPLIED = 1


def read_tiff(path: Path, note: Report) -> Iterator[Frame]:
    """Every image at full resolution. Each channel or slice of a hyperstack is a part of its own."""
    import tifffile

    with tifffile.TiffFile(path) as tiff:
        stacks = _stacks(tiff)
        require_within_limit(path, sum(stack.size // stack.keyframe.samplesperpixel for stack in stacks))
        for done, stack in enumerate(stacks):
            page = stack.keyframe
            if _meaning(page) in ("CFA", "LINEAR_RAW"):
                raise ViconError(f"{path.name} is a camera's raw file. Export it as TIFF or PNG first.")
            if _needs_pillow(page) and not page.is_subifd:
                with Image.open(path) as image:
                    image.seek(page.index)
                    yield Frame(pillow_pixels(image), share=done / len(stacks))
            else:
                for frame in _frames(stack, (tiff.imagej_metadata or {}).get("mode"), path.name, note):
                    yield replace(frame, share=done / len(stacks))


def _meaning(page: Any) -> str:
    return page.photometric.name if "PhotometricInterpretation" in page.tags else "MINISBLACK"


def _needs_pillow(page: Any) -> bool:
    return _meaning(page) in ("YCBCR", "CIELAB")


def _stacks(tiff: Any) -> list[Any]:
    """The series, where the file describes its axes; or else the pages, as each may have its own palette."""
    pages = [page.aspage() for page in tiff.pages]
    # tifffile stops quietly at a page that is missing; a whole file's last link is zero.
    tiff.filehandle.seek(tiff.pages.next_page_offset or 0)
    if tiff.filehandle.read(tiff.tiff.offsetsize) != bytes(tiff.tiff.offsetsize):
        raise EOFError("pages are missing")
    described = not any(map(_needs_pillow, pages)) and not any(
        series.kind in ("generic", "uniform") or series.is_multifile for series in tiff.series
    )
    if described and (full := [series for series in tiff.series if _is_full(series.keyframe)]):
        return full
    if len(pages) == 1 and (tiff.imagej_metadata or {}).get("images", 1) > 1:
        raise EOFError("frames are missing")
    # Where the first page is a thumbnail, the image itself hangs beneath it.
    pages = [full for page in pages for full in (page.pages if page.is_reduced and page.subifds else [page])]
    return [page for page in pages if _is_full(page)]


def _is_full(page: Any) -> bool:
    return not (page.is_reduced or page.is_mask)


def _frames(stack: Any, imagej_mode: str | None, name: str, note: Report) -> Iterator[Frame]:
    page, pixels, axes = stack.keyframe, stack.asarray(), str(stack.axes)
    has_alpha = bool(page.extrasamples) and page.extrasamples[0] != 0
    if axes == "QYX" and pixels.shape[2] < SMALLEST_SIDE <= pixels.shape[0]:
        axes = "YXQ"  # An array with its index last, which its writer took for many narrow pages.
    if _meaning(page) == "MINISBLACK" and not has_alpha:
        axes = axes.replace("S", "C")
        if axes.count("C") == 1 and _is_colour(pixels, axes, imagej_mode, name, note):
            axes = axes.replace("C", "S")
    if "S" not in axes:
        pixels, axes = pixels[..., None], axes + "S"
    outer = [axis for axis, letter in enumerate(axes) if letter not in "YXS"]
    # The frames of a film run along time; failing that, along whatever is not a channel.
    outer.sort(key=lambda axis: (axes[axis] == "T", axes[axis] != "C"))
    pixels = pixels.transpose(*outer, *map(axes.index, "YXS"))
    no_data = page.tags.valueof("GDAL_NODATA")
    for place in np.ndindex(pixels.shape[:-3]):
        labels = [
            f"{_AXIS_NAMES.get(axes[axis], 'set')} {index + 1}"
            for axis, index in zip(outer, place, strict=True)
            if axis != outer[-1] or axes[axis] == "C"
        ]
        yield Frame(
            upright(_as_seen(pixels[place], page, has_alpha), page.tags.valueof("Orientation", 1)),
            ", ".join(labels),
            premultiplied=has_alpha and page.extrasamples[0] == _PREMULTIPLIED,
            no_data=None if no_data is None else float(no_data),
        )


def _is_colour(pixels: np.ndarray, axes: str, imagej_mode: str | None, name: str, note: Report) -> bool:
    if pixels.shape[axes.index("C")] != 3:
        return False
    if imagej_mode == "composite":
        return True
    return pixels.ndim == 3 and looks_like_colour(np.moveaxis(pixels, axes.index("C"), 0), name, note)


def _as_seen(pixels: np.ndarray, page: Any, has_alpha: bool) -> np.ndarray:
    """Stored samples as grey or RGB, followed by alpha if there is any."""
    meaning = _meaning(page)
    if pixels.dtype.kind == "b" or (page.bitspersample < 8 and meaning != "PALETTE"):
        pixels = pixels.astype(np.uint8) * np.uint8(255 // (2**page.bitspersample - 1))
        white = 255
    else:
        white = 2**page.bitspersample - 1 if pixels.dtype.kind == "u" else pixels.max()
    if meaning == "MINISBLACK" and not has_alpha:
        return pixels
    colours = pixels.shape[-1] - len(page.extrasamples)
    colour, alpha = pixels[..., :colours], pixels[..., colours : colours + has_alpha]
    if meaning == "MINISWHITE":
        colour = white - colour
    elif meaning == "PALETTE":
        colour = page.colormap.T[colour[..., 0]]
    elif meaning == "SEPARATED":
        colour = ((white - colour[..., :3]) * (1 - colour[..., 3:4] / white)).astype(pixels.dtype)
    return np.concatenate([colour, alpha], axis=-1)
