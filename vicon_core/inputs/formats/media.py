"""Opens films and sounds with PyAV, and takes excerpts from long ones without decoding the rest."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, Literal

from ...errors import ViconError
from ...progress import report

# Playlists are left out, whatever their suffix: they would have other files or addresses opened.
_CONTAINERS = "mov,matroska,avi,mpeg,mpegvideo,mpegts,asf,flv,ogg,wav,w64,flac,mp3,aac,aiff,au,caf"
_NOUNS = {"video": "film", "audio": "sound"}


@contextmanager
def opened(path: Path, kind: Literal["video", "audio"]) -> Iterator[Any]:
    """The file's main stream of this kind. A decoder's failure becomes a message that names the file."""
    import av

    options = {"format_whitelist": _CONTAINERS}
    if not path.stat().st_size:
        raise ViconError(f"{path.name} is empty. Copy or save it again.")
    try:
        with path.open("rb") as file, av.open(file, "r", container_options=options) as container:
            stream = container.streams.best(kind)
            if stream is None or stream.codec_context is None:
                raise ViconError(
                    f"{path.name} holds no {_NOUNS[kind]} that can be read. Choose another file."
                )
            yield stream
    except PermissionError as error:
        raise ViconError(f"{path.name} could not be read: {error.strerror}.") from error
    except (av.FFmpegError, EOFError) as error:
        raise ViconError(
            f"{path.name} is damaged, cut short or no {_NOUNS[kind]}. Copy or save it again."
        ) from error


def seconds_in(stream: Any) -> float:
    """The stream's length, as the file declares it or else as its packets add up."""
    container = stream.container
    if stream.duration:
        return float(stream.duration * stream.time_base)
    if container.duration and len(container.streams) == 1:
        return container.duration / 1e6
    end = 0
    for packet in container.demux(stream):
        report("Measuring the length", (packet.pos or 0) / max(container.size or 1, 1))
        end = max(end, (packet.pts or 0) + (packet.duration or 0))
    container.seek(stream.start_time or 0, stream=stream)
    return float((end - (stream.start_time or 0)) * stream.time_base)


def excerpts(
    stream: Any, length: float, count: int, seconds: float, task: str
) -> Iterator[tuple[int, float, Any]]:
    """The frames of `count` excerpts spread over `length` seconds, or of the whole if it is no longer.

    Each frame comes with its excerpt's number and its time from the start. `EOFError` is raised if the
    frames end well before the length.
    """
    container, origin = stream.container, float((stream.start_time or 0) * stream.time_base)
    if length <= count * seconds:
        count, seconds = 1, count * seconds
    frames: Iterator[Any] = container.decode(stream)
    time = end = 0.0
    seeking = True
    for number in range(count):
        start = number * (length - seconds) / max(count - 1, 1)
        if number and seeking:
            container.seek(round((origin + start) / stream.time_base), stream=stream)
            frames = container.decode(stream)
            if (key := next(frames, None)) is not None:
                frames = chain([key], frames)
                # Starting at the key frame saves decoding up to the mark. If key frames are further apart
                # than excerpts, going straight on is quicker than seeking.
                seeking = key.time is not None and key.time - origin > time
                start = min(start, key.time - origin) if seeking else start
        for frame in frames:
            time = time if frame.time is None else frame.time - origin
            end = time + float((frame.duration or 0) * stream.time_base)
            report(task, min(1, max(0, time / (length or 1))))
            if time >= start + seconds:
                break
            if time >= start or not number:
                yield number, time, frame
        else:
            is_estimate = getattr(container, "duration_estimation_method", None) == "bitrate"
            if end < min(start + seconds, length) - max(0.5, 0.05 * length) and not is_estimate:
                raise EOFError
            return
