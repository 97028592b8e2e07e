"""Our own models, by the name that an experiment's `kind` gives."""

from .base import ModelSettings
from .feature_net.settings import ElasticNetSettings, KohonenSettings
from .gcal.settings import GcalSettings
from .measured import MeasuredSettings
from .patch.infomax import InfomaxSettings
from .patch.pca import PcaSettings
from .patch.sparse_coding import SparseCodingSettings
from .patch.topographic import TopographicSettings
from .vicon.settings import ViconSettings

MODELS: dict[str, type[ModelSettings]] = {
    "vicon": ViconSettings,
    "gcal": GcalSettings,
    "kohonen": KohonenSettings,
    "elastic-net": ElasticNetSettings,
    "pca": PcaSettings,
    "sparse-coding": SparseCodingSettings,
    "infomax": InfomaxSettings,
    "topographic-ica": TopographicSettings,
    "measured": MeasuredSettings,
}
