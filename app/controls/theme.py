"""Light and dark palettes, and icons that follow them."""

import html
from collections.abc import Callable

import qtawesome
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

THEMES = ("System", "Light", "Dark")
PROBLEM = "#d9534f"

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


def apply_theme(name: str) -> None:
    dark = name == "Dark" or (
        name == "System" and QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    )
    palette = QPalette(QColor(_COLOURS[_Role.Button][dark]), QColor(_COLOURS[_Role.Window][dark]))
    for role, colours in _COLOURS.items():
        palette.setColor(role, QColor(colours[dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#6f747c" if dark else "#a0a5ad"))
    QApplication.setPalette(palette)


class TabBar(QTabBar):
    """Underlines the current tab, which Fusion hardly marks on a dark palette."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        tab = self.tabRect(self.currentIndex())
        with QPainter(self) as painter:
            painter.fillRect(tab.adjusted(1, tab.height() - 2, -1, 0), self.palette().highlight())


def icon(name: str) -> QIcon:
    """A Material Design icon, in a grey that reads on both palettes."""
    return qtawesome.icon(f"mdi6.{name}", color="#7b8490", color_disabled=QColor(128, 128, 128, 80))


def describe(widget: QWidget, name: str, help: str) -> None:
    """Give a control its accessible name and its tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(help))


def tooltip(text: str) -> str:
    # Qt guesses whether a tooltip is markup, so we make it so and escape the text. That also wraps it.
    return f"<p>{html.escape(text)}</p>"


def plain_label(text: str = "", *, quiet: bool = False) -> QLabel:
    label = QLabel(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
    if quiet:
        label.setForegroundRole(_Role.PlaceholderText)
    return label


def problem_label() -> QLabel:
    label, palette = plain_label(), QPalette()
    palette.setColor(_Role.WindowText, QColor(PROBLEM))
    label.setPalette(palette)
    return label


def button(text: str, help: str, clicked: Callable[[], object], icon_name: str = "") -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    if icon_name:
        made.setIcon(icon(icon_name))
    describe(made, text.replace("&", ""), help)
    made.clicked.connect(lambda: clicked())
    return made


def box(
    *parts: QWidget | QLayout | None, across: bool = False, margin: int = 0, grow: QWidget | None = None
) -> QBoxLayout:
    """A column or row of parts. None is a stretch."""
    layout = QHBoxLayout() if across else QVBoxLayout()
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part, part is grow)
    return layout
