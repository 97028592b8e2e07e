"""A code for optic flow: its units are fields of arrows."""

from dataclasses import replace

from ...analysis import flow
from ...inputs.flow import FlowSource
from ..base import Given
from ..capabilities import Readings, Sheet
from .code import Code, Signal, Units, coding, read_by
from .settings import PatchSettings


class FlowTemplates:
    """The capability that says that a sheet's two planes are rightward and upward flow."""


class FlowSignal(Signal):
    """Simulated self-motion."""

    def __init__(self, settings: PatchSettings, given: Given) -> None:
        super().__init__(settings, given)
        self.source = FlowSource(settings.patch)

    def arranged(self, code: Code) -> Code:
        return replace(
            code, basis=replace(code.basis, oriented=False), filters=replace(code.filters, oriented=False)
        )

    def sheet(self, code: Code) -> Sheet:
        readings = Readings(Units, {"filters": read_by(code.filters, code.settings)})
        return read_by(code.basis, code.settings, *coding(code), readings, FlowTemplates())

    def measures(self, sheet: Sheet) -> dict[str, float]:
        return flow.summarise(sheet[Code].basis.values, sheet[Code].components)
