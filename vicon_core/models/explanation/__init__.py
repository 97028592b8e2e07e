"""How a model explains itself. A sheet offers an `Explanation`, and the view "How it works" draws it."""

from .exhibits import THEN, Example, Eyes, Graph, Illustration, Learnt, Neurons, Pattern
from .pages import Explanation, Formula, Page

__all__ = [
    "THEN",
    "Example",
    "Explanation",
    "Eyes",
    "Formula",
    "Graph",
    "Illustration",
    "Learnt",
    "Neurons",
    "Page",
    "Pattern",
]
