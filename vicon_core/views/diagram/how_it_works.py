"""The view itself: the steps along the top, the input that is followed, and the chosen step's slide."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from ...inputs.probing import probe_pixels
from ...models.capabilities import Responses, Sight
from ...models.explanation import Example, Explanation, Page
from ...models.explanation.exhibits import block_around
from ...parameters import Pair
from ...plots.plot import Plot, rectangle
from ...plots.shapes import Line, Shape, Target, Words, polygons
from ..scene import Options, Scene, offers, view
from ..sheet.eyes import through_lenses
from ..sheet.probe import probed_picture
from . import row
from .prose import write_page
from .slide import BODY, LEADING, SMALL, WIDTH, Slide

KEY = "how-it-works"
_STRIP = 3.8
_POINT = 1.1
_BUTTON = 14.0
_WIDEST_STEP = 17.0
_EXAMPLES = 100
_MIDDLE = 14
_FIRST_BRIGHTNESS = (0.8, 0.25)
_GOLDEN = np.array([0.618034, 0.754878])
"""Steps of these sizes spread points evenly round a square."""


class DiagramOptions(Options):
    """Neither has a control of its own, since both are set by clicking on the diagram."""

    step: str = "overview"
    """A step's key, or a term that one explains, such as "equation 4". Anything else gives the first."""
    input_number: int = Field(0, ge=0, lt=_EXAMPLES)


def example_of(scene: Scene, number: int) -> Example:
    """An input of the kind that the run trains on."""
    sheet, sight = scene.sheet, scene.sheet.get(Sight)
    x, views = np.zeros(0), list[np.ndarray]()
    if sight and sight.of_brightness and sight.eyes > 1:
        start, steps = np.resize(_FIRST_BRIGHTNESS, sight.eyes), np.resize(_GOLDEN * (1, -1 / 2), sight.eyes)
        brightness = (start + number * steps) % 1
        x, views = sight.of_brightness(brightness), [np.full(sight.window, each) for each in brightness]
    elif sight and scene.experiment.images and (picture := probed_picture(scene)):
        centres = [
            (scene.state.probe_at + (number + eye * _EXAMPLES) * _GOLDEN) % 1 for eye in range(sight.eyes)
        ]
        places = [(float(down), float(along)) for down, along in centres]
        x = sight.of_picture(picture, places, np.ones(sight.eyes))
        views = [probe_pixels(picture, sight.footprint(picture), place) for place in places]
    elif Responses in sheet:
        x = sheet[Responses].fresh_inputs(number + 1)[number]
    views = through_lenses(scene, views) if all(each.ndim == 2 for each in views) else []
    return Example(sheet, _neuron(scene, x), number, x, views, sight.eyes if sight and x.ndim == 2 else 1)


def _neuron(scene: Scene, x: np.ndarray) -> Pair:
    """The one that is selected; or else the one near the middle that answers most, which has most to show."""
    sheet = scene.sheet
    if scene.has_selection or Responses not in sheet:
        return scene.selection()
    rows, columns = block_around(
        scene.selection(), sheet.shape, _MIDDLE if max(sheet.shape) > 4 * _MIDDLE else 4 * _MIDDLE
    )
    answers = np.nan_to_num(abs(sheet[Responses].to(x)[-1].values[np.ix_(rows, columns)]))
    # Edges have few rivals, and so tend to fire most.
    down, across = (np.hanning(side + 2)[1:-1] for side in answers.shape)
    best_row, best_column = divmod(int((answers * np.outer(down, across)).argmax()), len(columns))
    return rows[best_row], columns[best_column]


def _draw_steps(slide: Slide, pages: Sequence[Page], shown: int) -> None:
    width = min((WIDTH - _BUTTON - 3.5) / len(pages), _WIDEST_STEP)
    for number, page in enumerate(pages):
        left, right = 1 + number * width, 0.6 + (number + 1) * width
        notch = [(left + _POINT, _STRIP / 2)] * bool(number)
        corners = [
            (left, 0),
            (right, 0),
            (right + _POINT, _STRIP / 2),
            (right, _STRIP),
            (left, _STRIP),
            *notch,
        ]
        colour, opacity = ("blue", 0.45) if number == shown else ("grey", 0.18)
        slide.add("step", Shape(polygons([corners]), "", colour, opacity))
        middle, top = (left + right + _POINT) / 2, (_STRIP - LEADING * SMALL) / 2
        slide.write([page.title], middle, top, SMALL, "center", bold=number == shown)
        arrow = (number - shown, 0) if abs(number - shown) == 1 else None
        slide.targets.append(Target((left, 0, width, _STRIP), page.text, {"step": page.key}, arrow=arrow))


def _draw_button(slide: Slide, number: int) -> None:
    box = WIDTH - 1 - _BUTTON, 0.1, _BUTTON, _STRIP - 0.1
    label = Line("Another input", WIDTH - 1 - _BUTTON / 2, _STRIP / 2, SMALL, "center")
    slide.add("control frame", replace(rectangle(*box, colour="grey"), width=1))
    slide.add("control label", Words((label,)))
    following = {"input_number": (number + 1) % _EXAMPLES}
    slide.targets.append(Target(box, "Follow another input through the same steps.", following, arrow=(0, 1)))


@view(KEY, "How it works", "main", offers(Explanation), DiagramOptions)
def how_it_works(scene: Scene) -> Plot:
    """The model as a live diagram: one input taken through each step, with its equations explained."""
    options, explanation = scene.state.options_for(DiagramOptions), scene.sheet[Explanation]
    wanted = next((key for *_, key in explanation.mentions(options.step)), options.step)
    shown = next((n for n, page in enumerate(explanation.pages) if page.key == wanted), 0)
    page, slide, top, caption = explanation.pages[shown], Slide(), _STRIP + 1.2, ""
    _draw_steps(slide, explanation.pages, shown)
    if page.illustrate:
        example = example_of(scene, options.input_number)
        illustration = page.illustrate(example)
        if page.follows_input and len(illustration.row) > 1:
            _draw_button(slide, options.input_number)
        row.Row(slide, example, top).draw(illustration)
        top, caption = top + row.HEIGHT + 0.5 * BODY, illustration.caption
    write_page(slide, page, top)
    return Plot(
        f"How it works: {page.title.lower()}",
        {"diagram": slide.panel()},
        f"{caption} {explanation.note}".strip(),
    )
