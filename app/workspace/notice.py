"""What the window has to tell the user."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

_MOST_NOTES = 3


@dataclass(frozen=True)
class Notice:
    """A message that stays until it is dismissed, with buttons by their labels."""

    text: str
    actions: Sequence[tuple[str, Callable[[], object]]] = ()
    is_problem: bool = True


def notes_notice(notes: Sequence[str], *, is_problem: bool = False) -> Notice:
    """The first few of many notes, and a count of the rest."""
    more = len(notes) - _MOST_NOTES
    lines = [*notes[:_MOST_NOTES], *([f"And {more} more note{'s' * (more > 1)}."] if more > 0 else [])]
    return Notice("\n".join(lines), is_problem=is_problem)
