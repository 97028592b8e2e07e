"""The commands that choose light or dark colours."""

from functools import partial

from PySide6.QtCore import QSettings

from ..controls.theme import THEMES, apply_theme, chosen_theme
from .menus import Command


def theme_commands() -> list[Command]:
    """A command for each theme, with a tick on the chosen one."""
    return [
        Command(name.lower(), "appearance", f"&{name}", f"Use the {name.lower()} colours.",
                partial(_choose, name), checked=partial(_is_chosen, name))
        for name in THEMES
    ]  # fmt: skip


def _is_chosen(name: str) -> bool:
    return chosen_theme() == name


def _choose(name: str) -> None:
    QSettings().setValue("theme", name)
    apply_theme(name)
