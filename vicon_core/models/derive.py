"""What follows from what a sheet offers: fields give orientation and ocularity, and responses give tuning."""

import math
from functools import cache, partial

import numpy as np

from ..analysis import codes, complex_cells, ocularity, orientation, planes
from ..analysis.layout import JointLayout, OrientationLayout, StripeLayout
from ..analysis.sheet_map import SheetMap
from ..inputs.stimuli import stimulus
from ..parameters import Pair
from .capabilities import (
    EyeShares,
    Fields,
    Firing,
    OrientationMap,
    OrientationTuning,
    Readings,
    Responses,
    Sheet,
    Sight,
    Tuning,
    TuningCurves,
)

_ANGLES = np.linspace(0, 180, 12, endpoint=False)
_PHASES = (0, 90, 180, 270)
_WAVELENGTHS = (4.0, 8.0, 16.0)
_SAMPLED_NEURONS = 400_000
_TUNED_NEURONS = 48


def complete(sheet: Sheet) -> Sheet:
    """Add whatever can be derived and is not on offer already."""
    if Fields in sheet:
        fields = sheet[Fields]
        if fields.eyes > 1:
            sheet.derive(EyeShares, _shares_of_fields)
        if fields.oriented:
            sheet.derive(OrientationMap, _orientation_of_fields)
            sheet.derive(Tuning, lambda whole: Tuning(partial(field_tuning, fields, whole.shape)))
    if Responses in sheet:
        sheet.derive(Firing, _firing)
    if Responses in sheet and Sight in sheet and Fields not in sheet:
        answers = cache(partial(_grating_answers, sheet[Sight], sheet[Responses]))
        sheet.derive(OrientationMap, lambda _: _orientation_of_answers(answers()))
        sheet.derive(Tuning, lambda _: Tuning(lambda neuron: _tuning_of_answers(answers(), neuron)))
    _derive_layouts(sheet)
    for other in sheet[Readings].others.values() if Readings in sheet else ():
        complete(other)
    return sheet


def _derive_layouts(sheet: Sheet) -> None:
    if EyeShares in sheet:
        sheet.derive(StripeLayout, lambda s: StripeLayout(SheetMap.of(s[EyeShares].ocularity, wraps=s.wraps)))
    if OrientationMap in sheet and Tuning in sheet:
        sheet.derive(OrientationTuning, _sampled_tuning)
    if OrientationMap in sheet and sheet.topographic:
        sheet.derive(OrientationLayout, lambda s: orientation.layout_of(s[OrientationMap], s.wraps))
        if EyeShares in sheet and not sheet.is_line:
            sheet.derive(JointLayout, lambda s: JointLayout(s[OrientationLayout], s[StripeLayout]))


def _sampled_tuning(sheet: Sheet) -> OrientationTuning:
    """The curves of a fixed sample of the neurons that are not blank, each through its best eye."""
    tuned = np.argwhere(sheet[OrientationMap].strength >= orientation.BLANK_STRENGTH)
    # Fields are all tried with the same gratings, whatever stimuli a model's inspector prefers.
    tuning_of = partial(field_tuning, sheet[Fields], sheet.shape) if Fields in sheet else sheet[Tuning].of
    curves = []
    for row, column in np.random.default_rng(0).permutation(tuned)[:_TUNED_NEURONS].tolist():
        if tuning := tuning_of((row, column)).get("Orientation"):
            curves.append(max(tuning.answers.values(), key=np.max)[tuning.x < 180].clip(0))
    return OrientationTuning(np.array(curves) if curves else np.zeros((0, len(_ANGLES))))


def on_grid(values: np.ndarray, shape: Pair) -> np.ndarray:
    """One entry a neuron, laid in rows. Spare places hold NaN."""
    spare = math.prod(shape) - len(values)
    if spare:
        values = np.concatenate([values, np.full((spare, *values.shape[1:]), np.nan, np.float32)])
    return values.reshape(*shape, *values.shape[1:])


