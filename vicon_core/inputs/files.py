"""The one loader of users' images: a file or a folder in, pictures out."""

import warnings
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from natsort import natsorted, ns

from ..errors import ViconError, explain
from ..machine import require_memory
from .picture import Picture

Report = Callable[[str], None]


def _warn(note: str) -> None:
    warnings.warn(note, stacklevel=4)


def load_images(path: str | Path) -> list[np.ndarray]:
    """Every image in a file or folder as a grey float32 array. What is skipped gets a warning."""
    return [picture.grey() for picture in read_pictures(path)]


def read_pictures(path: str | Path, skipped: Report = _warn) -> list[Picture]:
    path = Path(path).expanduser()
    if not path.is_dir():
        return read_file(path, skipped)
    pictures = []
    for file in files_in(path):
        try:
            pictures += read_file(file, skipped)
        except ViconError as error:
            skipped(f"Skipped: {error}")
        require_room_for_images(pictures)
    if not pictures:
        raise ViconError(f"The folder {path} holds no image that can be used. Choose another.")
    return pictures


def training_bytes(pictures: Iterable[Picture]) -> int:
    return sum(8 * picture.shape[0] * picture.shape[1] for picture in pictures)


def require_room_for_images(pictures: Iterable[Picture]) -> None:
    """Stop loading while there is still memory to train with."""
    require_memory(training_bytes(pictures), "Training on these images", "Choose fewer or smaller ones.")


def files_in(folder: Path) -> list[Path]:
    """In natural order: D2 before D10."""
    return natsorted((path for path in folder.iterdir() if path.is_file()), alg=ns.PATH | ns.IGNORECASE)


def read_file(path: Path, skipped: Report = _warn) -> list[Picture]:
    frames = _frames(path)
    if len(frames) == 1:
        return [Picture(path.name, frames[0])]
    pictures, refusals = [], []
    for number, frame in enumerate(frames, 1):
        try:
            pictures.append(Picture(f"{path.name} [{number}]", frame))
        except ViconError as error:
            refusals.append(error)
    if not pictures:
        raise refusals[0] if refusals else ViconError(f"{path.name} holds no image. Choose another file.")
    for refusal in refusals:
        skipped(f"Skipped: {refusal}")
    return pictures


def _frames(path: Path) -> list[np.ndarray]:
    from PIL import UnidentifiedImageError

    from .formats import decode

    if not path.is_file():
        raise ViconError(f"There is no image at {path}. Check the name.")
    try:
        return list(decode(path))
    except ViconError:
        raise
    except UnidentifiedImageError:
        raise ViconError(f"{path.name} is not an image that can be read. Save it as PNG or TIFF.") from None
    except (PermissionError, MemoryError) as error:
        raise ViconError(f"{path.name} could not be read. {explain(error)}") from error
    except Exception as error:  # Each decoder has its own kinds of error for a damaged file.
        cause = " ".join(str(error).split())[:120]
        raise ViconError(f"{path.name} is damaged or cut short ({cause}). Copy or save it again.") from error
