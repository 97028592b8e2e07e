"""How the patch models work. They differ in how a code is found, and in what makes a code good."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...analysis import codes
from ..capabilities import Fields, Reconstruction, Responses, Sheet
from ..derive import on_grid
from ..explanation import (
    THEN,
    Example,
    Explanation,
    Formula,
    Graph,
    Illustration,
    Learnt,
    Neurons,
    Page,
    Pattern,
)
from .code import Code
from .flow import FlowTemplates

_TERMS_SHOWN = 3
_HISTOGRAM_EDGES = np.linspace(-4, 4, 34)
_SYMBOLS = {r"\mathbf{x}": "the input", "a_i": "the answer, or coefficient, of unit i"}
_FILTERING = Formula(r"a_i\ =\ \mathbf{w}_i \cdot \mathbf{x}")


@dataclass(frozen=True)
class Rule:
    """What sets one patch model apart: its `aim` in a sentence, and how it learns."""

    aim: str
    learning: str
    formulas: Sequence[Formula]
    symbols: Mapping[str, str]
    encoding: str = "Each unit multiplies the input by its filter, and adds up the result."
    encoder: Formula = _FILTERING
    encoder_symbols: Mapping[str, str] = field(
        default_factory=lambda: {r"\mathbf{w}_i": "its filter: what it looks for"}
    )


def explain(rule: Rule, sheet: Sheet) -> Explanation:
    """Encoding, rebuilding and learning."""
    whitened = " Inputs are first whitened, which removes their correlations." * (
        sheet[Code].settings.whitens or sheet[Code].settings.filtered
    )
    overview = f"Every unit sees the same small input. {rule.encoding} {rule.aim}"
    rebuilding = (
        "Each unit has a basis function: a pattern that it stands for. Add up the patterns, each as "
        "strongly as its unit answered, and the input comes back. Here are the three that matter most."
    )
    return Explanation(
        [
            Page(
                "overview",
                "Overview",
                overview,
                _overview,
                [rule.encoder],
                {**_SYMBOLS, **rule.encoder_symbols},
            ),
            Page(
                "rebuild",
                "Rebuild",
                rebuilding,
                _rebuild,
                [Formula(r"\mathbf{x}\ \approx\ \sum_i\ a_i\ \phi_i")],
                {**_SYMBOLS, r"\phi_i": "its basis function"},
            ),
            Page(
                "learn",
                "Learn",
                rule.learning + whitened,
                _learn,
                rule.formulas,
                {**_SYMBOLS, **rule.symbols},
            ),
        ]
    )


def _answers(example: Example) -> np.ndarray:
    return example.sheet[Responses].to(example.x)[-1].values


def _overview(example: Example) -> Illustration:
    code, answers = example.sheet[Code], _answers(example)
    unit = code.number(example.neuron)
    row: list[Pattern | Neurons | Learnt | str] = [
        example.pattern(
            "The input, x", example.x, "Sideways speed, then upward." * (FlowTemplates in example.sheet)
        ),
        "×",
        example.pattern("One unit's filter", code.filters.values[unit], "What the marked unit looks for."),
        THEN,
        Neurons("All the answers, a", answers, "Green is positive, and purple negative.", signed=True),
        THEN,
        Learnt(),
    ]
    return Illustration(row, f"The marked unit answers {answers.flat[unit]:.2f}.".replace("-", "−"))


def _rebuild(example: Example) -> Illustration:
    sheet, answers = example.sheet, _answers(example)
    basis = sheet[Fields].values
    listed = answers.ravel()[: len(basis)]
    parts = listed.reshape(-1, *[1] * (basis.ndim - 1)) * basis
    order = np.argsort(-np.square(parts).reshape(len(parts), -1).sum(1))[:_TERMS_SHOWN]
    row: list[Pattern | str] = [example.pattern("The input, x", example.x)]
    for number, unit in enumerate(order):
        sign = "−" if listed[unit] < 0 else "+" if number else ""
        title = f"{sign * (number == 0)}{abs(listed[unit]):.2f} ×"
        row += [sign if number else "≈", example.pattern(title, basis[unit])]
    others = np.count_nonzero(listed) - np.count_nonzero(listed[order])
    whole = example.pattern("Rebuilt", sheet[Reconstruction].of(answers), f"With {others} more terms.")
    return Illustration(
        [*row, THEN, whole], f"{np.count_nonzero(listed)} of the {len(listed)} units answer this input."
    )


def _learn(example: Example) -> Illustration:
    code = example.sheet[Code]
    answers = code.sample_coefficients
    scaled = answers / (answers.std(0) + 1e-20)
    counts, edges = np.histogram(scaled, _HISTOGRAM_EDGES)
    spread = Graph(
        "How the units answer",
        (edges[1:] + edges[:-1]) / 2,
        counts,
        "In standard deviations. A sharp peak at 0 is a sparse code.",
    )
    if (pools := code.pools()) is None:
        first = Neurons(
            "Each unit's variance",
            on_grid(answers.var(0), code.settings.grid),
            "Over 1,000 fresh inputs. Lighter is more.",
        )
    else:
        energy = pools @ np.square(code.encode(example.x[None])[0])
        first = Neurons(
            "Pooled activity",
            on_grid(np.sqrt(energy), code.settings.grid),
            "The blue box is the marked unit's pool.",
        )
        first = replace(first, window=(round(pools[0].sum() ** 0.5),) * 2)
    caption = f"The answers have a kurtosis of {codes.kurtosis(answers):.1f}. A sparser code has more."
    return Illustration([first, spread, THEN, Learnt()], caption)
