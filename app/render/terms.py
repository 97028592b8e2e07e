"""Makes links of the terms that "How it works" explains, such as "equation 4"."""

import html
from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel

FindTerms = Callable[[str], Iterable[tuple[int, int, str]]]
"""Gives the start and the end of each term in a text, and the step that explains it."""


def no_terms(text: str) -> list[tuple[int, int, str]]:
    """For where nothing can be explained."""
    return []


def linked(text: str, find: FindTerms, space: str = " ") -> str:
    """Plain text as markup, in which each term links to its step."""

    def escaped(part: str) -> str:
        return html.escape(part).replace(" ", space).replace("\n", "<br>")

    markup, done = "", 0
    for start, end, step in find(text):
        markup += f'{escaped(text[done:start])}<a href="{html.escape(step)}">{escaped(text[start:end])}</a>'
        done = end
    return markup + escaped(text[done:])


class TermLabel(QLabel):
    """It takes plain text and wraps it. `explain` is given the step of a term that is clicked."""

    def __init__(self, find: FindTerms, explain: Callable[[str], object], *, quiet: bool = False) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self._find = find
        self._text = ""
        self.linkActivated.connect(explain)
        if quiet:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)

    def text(self) -> str:
        """The text as it was given."""
        return self._text

    def setText(self, text: str) -> None:
        self._text = text
        # Markup is slow to lay out, and most captions have no need of it.
        has_terms = any(self._find(text))
        self.setTextFormat(Qt.TextFormat.RichText if has_terms else Qt.TextFormat.PlainText)
        super().setText(linked(text, self._find) if has_terms else text)
