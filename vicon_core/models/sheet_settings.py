"""The parameter that every model of a sheet has: its size."""

from typing import Any, Self

from pydantic import model_validator

from ..errors import ViconError
from ..parameters import Pair, Size, parameter
from .base import ModelSettings


def network_size(rows: int, columns: int) -> Any:
    """Declares the parameter `network`, for a model that wants another default."""
    help = "Rows x columns of neurons, such as 60x40. One row, as in 1x30, is a line."
    return parameter((rows, columns), "Network", help, group="Network", unit="neurons")


class SheetSettings(ModelSettings):
    """A model whose neurons lie on one sheet, or on a line."""

    network: Size = network_size(30, 30)

    @model_validator(mode="after")
    def _check_sheet(self) -> Self:
        if max(self.sheet) < 3:
            raise ViconError("network must have 3 or more neurons along one side.")
        return self

    @property
    def sheet(self) -> Pair:
        """The rows and columns of neurons."""
        return (1, self.network[0]) if len(self.network) == 1 else (self.network[0], self.network[1])

    @property
    def is_line(self) -> bool:
        """Whether there is only one row."""
        return self.sheet[0] == 1

    @property
    def wraps(self) -> bool:
        """Whether opposite edges join."""
        return False

    def pair(self, size: tuple[int, ...]) -> Pair:
        """A size as rows and columns. One number is a length on a line, and a square on a sheet."""
        return (1 if self.is_line and len(size) == 1 else size[0]), size[-1]

    def with_changes(self, **changes: Any) -> Self:
        """A copy with other values. One number for `network` keeps a line a line, and a sheet square."""
        side = str(changes.get("network", "")).strip()
        if side.isdecimal() and not self.is_line:
            changes["network"] = f"{side}x{side}"
        return super().with_changes(**changes)
