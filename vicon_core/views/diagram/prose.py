"""The lower half of a slide: a few sentences, and then the equations with their symbols beside them."""

from functools import lru_cache

import numpy as np

from ...models.explanation import Formula, Page
from ...plots.shapes import INK, Line, Shape
from ...plots.typesetting import typeset
from .slide import BODY, HEIGHT, LEADING, SMALL, WIDTH, Slide, wrapped

_MARGIN = 1.0
_FORMULAS_WIDTH = 47.0
_NAME_WIDTH = 10.5
_SYMBOLS_END = 57.0
_MEANINGS_START = 58.5
_FORMULA_SIZE = 2.9
_SYMBOL_SIZE = 2.2
_BETWEEN_FORMULAS = 0.45
"""In ems."""


def write_page(slide: Slide, page: Page, top: float) -> None:
    """Fill the slide from `top` down."""
    top = slide.write(wrapped(page.text, WIDTH - 2 * _MARGIN, BODY, 4), _MARGIN, top) + 1
    if page.listing:
        _write_listing(slide, page.listing, top)
    if page.formulas:
        slide.fill((_MARGIN, top, _FORMULAS_WIDTH, HEIGHT - top), "grey", 0.12)
        shape, lines = _mathematics(tuple(page.formulas), tuple(page.symbols.items()), top)
        slide.add("mathematics", shape)
        slide.lines += lines


def _write_listing(slide: Slide, listing: str, top: float) -> None:
    lines, room = listing.expandtabs(4).splitlines(), int((HEIGHT - top - 1) / (LEADING * SMALL))
    lines = lines if len(lines) <= room else [*lines[: room - 1], "…"]
    slide.fill((_MARGIN, top, WIDTH - 2 * _MARGIN, len(lines) * LEADING * SMALL + 1), "grey", 0.12)
    for number, line in enumerate(lines):
        x = 2 * _MARGIN + 0.5 * SMALL * (len(line) - len(line.lstrip()))
        slide.write(wrapped(line, WIDTH - x, SMALL, 1), x, top + 0.5 + number * LEADING * SMALL, SMALL)


@lru_cache(maxsize=32)
def _mathematics(
    formulas: tuple[Formula, ...], symbols: tuple[tuple[str, str], ...], top: float
) -> tuple[Shape, list[Line]]:
    """It is kept, so that a live view need not draw it afresh at each frame."""
    glyphs, lines = [], []
    outlines = [typeset(formula.math) for formula in formulas]
    heights = [np.nanmax(each[:, 1]) - np.nanmin(each[:, 1]) + _BETWEEN_FORMULAS for each in outlines]
    widest = [
        (_FORMULAS_WIDTH - 3 - _NAME_WIDTH * bool(formula.name)) / np.nanmax(outline[:, 0])
        for formula, outline in zip(formulas, outlines, strict=True)
    ]
    size = min(_FORMULA_SIZE, (HEIGHT - top - 0.6) / sum(heights), *widest)
    left = (
        _MARGIN
        + 1.5
        + min((fit - size) * np.nanmax(each[:, 0]) for fit, each in zip(widest, outlines, strict=True)) / 2
    )
    y = (top + HEIGHT - size * (sum(heights) - _BETWEEN_FORMULAS)) / 2
    for formula, outline, height in zip(formulas, outlines, heights, strict=True):
        middle = y - size * np.nanmin(outline[:, 1])
        glyphs.append(size * outline + (left, middle))
        lines += [Line(formula.name, _FORMULAS_WIDTH, middle, SMALL, "right")] * bool(formula.name)
        y += size * height
    step = min(1.6 * BODY, (HEIGHT - top) / max(len(symbols), 1))
    for number, (symbol, meaning) in enumerate(symbols):
        outline, y = (
            _SYMBOL_SIZE * typeset(symbol),
            (top + HEIGHT + (2 * number + 1 - len(symbols)) * step) / 2,
        )
        glyphs.append(outline + np.array([_SYMBOLS_END - np.nanmax(outline[:, 0]), y]))
        lines.append(Line(meaning, _MEANINGS_START, y, SMALL))
    return Shape(np.concatenate(glyphs), colour=INK), lines
