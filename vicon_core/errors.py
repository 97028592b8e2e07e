"""The one kind of error that is meant for users to read."""

from collections.abc import Mapping
from typing import Any


class ViconError(ValueError):
    """A refusal whose message names the cause and the way out.

    `remedy` holds parameter changes that would cure it, where we know of some, and
    `remedy_label` names them for a button.
    """

    def __init__(self, message: str, remedy: Mapping[str, Any] | None = None, remedy_label: str = "") -> None:
        super().__init__(message)
        self.remedy, self.remedy_label = remedy, remedy_label


def explain(error: BaseException) -> str:
    """One line for the user, whatever went wrong."""
    if isinstance(error, ViconError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "The computer ran out of memory. Try a smaller network or fewer images."
    return f"Unexpected {type(error).__name__}: {error}"
