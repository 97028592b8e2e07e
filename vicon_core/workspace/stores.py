"""Where a workspace's files are: in a folder, which is written in the background, or in one zip."""

import errno
import io
import threading
import zipfile
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import IO, Protocol

from filelock import FileLock, Timeout

from ..atomic import atomic_write
from ..errors import ViconError
from ..machine import require_memory

Writer = Callable[[IO[bytes]], object]
_LOCK = "lock"


class InUseError(ViconError):
    """Another program has the workspace open."""


def _missing(name: str) -> FileNotFoundError:
    return FileNotFoundError(errno.ENOENT, "This file is missing", name)


class Store(Protocol):
    """Files, by names such as "runs/3f9c/record.json"."""

    def names(self) -> Collection[str]:
        """Every file's name."""

    def __contains__(self, name: str) -> bool: ...

    def open(self, name: str) -> IO[bytes]:
        """A file to read. Raises `FileNotFoundError` if there is none."""


class Archive:
    """The files in a zip."""

    def __init__(self, path: Path) -> None:
        self._archive = zipfile.ZipFile(path)
        self._names = set(self._archive.namelist())

    def names(self) -> Collection[str]:
        """Every file's name."""
        return self._names

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def open(self, name: str) -> IO[bytes]:
        """A file to read. It is read whole, since a run is itself a zip, and is read out of order."""
        if name not in self:
            raise _missing(name)
        require_memory(self._archive.getinfo(name).file_size, "This project", "Open it on a larger computer.")
        return io.BytesIO(self._archive.read(name))


class Folder:
    """Changes take effect at once for readers, and wait in memory until `flush` has put them on disk.

    So nobody waits for the disk, and a write that fails is still there to be tried again.
    Any thread may use it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = FileLock(path / _LOCK, blocking=False, thread_local=False)
        self._guard = threading.Lock()
        self._flushing = threading.Lock()
        self._waiting: dict[str, Writer | None] = {}
        self._sizes: dict[str, int] = {}

    def scan(self) -> None:
        """Find what is on disk."""
        files = (file for file in self.path.rglob("*") if file.is_file() and file.name != _LOCK)
        self._sizes = {file.relative_to(self.path).as_posix(): file.stat().st_size for file in files}

    def claim(self) -> None:
        """Become the only writer, until `release` or the end of the process."""
        if not self._lock.is_locked:
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire()
            except Timeout:
                raise InUseError(f"Another window or program is using the workspace {self.path}.") from None

    def release(self) -> None:
        """Let another program write here."""
        self._lock.release(force=True)

    def names(self) -> Collection[str]:
        """Every file's name."""
        with self._guard:
            return [name for name in {*self._sizes, *self._waiting} if self._holds(name)]

    def __contains__(self, name: str) -> bool:
        with self._guard:
            return self._holds(name)

    def _holds(self, name: str) -> bool:
        return self._waiting[name] is not None if name in self._waiting else name in self._sizes

    def open(self, name: str) -> IO[bytes]:
        """A file to read, whether or not it has reached the disk."""
        with self._guard:
            write = self._waiting.get(name)
            if not self._holds(name):
                raise _missing(name)
        if not write:
            return (self.path / name).open("rb")
        stream = io.BytesIO()
        write(stream)
        stream.seek(0)
        return stream

    def put(self, name: str, content: bytes | Writer) -> None:
        """Make or replace a file. A `Writer` may be called on any thread, and more than once."""
        self._queue(name, (lambda stream: stream.write(content)) if isinstance(content, bytes) else content)

    def remove(self, name: str) -> None:
        """Delete a file, if it is there."""
        if name in self:
            self._queue(name, None)

    def _queue(self, name: str, write: Writer | None) -> None:
        with self._guard:
            # Files reach the disk in order, so that a record never comes before what it describes.
            self._waiting.pop(name, None)
            self._waiting[name] = write

    @property
    def unwritten(self) -> bool:
        """Whether any change has yet to reach the disk."""
        return bool(self._waiting)

    def size(self, name: str = "") -> int:
        """The bytes on disk of one file, or of them all."""
        with self._guard:
            return self._sizes.get(name, 0) if name else sum(self._sizes.values())

    def flush(self) -> None:
        """Write all that can be written, and then raise the first failure."""
        with self._flushing:
            self.claim()
            with self._guard:
                removals_first = sorted(self._waiting.items(), key=lambda change: change[1] is not None)
            failures = []
            for name, write in removals_first:
                try:
                    self._carry_out(name, write)
                except (ViconError, OSError) as error:
                    failures.append(error)
            if failures:
                raise failures[0]

    def _carry_out(self, name: str, write: Writer | None) -> None:
        file = self.path / name
        if write:
            file.parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(file) as stream:
                write(stream)
            size = file.stat().st_size
        else:
            file.unlink(missing_ok=True)
            with suppress(OSError):  # It stays while it holds anything.
                file.parent.rmdir()
        with self._guard:
            if write:
                self._sizes[name] = size
            else:
                self._sizes.pop(name, None)
            if name in self._waiting and self._waiting[name] is write:
                del self._waiting[name]
