"""The measures that any sheet gets, according to what it offers."""

import numpy as np

from ..analysis import ocularity, orientation, tuning
from ..analysis.layout import JointLayout, OrientationLayout, StripeLayout
from .capabilities import (
    EyeShares,
    Firing,
    OrientationMap,
    OrientationTuning,
    Pixels,
    PredictedWavelength,
    Reconstruction,
    Responses,
    Sheet,
    Silent,
)
from .derive import sample_size

_REBUILT_INPUTS = 8
_LENGTHS = ("column_spacing", "wavelength", "stripe_width")
_OF_NEURONS_ONLY = (
    "amplitude",
    "edge_measure",
    "selectivity",
    "blank_share",
    "neighbour_difference",
    "orientation_bias",
    "weave",
)
"""In a picture of cortex, these would describe the picture and its filters."""


def measure_sheet(sheet: Sheet) -> dict[str, float]:
    """Summary numbers. One that would mean nothing is left out, or is NaN."""
    measures = {}
    if Firing in sheet:
        measures["active_share"] = sheet[Firing].active_share
    if EyeShares in sheet:
        measures |= _eye_measures(sheet)
    if EyeShares in sheet and Silent in sheet:
        silent, left = sheet[Silent].neurons, sheet[EyeShares].values.argmax(0) == 0
        measures |= {"left_territory": float((left & ~silent).mean()), "silent_share": float(silent.mean())}
    if PredictedWavelength in sheet:
        measures["predicted_wavelength"] = sheet[PredictedWavelength].value
    if OrientationMap in sheet:
        measures |= _orientation_measures(sheet)
    if JointLayout in sheet:
        measures |= sheet[JointLayout].measures()
    if Responses in sheet and Reconstruction in sheet:
        measures["reconstruction_correlation"] = _reconstruction_correlation(sheet)
    if Pixels in sheet:
        measures = {key: value for key, value in measures.items() if key not in _OF_NEURONS_ONLY}
        if size := sheet[Pixels].size:
            measures |= {f"{key}_mm": size * measures[key] for key in _LENGTHS if key in measures}
    return measures


def _eye_measures(sheet: Sheet) -> dict[str, float]:
    shares, layout = sheet[EyeShares], sheet[StripeLayout]
    measures = layout.measures() | ocularity.summarise_shares(shares.values, shares.separate)
    if not layout.doubt:
        measures["squareness"] = ocularity.squareness(shares.values[0])
        if min(sheet.shape) >= ocularity.LEAST_SIDE:
            measures["edge_measure"] = ocularity.edge_measure(shares.ocularity)
    return measures


def _orientation_measures(sheet: Sheet) -> dict[str, float]:
    preferences = sheet[OrientationMap]
    measures = orientation.summarise_neurons(preferences)
    if OrientationLayout in sheet:
        measures["neighbour_difference"] = orientation.neighbour_difference(preferences.angle, sheet.wraps)
        measures["blank_share"] = float((preferences.strength < orientation.BLANK_STRENGTH).mean())
        measures |= sheet[OrientationLayout].measures()
    if OrientationTuning in sheet and measures["selectivity"] >= preferences.least_selectivity:
        curves = sheet[OrientationTuning].curves
        if len(answering := curves[curves.any(1)]):
            measures["tuning_width"] = float(np.median(tuning.bandwidth(answering)))
            measures["circular_variance"] = float(np.median(tuning.circular_variance(answering)))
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
