"""Saved runs, and experiments read from TOML files or exported PNGs. docs/files.md gives the format."""

import json
import zipfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np
from PIL import Image

from . import __version__, migrations
from .atomic import atomic_write
from .errors import MissingPluginError, ViconError, explain
from .experiment import PNG_KEY, Experiment, ReadRecordings, as_pictures
from .inputs.bundled import bundled
from .inputs.files import pictures_beside
from .inputs.picture import Picture
from .inputs.recording import Recording
from .machine import require_memory
from .run import Run, Snapshot

FindData = Callable[[str], np.ndarray]
"""Gives the pixels or values that have a digest."""

FORMAT = "vicon-run"
RUN_NAME = "run.vicon"
_LONGEST_TEXT = 4_000_000


def save_run(run: Run, path: str | Path, progress: Callable[[float], object] | None = None) -> None:
    """Write a run, with its images and history, to one `.vicon` file, replacing any that is there.

    `progress` gets the share written; if it raises, an earlier file is left as it was.
    """
    with atomic_write(path) as stream:
        write_run(run, stream, progress)


def write_run(
    run: Run, stream: IO[bytes], progress: Callable[[float], object] | None = None, *, with_data: bool = True
) -> None:
    """Write a `.vicon` file's bytes. Without `with_data`, images and recordings are only named by digest."""

    def entry(data: Picture | Recording) -> dict[str, object]:
        return {"name": data.name, "bundled": data.bundled, **({} if with_data else {"sha256": data.digest})}

    experiment = run.experiment
    manifest = {
        "format": FORMAT,
        "version": migrations.FORMAT,
        "written_by": __version__,
        "images": [entry(picture) for picture in experiment.images],
        "recordings": [entry(recording) for recording in experiment.recordings],
        "territories": list(run.territories),
        "checkpoints": [
            {"count": c.count, "tally": c.tally, "arrays": list(c.arrays)} for c in run.checkpoints
        ],
    }
    arrays = {"history": run.history}
    arrays |= {f"territories/{n}": rows for n, rows in enumerate(run.territories.values())}
    if with_data:
        arrays |= {f"images/{n}": picture.pixels for n, picture in enumerate(experiment.images)}
        arrays |= {f"recordings/{n}": each.values for n, each in enumerate(experiment.recordings)}
    arrays |= {
        f"checkpoints/{c.count}/{name}": array for c in run.checkpoints for name, array in c.arrays.items()
    }
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("manifest.json", json.dumps(manifest, indent=1))
        archive.writestr("experiment.toml", experiment.to_toml())
        for number, (name, array) in enumerate(arrays.items()):
            if progress:
                progress(number / len(arrays))
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def load_run(path: str | Path) -> Run:
    """Read a `.vicon` file of this or any earlier release. `Simulation(run)` takes it up. No code is run."""
    path = Path(path)
    return read_run(lambda: path.open("rb"), path.name, "Use another copy.")


def read_run(
    open_file: Callable[[], IO[bytes]], name: str, advice: str, find_data: FindData | None = None
) -> Run:
    """Read what `write_run` wrote. `name` and `advice` are for the message if it is damaged."""
    try:
        with open_file() as stream, zipfile.ZipFile(stream) as archive:
            return _read_run(archive, find_data)
    except MissingPluginError as error:
        raise MissingPluginError(f"Could not open {name}. {error}") from None
    except (ViconError, FileNotFoundError, PermissionError, IsADirectoryError, MemoryError) as error:
        raise ViconError(f"Could not open {name}. {explain(error)}") from error
    except Exception as error:  # Damage can surface as almost any error of zipfile, json or NumPy.
        raise ViconError(f"{name} is damaged, or is not a saved run ({error}). {advice}") from error


