"""The explanation of a model that has written none: it follows from what the sheet offers."""

import numpy as np

from ...parameters import Settings, as_text
from ..capabilities import Fields, Reconstruction, Responses, Sheet, Sight
from .exhibits import THEN, Example, Exhibit, Eyes, Illustration, Learnt, Neurons, Pattern, block_around
from .pages import Explanation, Page

_CLOSE_UP = 48
_SUMMARY = "A sheet of neurons is shown one input after another, and changes a little with each."


def general_explanation(sheet: Sheet, summary: str = "", listing: str = "") -> Explanation:
    """An overview; and a page on rebuilding, for a sheet that can."""
    pages = [Page("overview", "Overview", summary or _SUMMARY, _overview, listing=listing)]
    if Responses in sheet and Reconstruction in sheet:
        text = (
            "The neurons' activity is a code for the input. Reading it back shows how much the code has kept."
        )
        pages.append(Page("rebuild", "Rebuild", text, _rebuild))
    return Explanation(pages)


def explanation_of_rule(sheet: Sheet, rule: Settings, own: set[str], code: str) -> Explanation:
    """For a plugin: its docstring, its `own` parameters, and the `code` of its `update`."""
    values = [
        f"{each.label} = {as_text(getattr(rule, key))}. {each.help}"
        for key, each in rule.parameters().items()
        if key in own
    ]
    pages = [*general_explanation(sheet, type(rule).__doc__ or "", "\n".join(values)).pages]
    if code:
        text = "This is the model's own rule, in Python. It runs once for each input."
        pages.append(Page("learn", "Learn", text, None, listing=code))
    return Explanation(pages)


def _input(example: Example, title: str, values: np.ndarray) -> Pattern:
    sheet = example.sheet
    return Pattern(title, values, planes=sheet[Sight].planes if Sight in sheet else "grey", eyes=example.eyes)


def _activity(example: Example) -> Neurons:
    output = example.sheet[Responses].to(example.x)[-1]
    return Neurons(output.title, output.values, signed=output.signed)


def _overview(example: Example) -> Illustration:
    sheet, row = example.sheet, list[Exhibit | str]()
    block = None
    if example.x.size and Fields in sheet and _lies_under(example):
        block = block_around(example.neuron, sheet.shape, _CLOSE_UP)
        row += [*example.eyes_over(block), example.under(block, "Retina", example.x), THEN]
    elif example.x.size:
        row += [Eyes(example.views), THEN] if example.views else []
        row += [_input(example, "Input", example.x), THEN]
    if Responses in sheet:
        activity = _activity(example)
        row += [Neurons(activity.title, activity.values, block=block, signed=activity.signed), THEN]
    return Illustration([*row, Learnt(block)])


def _lies_under(example: Example) -> bool:
    fields = example.sheet[Fields]
    retina = np.add(example.sheet.shape, fields.values.shape[2:]) - 1
    return fields.retinotopic and example.x.shape == tuple(retina)


def _rebuild(example: Example) -> Illustration:
    activity = _activity(example)
    rebuilt = _input(example, "Read back", example.sheet[Reconstruction].of(activity.values))
    return Illustration([_input(example, "Input", example.x), THEN, activity, THEN, rebuilt])
