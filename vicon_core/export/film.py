"""Writes pictures as an MP4 film."""

from collections.abc import Iterator
from itertools import chain
from typing import IO

import av
from av.video.reformatter import ColorRange, Colorspace
from PIL import Image as Raster

from ..errors import ViconError

_LONGEST_SIDE = 4096
# Code points of ITU-T H.273, which the last PyAV for macOS 13 has no names for.
_BT709_PRIMARIES = 1
_SRGB_TRANSFER = 13


def write_mp4(rasters: Iterator[Raster.Image], stream: IO[bytes], rate: int, rest: int) -> None:
    """Write `rate` frames a second, and the last `rest` times over, as H.264 that any player takes."""
    first = next(rasters)
    if max(first.size) > _LONGEST_SIDE:
        raise ViconError(
            f"Players refuse a film over {_LONGEST_SIDE} pixels long. Lower the size or resolution."
        )
    # Colour is stored for blocks of 2 × 2 pixels, so both sides must be even.
    ground = Raster.new("RGB", (first.width + first.width % 2, first.height + first.height % 2), "white")
    with av.open(stream, "w", format="mp4") as film:
        video = film.add_stream("libx264", rate, {"crf": "16", "preset": "veryfast"})
        coding = video.codec_context
        coding.width, coding.height = ground.size
        coding.pix_fmt = "yuv420p"
        # Unless it is told, a player guesses the colours' coding from the size, and may shift the hues.
        coding.colorspace = Colorspace.ITU709
        coding.color_primaries = _BT709_PRIMARIES
        coding.color_trc = _SRGB_TRANSFER
        coding.color_range = ColorRange.MPEG

        def add_frame() -> None:
            frame = av.VideoFrame.from_image(ground)
            film.mux(video.encode(frame.reformat(format="yuv420p", dst_colorspace=Colorspace.ITU709)))

        for raster in chain([first], rasters):
            ground.paste(raster)
            add_frame()
        for _ in range(rest - 1):
            add_frame()
        film.mux(video.encode())
