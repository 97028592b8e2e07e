"""Light and dark palettes, and icons that read on both."""

import json
from functools import cache

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from vicon_resources import FOLDER

THEMES = ("System", "Light", "Dark")
PROBLEM = "#d9534f"

_SIDES = (16, 24, 32, 48)
_DISABLED = QColor(128, 128, 128, 80)
_Role = QPalette.ColorRole
_COLOURS = {
    _Role.Window: ("#f2f3f5", "#2b2d31"),
    _Role.Base: ("#ffffff", "#1e1f22"),
    _Role.AlternateBase: ("#f6f7f9", "#26282c"),
    _Role.Button: ("#f7f8fa", "#383b41"),
    _Role.WindowText: ("#1f2328", "#e3e5e8"),
    _Role.Text: ("#1f2328", "#e3e5e8"),
    _Role.ButtonText: ("#1f2328", "#e3e5e8"),
    _Role.PlaceholderText: ("#5f6670", "#a3a9b2"),
    _Role.ToolTipBase: ("#ffffff", "#383b41"),
    _Role.ToolTipText: ("#1f2328", "#e3e5e8"),
    _Role.Highlight: ("#1f74b8", "#3b8fd4"),
    _Role.Accent: ("#1f74b8", "#3b8fd4"),
    _Role.HighlightedText: ("#ffffff", "#ffffff"),
    _Role.Link: ("#1f74b8", "#6cb4ee"),
}


def chosen_theme() -> str:
    """The theme that the user last chose."""
    return str(QSettings().value("theme", THEMES[0]))


def apply_theme(name: str) -> None:
    """Give the whole application one of `THEMES`."""
    dark = name == "Dark" or (
        name == "System" and QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    )
    palette = QPalette(QColor(_COLOURS[_Role.Button][dark]), QColor(_COLOURS[_Role.Window][dark]))
    for role, colours in _COLOURS.items():
        palette.setColor(role, QColor(colours[dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#6f747c" if dark else "#a0a5ad"))
    QApplication.setPalette(palette)


def follow_system_theme() -> None:
    """Apply the chosen theme now, and again whenever the system turns light or dark."""
    apply_theme(chosen_theme())
    QApplication.styleHints().colorSchemeChanged.connect(lambda: apply_theme(chosen_theme()))


@cache
def _font() -> tuple[str, dict[str, int]]:
    """The font's family, and the character for each icon's name."""
    number = QFontDatabase.addApplicationFont(str(FOLDER / "icons/icons.ttf"))
    return QFontDatabase.applicationFontFamilies(number)[0], json.loads(
        (FOLDER / "icons/names.json").read_bytes()
    )


@cache
def icon(name: str, colour: str = "#7b8490") -> QIcon:
    """A Material Design icon, by default in a grey that reads on both palettes."""
    family, characters = _font()
    made, font = QIcon(), QFont(family)
    for side in _SIDES:
        font.setPixelSize(side)
        for mode, ink in ((QIcon.Mode.Normal, QColor(colour)), (QIcon.Mode.Disabled, _DISABLED)):
            pixmap = QPixmap(side, side)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setFont(font)
                painter.setPen(ink)
                painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, chr(characters[name]))
            made.addPixmap(pixmap, mode)
    return made
