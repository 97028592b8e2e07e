"""The measures that any sheet gets, according to what it offers."""

import numpy as np

from ..analysis import ocularity, orientation
from .capabilities import (
    EyeShares,
    Firing,
    OrientationMap,
    PredictedWavelength,
    Reconstruction,
    Responses,
    Sheet,
    Silent,
)
from .derive import sample_size

_REBUILT_INPUTS = 8


def measure_sheet(sheet: Sheet) -> dict[str, float]:
    """Summary numbers. One that would mean nothing is left out, or is NaN."""
    measures = {}
    if Firing in sheet:
        measures["active_share"] = sheet[Firing].active_share
    if EyeShares in sheet:
        measures |= ocularity.summarise(sheet[EyeShares].values, sheet[EyeShares].separate)
    if EyeShares in sheet and Silent in sheet:
        silent, left = sheet[Silent].neurons, sheet[EyeShares].values.argmax(0) == 0
        measures |= {"left_territory": float((left & ~silent).mean()), "silent_share": float(silent.mean())}
    if PredictedWavelength in sheet:
        measures["predicted_wavelength"] = sheet[PredictedWavelength].value
    if OrientationMap in sheet:
        summarise = orientation.summarise if sheet.topographic else orientation.summarise_neurons
        measures |= summarise(sheet[OrientationMap])
    if Responses in sheet and Reconstruction in sheet:
        measures["reconstruction_correlation"] = _reconstruction_correlation(sheet)
    return measures


def within_border(x: np.ndarray, reconstruction: Reconstruction) -> np.ndarray:
    """The part of an input that lies under the sheet."""
    high, wide = reconstruction.border
    if not (high or wide):
        return x
    top, left = (high + 1) // 2, (wide + 1) // 2
    return x[..., top : top + x.shape[-2] - high, left : left + x.shape[-1] - wide]


def correlation(first: np.ndarray, second: np.ndarray) -> float:
    """Pearson's r, or NaN if either is featureless."""
    if any(values.std() <= 1e-4 * abs(values).max() for values in (first, second)):
        return np.nan
    return float(np.corrcoef(first.ravel(), second.ravel())[0, 1])


def _reconstruction_correlation(sheet: Sheet) -> float:
    responses, reconstruction = sheet[Responses], sheet[Reconstruction]
    inputs = responses.fresh_inputs(min(sample_size(sheet), _REBUILT_INPUTS))
    rebuilt = np.stack([reconstruction.of(responses.to(x)[-1].values) for x in inputs])
    return correlation(within_border(inputs, reconstruction), within_border(rebuilt, reconstruction))
