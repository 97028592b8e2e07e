"""What pictures and recordings share: a name, and an array that identifies them."""

import hashlib
from collections.abc import Callable
from functools import cached_property

import numpy as np


class Content:
    """A named array, identified by its values.

    One that is `bundled` can be had again from its name, and is read only when it is needed.
    """

    def __init__(
        self, name: str, values: np.ndarray | Callable[[], np.ndarray], bundled: bool = False
    ) -> None:
        # File names need not be valid Unicode, but everything that we write must be.
        self.name = name.encode(errors="replace").decode()
        self.bundled = bundled
        self._source = values

    @cached_property
    def values(self) -> np.ndarray:
        """The array, in the number type that it came in."""
        return np.ascontiguousarray(self._source() if callable(self._source) else self._source)

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of the values, with their type and shape."""
        content = hashlib.sha256(f"{self.values.dtype.name}{self.values.shape}".encode())
        content.update(self.values.data)
        return content.hexdigest()

    @property
    def identity(self) -> tuple[str, str]:
        """What makes two of these the same: the name and, unless it is bundled, the content."""
        return self.name, "" if self.bundled else self.digest

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Content) and self.identity == other.identity

    def __hash__(self) -> int:
        return hash(self.identity)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"
