"""The one kind of error that is meant for users to read."""

import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import Any

PLUGIN_MARK = "__vicon_plugin__"
"""The global that marks a module as a user's plugin, whose mistakes are shown with their line."""


class ViconError(ValueError):
    """A refusal whose message names the cause and the way out.

    `remedy` holds parameter changes that would cure it, where we know of some, and
    `remedy_label` names them for a button.
    """

    def __init__(self, message: str, remedy: Mapping[str, Any] | None = None, remedy_label: str = "") -> None:
        super().__init__(message)
        self.remedy, self.remedy_label = remedy, remedy_label


class MissingPluginError(ViconError):
    """A file needs a plugin that is not loaded. Nothing is wrong with the file itself."""


def place_in_plugin(error: BaseException) -> str:
    """The file and line of a plugin at which `error` arose; empty if no plugin was running."""
    places = [
        f"{Path(frame.f_code.co_filename).name}, line {line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if PLUGIN_MARK in frame.f_globals
    ]
    return places[-1] if places else ""


def explain(error: BaseException) -> str:
    """One line for the user, whatever went wrong."""
    if place := place_in_plugin(error):
        kind = "" if isinstance(error, ViconError) else f"{type(error).__name__}: "
        return f"{place}: {kind}{' '.join(str(error).split())}"
    if isinstance(error, ViconError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "The computer ran out of memory. Try a smaller network or fewer images."
    return f"Unexpected {type(error).__name__}: {error}"
