"""A model in one state: its sheets, and the measures and arrays that follow from them."""

import math
from functools import cached_property

import numpy as np

from ..machine import one_blas_thread
from .base import Arrays, Model, ModelSettings
from .capabilities import EyeShares, FeatureMaps, OrientationMap, Pixels, Sheet
from .derive import complete
from .explanation import Explanation
from .explanation.general import general_explanation
from .measures import measure_sheet


class Moment:
    """Works each thing out once. The keys of any sheet after the first begin with that sheet's name."""

    def __init__(self, model: Model[ModelSettings], arrays: Arrays) -> None:
        self._model = model
        self._arrays = arrays

    @cached_property
    def sheets(self) -> dict[str, Sheet]:
        """The model's sheets by name, with all that can be derived for them."""
        sheets = {sheet.name: complete(sheet) for sheet in self._model.sheets(self._arrays)}
        for sheet in sheets.values():
            if Pixels not in sheet:
                sheet.derive(Explanation, general_explanation)
        return sheets

    def prefix(self, sheet: Sheet) -> str:
        """What the keys of this sheet's measures and arrays begin with."""
        return "" if sheet.name == next(iter(self.sheets)) else f"{sheet.name}_"

    def measures(self) -> dict[str, float]:
        """The model's own measures, and then each sheet's."""
        if "_measures" not in vars(self):
            with one_blas_thread():
                measures = dict(self._model.measures(self._arrays, self.sheets))
                for sheet in self.sheets.values():
                    measures |= {self.prefix(sheet) + key: v for key, v in measure_sheet(sheet).items()}
            self._measures = {key: float(value) for key, value in measures.items() if math.isfinite(value)}
        return dict(self._measures)

    def results(self) -> dict[str, np.ndarray]:
        """The arrays that users get: the model's own, and each sheet's maps."""
        with one_blas_thread():
            results = dict(self._model.results(self._arrays))
            for sheet in self.sheets.values():
                results |= {self.prefix(sheet) + key: values for key, values in _maps(sheet).items()}
        return results


def _maps(sheet: Sheet) -> dict[str, np.ndarray]:
    maps: dict[str, np.ndarray] = {}
    if EyeShares in sheet:
        maps |= {"shares": sheet[EyeShares].values, "ocularity": sheet[EyeShares].ocularity}
    if OrientationMap in sheet:
        tuning = sheet[OrientationMap]
        # Neurons that are merely listed on a grid are given as a list, without the grid's spare places.
        held = np.s_[:] if sheet.topographic else ~np.isnan(tuning.angle)
        maps |= {"orientation": tuning.angle[held], "selectivity": tuning.selectivity[held]}
    if FeatureMaps in sheet:
        maps |= {title.lower().replace(" ", "_"): m.values for title, m in sheet[FeatureMaps].maps.items()}
    return maps
