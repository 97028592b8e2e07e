"""What an experiment names: the parameters, with the way to build their model."""

from ..base import Given, Model
from .parameters import ElasticNetParameters, FeatureNetParameters, KohonenParameters


class KohonenSettings(KohonenParameters):
    """Kohonen's feature map."""

    def build(self, given: Given) -> Model[FeatureNetParameters]:
        from .model import Kohonen

        return Kohonen(self, given)


class ElasticNetSettings(ElasticNetParameters):
    """The elastic net."""

    def build(self, given: Given) -> Model[FeatureNetParameters]:
        from .model import ElasticNet

        return ElasticNet(self, given)
