"""What a file may hold, and the question that is asked when it does not say which."""

from collections.abc import Mapping
from typing import Literal

from ...errors import ViconError

Kind = Literal["orientation", "eyes"]
Form = Literal["degrees", "radians", "levels", "complex", "directions", "orientations", "hue", "shades"]

KINDS: dict[Kind, str] = {"orientation": "an orientation map", "eyes": "eye stripes"}
FORMS: dict[Form, str] = {
    "degrees": "angles in degrees",
    "radians": "angles in radians",
    "levels": "angles as levels, with 180° from the lowest to the highest",
    "complex": "complex numbers, selectivity × exp(2iθ)",
    "directions": "responses to directions at even steps round 360°",
    "orientations": "responses to orientations at even steps over 180°",
    "hue": "a picture whose hue goes once round in 180°",
    "shades": "eye stripes, with the left eye light or positive",
}


class AmbiguousMapError(ViconError):
    """A file can be read in several ways. Read it again with the argument `option` set to one of them."""

    def __init__(self, question: str, option: str, choices: Mapping[str, str]) -> None:
        self.listed = "; ".join(f"{value} ({meaning})" for value, meaning in choices.items())
        super().__init__(f"{question} Set {option} to one of: {self.listed}.")
        self.question = question
        self.option = option
        self.choices = dict(choices)
