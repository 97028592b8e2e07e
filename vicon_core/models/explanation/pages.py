"""The words and the equations of an explanation."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from .exhibits import Example, Illustration


@dataclass(frozen=True)
class Formula:
    """An equation in matplotlib's mathtext, without the dollar signs, and what its source calls it."""

    math: str
    name: str = ""


@dataclass(frozen=True, eq=False)
class Page:
    """One step of a model's working. `text` has room for about 300 characters.

    `illustrate` is given the sheet in its `Example`. It must not hold on to one.
    """

    key: str
    title: str
    text: str
    illustrate: Callable[[Example], Illustration] | None
    formulas: Sequence[Formula] = ()
    symbols: Mapping[str, str] = field(default_factory=dict)
    """What each symbol of the formulas means, in a line. The symbols are mathtext too."""
    listing: str = ""
    """Plain lines, such as code, in place of formulas."""
    terms: Sequence[str] = ()
    """Words that lead here from anywhere in the window, besides the formulas' names."""
    follows_input: bool = True
    """Whether its pictures depend on the example's input."""


@dataclass(frozen=True, eq=False)
class Explanation:
    """The capability of saying how the model works. Its `note` is added to every page's caption."""

    pages: Sequence[Page]
    note: str = ""

    def mentions(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start and the end of each term in `text` that a page explains, and that page's key."""
        pages = {
            spelling: page.key
            for page in self.pages
            for term in filter(None, [*page.terms, *(formula.name for formula in page.formulas)])
            for spelling in (term, term[0].upper() + term[1:])
        }
        terms = "|".join(map(re.escape, sorted(pages, key=len, reverse=True)))
        # A hyphen or an extension makes another word of it: "2-D", or "D.png".
        for found in re.finditer(rf"(?<![\w-])(?:{terms})(?![\w-]|\.\w)", text) if pages else ():
            yield found.start(), found.end(), pages[found[0]]
