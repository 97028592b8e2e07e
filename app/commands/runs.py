"""The commands that move among the runs, and that keep, rename, compare and delete them."""

from collections.abc import Callable

from ..workspace.history import History
from ..workspace.selection import Selection
from .menus import Command


def history_commands(history: History) -> list[Command]:
    """Undo and Redo."""
    return [
        Command("undo", "history", "&Undo", "Go back to the run before this one, or undo a deletion.",
                history.undo, "Ctrl+Z", "undo", enabled=lambda: history.can_undo),
        Command("redo", "history", "&Redo", "Return to where Undo left.",
                history.redo, "Ctrl+Shift+Z; Ctrl+Y", "redo", enabled=lambda: history.can_redo),
    ]  # fmt: skip


def selection_commands(
    selection: Selection, rename: Callable[[], None], copy_measures: Callable[[], None]
) -> list[Command]:
    """What can be done with the selected runs."""
    return [
        Command("keep", "runs", "&Keep", "Keep the run at the top of the list, just as it is.",
                selection.toggle_kept, "Ctrl+K", "star-outline", checked=lambda: selection.all_kept),
        Command("rename", "runs", "Re&name", "Give the run a name, which also keeps it.",
                rename, "F2", "rename-outline"),
        Command("delete", "runs", "&Delete", "Delete the selected runs. Undo brings them back.",
                selection.delete, "Del", "delete-outline"),
        Command("copy_measures", "runs", "Copy Mea&sures",
                "Put the selected runs' measures on the clipboard, for a spreadsheet.", copy_measures),
        Command("compare", "tools", "&Compare with Previous Run",
                "Show this run beside the one before. To compare any others, select them under Runs.",
                selection.toggle_comparison, "Ctrl+P", "compare", short="Compare",
                checked=lambda: len(selection.ids) > 1, enabled=lambda: selection.is_settled),
    ]  # fmt: skip
