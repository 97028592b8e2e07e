"""What can stand in one place of a composed figure."""

from typing import Any, Literal

from pydantic import Field

from ..parameters import Pair, Settings, parameter

_MOST_SPAN = 12


class Placing(Settings):
    """How a cell stands in its figure, whatever it shows."""

    title: str = parameter("", "Title", "Left empty, it says how the panel differs from the others.")
    columns: int = parameter(
        1, "Columns wide", "How many columns of the grid it takes.", low=1, high=_MOST_SPAN
    )
    rows: int = parameter(1, "Rows high", "How many rows of the grid it takes.", low=1, high=_MOST_SPAN)
    panel: str = ""
    """The one panel to take from a view that has several. Otherwise each takes a place."""


class ViewCell(Placing):
    """A view of the run with the id `run`, with that view's `options`."""

    kind: Literal["view"] = "view"
    run: str
    view: str
    moment: int | None = Field(None, ge=0)
    """A count of inputs; by default the latest."""
    options: dict[str, Any] = Field(default_factory=dict)
    compared_with: tuple[str, ...] = ()
    """More runs, whose curves go on the same axes."""
    selection: Pair | None = None
    sheet: str = ""
    """Of a model that has several; by default its first."""
    probe_at: tuple[float, float] = (0.5, 0.5)

    @property
    def runs(self) -> tuple[str, ...]:
        """The ids of the runs that it shows."""
        return self.run, *self.compared_with


class SweepCell(Placing):
    """A measure against what differs between runs, such as those of a sweep."""

    kind: Literal["sweep"] = "sweep"
    runs: tuple[str, ...] = Field(min_length=1)
    measure: str = ""
    """By default, the one that a sweep would lead with."""


Cell = ViewCell | SweepCell