def sample_size(sheet: Sheet) -> int:
    """How many fresh inputs a measure of responses can afford."""
    return int(np.clip(_SAMPLED_NEURONS // math.prod(sheet.shape) // 4, 2, 32))


def field_of(fields: Fields, shape: Pair, neuron: Pair) -> np.ndarray:
    """(planes, height, width) for the neuron at this place, or for the last if the place is spare."""
    return fields.values[min(neuron[0] * shape[1] + neuron[1], len(fields.values) - 1)]


def each_eye(fields: Fields, shape: Pair, neuron: Pair) -> dict[str, np.ndarray]:
    """One neuron's field for each of the interleaved eyes, with NaN at the other eyes' pixels."""
    field = planes.principal_plane(field_of(fields, shape, neuron)[None])[0]
    classes = ocularity.pixel_classes(field.shape, fields.eyes).T.reshape(fields.eyes, *field.shape)
    own = np.roll(classes, sum(neuron) if fields.retinotopic else 0, axis=0) > 0
    return dict(zip(ocularity.eye_names(fields.eyes), np.where(own, field, np.nan), strict=True))


def field_tuning(fields: Fields, shape: Pair, neuron: Pair) -> dict[str, TuningCurves]:
    """A linear field's answer to gratings at their best phase, for each eye."""
    angles = np.linspace(0, np.pi, 37)
    frequencies = np.linspace(0.01, 0.5 if fields.eyes == 1 else 0.35, 40)
    by_angle, by_frequency = {}, {}
    for name, field in each_eye(fields, shape, neuron).items():
        centred = np.nan_to_num(field - np.nanmean(field))
        answers = complex_cells.amplitude_tuning(centred, angles, frequencies)
        best_angle, best_frequency = np.unravel_index(answers.argmax(), answers.shape)
        by_angle[name] = answers[:, best_frequency]
        by_frequency[name] = answers[best_angle]
    return {
        "Orientation": TuningCurves(np.degrees(angles), by_angle, "degrees", "drive"),
        "Frequency": TuningCurves(frequencies, by_frequency, "cycles per pixel", "drive"),
    }


def overlaid(fields: Fields, shape: Pair, output: np.ndarray) -> np.ndarray:
    """The sum of grey fields, each at its place on the retina and weighted by its neuron's output."""
    laid_out = on_grid(fields.values[:, 0], shape)
    return codes.reconstruct(output, laid_out) if fields.retinotopic else np.tensordot(output, laid_out, 2)


def _shares_of_fields(sheet: Sheet) -> EyeShares:
    fields = sheet[Fields]
    laid_out = on_grid(fields.values[:, 0], sheet.shape)
    return EyeShares(ocularity.eye_shares(laid_out, fields.eyes, fields.gain, fields.retinotopic))


def _orientation_of_fields(sheet: Sheet) -> OrientationMap:
    fields = sheet[Fields]
    listed = orientation.measure_fields(planes.principal_plane(fields.values), fields.eyes)
    parts = (listed.angle, listed.selectivity, listed.strength)
    angle, selectivity, strength = (on_grid(part, sheet.shape) for part in parts)
    return OrientationMap(angle, selectivity, strength, listed.least_selectivity)


def _firing(sheet: Sheet) -> Firing:
    responses = sheet[Responses]
    return Firing.of(responses.to(x)[-1].values for x in responses.fresh_inputs(sample_size(sheet)))


def _grating_answers(sight: Sight, responses: Responses) -> np.ndarray:
    """(angles, rows, columns): the output at the best phase, at each neuron's best wavelength."""

    def answer(angle: float, wavelength: float, phase: float) -> np.ndarray:
        pattern = stimulus("grating", sight.window, angle, wavelength, phase)
        return responses.to(sight.of_pattern(np.stack([pattern] * sight.eyes)))[-1].values

    answers = np.array(
        [
            [np.max([answer(angle, wavelength, phase) for phase in _PHASES], axis=0) for angle in _ANGLES]
            for wavelength in _WAVELENGTHS
        ]
    )
    best = answers.max(1).argmax(0)
    return np.take_along_axis(answers, best[None, None], axis=0)[0].clip(0)


def _orientation_of_answers(answers: np.ndarray) -> OrientationMap:
    votes = np.tensordot(np.exp(2j * np.radians(_ANGLES)), answers, 1)
    peaks = answers.max(0)
    strength = np.minimum(peaks / max(np.percentile(peaks, 75), 1e-30), 1)
    return OrientationMap(np.angle(votes) / 2 % np.pi, abs(votes) / (answers.sum(0) + 1e-30), strength)


def _tuning_of_answers(answers: np.ndarray, neuron: Pair) -> dict[str, TuningCurves]:
    own = answers[:, neuron[0], neuron[1]]
    closed = {"response": np.append(own, own[0])}
    return {"Orientation": TuningCurves(np.append(_ANGLES, 180), closed, "degrees", "response")}
