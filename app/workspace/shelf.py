"""The images on offer in the Images panel. Files are held as thumbnails, and read again when wanted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtCore import QObject, Signal

from vicon_core.errors import ViconError
from vicon_core.inputs.bundled import NAMES, bundled
from vicon_core.inputs.files import files_in, read_file, require_room_for_images
from vicon_core.inputs.picture import Picture

from .session import Notice, Session
from .threads import Job

THUMBNAIL_SIDE = 112


@dataclass(frozen=True, eq=False)
class Item:
    identity: tuple[str, str]
    shape: tuple[int, int]
    thumbnail: np.ndarray
    source: Picture | Path

    @property
    def name(self) -> str:
        return self.identity[0]


def _item(picture: Picture, path: Path | None = None) -> Item:
    side, stride = min(picture.shape), max(1, min(picture.shape) // (3 * THUMBNAIL_SIDE))
    top, left = ((whole - side) // 2 for whole in picture.shape)
    square = picture.pixels[top : top + side : stride, left : left + side : stride].astype(np.float32)
    low, high = np.percentile(square[::2, ::2], [0.5, 99.5])
    levels = np.clip((square - low) / ((high - low) or 1) * 255, 0, 255).astype(np.uint8)
    thumbnail = Image.fromarray(levels).convert("RGB").resize((THUMBNAIL_SIDE,) * 2, Image.Resampling.BOX)
    return Item(picture.identity, picture.shape, np.asarray(thumbnail), path or picture)


class Shelf(QObject):
    added = Signal(object)
    folder_added = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.items: dict[tuple[str, str], Item] = {}

    def add_bundled(self) -> None:
        self.add_pictures(picture for name in NAMES if (picture := bundled(name)))

    def add_pictures(self, pictures: Iterable[Picture]) -> None:
        missing = [picture for picture in pictures if picture.identity not in self.items]

        def work(job: Job) -> None:
            for picture in missing:
                job.progress()
                self._session.mailbox.post(self._keep, _item(picture))

        if missing:
            self._session.jobs.start("", work)

    def add_and_train(self, make: Callable[[], Picture]) -> None:
        """For an image that has no file: pasted, or generated."""

        def done(item: Item) -> None:
            self._keep(item)
            self.train_on([item])

        self._session.jobs.start("Preparing the image", lambda _: _item(make()), done)

    def open(self, paths: Sequence[Path]) -> None:
        """Files are trained on at once. A folder's images are listed, to choose from."""
        browsing = any(path.is_dir() for path in paths)

        def work(job: Job) -> tuple[list[Item], list[Picture], list[str]]:
            files = [file for path in paths for file in (files_in(path) if path.is_dir() else [path])]
            items, pictures, skipped = [], list[Picture](), list[str]()
            for number, file in enumerate(files):
                job.progress(number / len(files))
                try:
                    found = read_file(file, skipped.append)
                except ViconError as error:
                    skipped.append(str(error) if len(files) == 1 else f"Skipped: {error}")
                    continue
                for picture in found:
                    job.progress(number / len(files))
                    items.append(_item(picture, file))
                    self._session.mailbox.post(self._keep, items[-1])
                if not browsing:
                    pictures += found
                    require_room_for_images(pictures)
            return (
                items,
                pictures,
                skipped or ([] if items else [f"The folder {paths[0].name} is empty. Choose another."]),
            )

        def done(result: tuple[list[Item], list[Picture], list[str]]) -> None:
            items, pictures, skipped = result
            if pictures:
                self._session.attempt(lambda: self._session.train_on(pictures))
            elif items:
                self.folder_added.emit(items)
                self._session.status.emit(f"{len(items)} images added. Select some, then Train on Selected.")
            if skipped:
                more = [f"And {len(skipped) - 3} more files were skipped."] if len(skipped) > 3 else []
                self._session.notice.emit(Notice("\n".join([*skipped[:3], *more]), is_problem=not items))

        self._session.jobs.start("Opening images", work, done)

    def train_on(self, items: Sequence[Item]) -> None:
        self.load(items, lambda pictures: self._session.attempt(lambda: self._session.train_on(pictures)))

    def load(self, items: Sequence[Item], done: Callable[[list[Picture]], object]) -> Job:
        def work(job: Job) -> list[Picture]:
            pictures, last_path, in_file = list[Picture](), None, {}
            for item in items:
                job.progress(len(pictures) / len(items))
                if isinstance(item.source, Path) and item.source != last_path:
                    last_path, in_file = (
                        item.source,
                        {p.identity: p for p in read_file(item.source, lambda _: None)},
                    )
                picture = in_file.get(item.identity) if isinstance(item.source, Path) else item.source
                if picture is None:
                    raise ViconError(f"{item.name} has changed since it was opened. Open it again.")
                pictures.append(picture)
                require_room_for_images(pictures)
            return pictures

        return self._session.jobs.start("Reading images", work, done)

    def _keep(self, item: Item) -> None:
        if item.identity not in self.items:
            self.items[item.identity] = item
            self.added.emit(item)
