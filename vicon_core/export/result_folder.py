"""A folder that holds one command's results, perhaps among files of the user's own."""

import hashlib
import json
import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from ..errors import ViconError


class ResultFolder:
    """Replaces results without ever mixing old with new, or losing a file that we did not write.

    A hidden ledger gives the hash of each file before the file appears, so it is right after a kill at any
    point. A file that has been changed since, or that is not in the ledger, is the user's.
    """

    def __init__(self, path: Path, command: str, note: Callable[[str], object]) -> None:
        self.path = path
        self.unfinished = False
        """Whether the command that last wrote here stopped before its end."""
        self._note = note
        self._ledger = path / f".vicon-{command}"
        self._hashes = defaultdict[str, set[str]](set)
        self._adopted: dict[str, str] = {}
        self._ledger_size = _size(self._ledger)
        for line in self._ledger.read_bytes().splitlines() if self._ledger_size else ():
            with suppress(ValueError, KeyError, TypeError):  # A kill may have cut a line short.
                entry = json.loads(line)
                self.unfinished = not entry["finished"]
                for name, digest in entry["files"]:
                    if not Path(name).anchor and ".." not in Path(name).parts:
                        self._hashes[name].add(digest)

    @property
    def has_ledger(self) -> bool:
        """Whether we know which files are ours."""
        return bool(self._ledger_size)

    def require_free(self, names: Iterable[str], force: bool) -> None:
        """Make sure, before any training, that these files may and can be written."""
        for name in () if force else (*names, *self._hashes):
            if (path := self.path / name).exists():
                raise ViconError(f"{path} exists already. Choose another --out, or add --force to overwrite.")
        if self.path.is_file():
            raise ViconError(f"{self.path} is a file. Give --out the name of a folder.")
        self.path.mkdir(parents=True, exist_ok=True)
        if not os.access(self.path, os.W_OK):
            raise ViconError(f"{self.path} cannot be written to. Choose another --out.")

    def adopt(self, name: str) -> None:
        """Count this file, as it now stands, as one that we may replace."""
        self._adopted[name] = _hash(self.path / name)
        self._hashes[name].add(self._adopted[name])

    def is_ours(self, name: str) -> bool:
        """Whether the file is there, just as we wrote it."""
        path = self.path / name
        return name in self._hashes and path.is_file() and _hash(path) in self._hashes[name]

    @contextmanager
    def adding(self, alone: bool = False) -> Iterator[Path]:
        """A folder for drafts, which are moved in once all are written; `alone`, in place of all of ours."""
        drafts = Path(tempfile.mkdtemp(prefix=f"{self._ledger.name}-drafts-", dir=self.path))
        try:
            yield drafts
            files = sorted(path for path in drafts.rglob("*") if path.is_file())
            hashes = {path.relative_to(drafts).as_posix(): _hash(path) for path in files}
            self._record(hashes)
            if alone:
                # One file can be swapped in one step, so that there is never a moment with no results.
                self.clear(sparing=hashes if len(hashes) == 1 else ())
            for name in hashes:
                self._move_in(drafts / name, name)
        finally:
            shutil.rmtree(drafts, ignore_errors=True)

    def remove(self, name: str) -> None:
        """Delete a file, if it is ours."""
        if self.is_ours(name):
            (self.path / name).unlink()
            if Path(name).parent.name:
                with suppress(OSError):  # It stays while it holds anything.
                    (self.path / name).parent.rmdir()
        self._hashes.pop(name, None)

    def set_aside(self, name: str) -> None:
        """Give a file of the user's another name, if there is one in the way."""
        path = self.path / name
        if os.path.lexists(path):
            endings = (f"-yours{'' if number == 1 else f'-{number}'}" for number in count(1))
            others = (path.with_stem(path.stem + ending) for ending in endings)
            kept = path.rename(next(other for other in others if not os.path.lexists(other)))
            self._note(f"{path} may hold work of your own, so it is kept as {kept.name}.")

    def clear(self, sparing: Collection[str] = ()) -> None:
        """Delete all the files that we wrote."""
        for name in [name for name in self._hashes if name not in sparing]:
            self.remove(name)

    def begin(self) -> None:
        """Record that work is under way, so that the same command resumes it."""
        self._record({})

    def finish(self) -> None:
        """Record that the results are complete."""
        self._record({}, finished=True)
        for leftover in self.path.glob(f"{self._ledger.name}-drafts-*"):
            shutil.rmtree(leftover, ignore_errors=True)

    def _record(self, hashes: dict[str, str], finished: bool = False) -> None:
        if _size(self._ledger) != self._ledger_size:
            raise ViconError(f"Another command is writing to {self.path}. Give each its own --out.")
        entry = {"finished": finished, "files": [*self._adopted.items(), *hashes.items()]}
        try:
            with self._ledger.open("ab") as stream:
                stream.write(b"\n" + json.dumps(entry).encode())
                stream.flush()
                os.fsync(stream.fileno())
        finally:
            self._ledger_size = _size(self._ledger)
        self._adopted.clear()
        self.unfinished = not finished
        for name, digest in hashes.items():
            self._hashes[name].add(digest)

    def _move_in(self, draft: Path, name: str) -> None:
        target = self.path / name
        target.parent.mkdir(exist_ok=True)
        if target.is_file() and not target.is_symlink() and self.is_ours(name):
            shutil.copymode(target, draft)
        else:
            self.set_aside(name)
        draft.replace(target)


def _size(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0


def _hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