def _read_run(archive: zipfile.ZipFile, find_data: FindData | None) -> Run:
    def data(entry: dict[str, Any], name: str) -> np.ndarray:
        if "sha256" not in entry:
            return read(name)
        if not find_data:
            raise ViconError("It is part of a workspace, which holds its images. Open that instead.")
        return find_data(entry["sha256"])

    def read(name: str) -> np.ndarray:
        with archive.open(f"{name}.npy") as member:
            return np.lib.format.read_array(member, allow_pickle=False)

    require_memory(
        sum(member.file_size for member in archive.infolist()), "It", "Open it on a larger computer."
    )
    manifest = json.loads(archive.read("manifest.json"))
    if manifest["format"] != FORMAT:
        raise ValueError("its manifest is of another kind")
    migrations.refuse_later(manifest["version"])
    pictures = iter(
        Picture(entry["name"], data(entry, f"images/{n}"), entry["bundled"])
        for n, entry in enumerate(manifest["images"])
    )
    recordings = iter(
        Recording(entry["name"], data(entry, f"recordings/{n}"), entry["bundled"])
        for n, entry in enumerate(manifest.get("recordings", []))
    )
    experiment = Experiment.from_toml(
        archive.read("experiment.toml").decode(), lambda *_: [next(pictures)], lambda *_: [next(recordings)]
    )
    checkpoints = tuple(
        Snapshot(
            int(entry["count"]),
            {name: read(f"checkpoints/{entry['count']}/{name}") for name in entry["arrays"]},
            (float(entry["tally"][0]), int(entry["tally"][1])),
        )
        for entry in manifest["checkpoints"]
    )
    counts = [checkpoint.count for checkpoint in checkpoints]
    if not counts or counts != sorted(set(counts)) or counts[0] < 0:
        raise ValueError("its checkpoints are out of order")
    territories = {name: read(f"territories/{n}") for n, name in enumerate(manifest.get("territories", []))}
    return Run(experiment, read("history").astype(float).reshape(-1, 2), checkpoints, territories)


def load_experiment(path: str | Path, known: Callable[[str], Iterable[Picture]] = lambda _: ()) -> Experiment:
    """From a TOML file or an exported PNG.

    An image given by hash is sought among those that `known` gives for the hash, beside the file,
    and in a `run.vicon` there.
    """
    path, by_digest = Path(path), dict[str, Picture]()

    def find(name: str, digest: str) -> Sequence[Picture]:
        if digest:
            by_digest.update({picture.digest: picture for picture in known(digest) if not picture.bundled})
            return [_by_digest(name, digest, path.parent, by_digest)]
        beside = path.parent / Path(name.replace("\\", "/")).expanduser()
        built_in = None if beside.is_file() else bundled(name)
        return [built_in] if built_in else as_pictures(beside)

    def find_recordings(name: str, digest: str, read: ReadRecordings) -> Sequence[Recording]:
        beside = path.parent / Path(name.replace("\\", "/")).expanduser()
        has_run = digest and (path.parent / RUN_NAME).is_file()
        found = load_run(path.parent / RUN_NAME).experiment.recordings if has_run else ()
        if digest not in [each.digest for each in found]:
            found = tuple(read(beside) if beside.exists() else [] if digest else read(name))
        wanted = [each for each in found if each.digest == digest][:1] if digest else found
        if not wanted:
            raise ViconError(f"It needs the recording {name}, as it was before. Put that beside it.")
        return wanted

    try:
        text = _embedded_text(path) if path.suffix.lower() == ".png" else _file_text(path)
        return Experiment.from_toml(text, find, find_recordings)
    except ViconError as error:
        raise type(error)(f"{path.name}: {error}") from None


def _file_text(path: Path) -> str:
    if path.stat().st_size > _LONGEST_TEXT:
        raise ViconError("This is too large to be an experiment.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ViconError("This is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    if not text.strip():
        raise ViconError("This file is empty.")
    return text


def _embedded_text(path: Path) -> str:
    with Image.open(path) as image:
        if PNG_KEY not in image.info:
            raise ViconError("This picture carries no experiment. Only PNGs exported from VICON Explorer do.")
        return str(image.info[PNG_KEY])


def _by_digest(name: str, digest: str, folder: Path, by_digest: dict[str, Picture]) -> Picture:
    if digest not in by_digest:
        by_digest |= {picture.digest: picture for picture in pictures_beside(folder, name, digest)}
    if digest not in by_digest and (folder / RUN_NAME).is_file():
        by_digest |= {picture.digest: picture for picture in load_run(folder / RUN_NAME).experiment.images}
    if digest not in by_digest:
        raise ViconError(
            f"It needs the image {name}, with the same pixels as before. Put that beside it, or "
            "open it first."
        )
    # The recorded name says which pair or film it is part of.
    return Picture(name, by_digest[digest].pixels)
