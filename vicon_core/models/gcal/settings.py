"""What an experiment names: the parameters, with the way to build their model."""

from ..base import Given, Model
from .parameters import GcalParameters


class GcalSettings(GcalParameters):
    """GCAL."""

    def build(self, given: Given) -> Model[GcalParameters]:
        from .model import Gcal

        return Gcal(self, given)
