"""What is kept of each map: its measures, and a picture of it at a common scale."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ..analysis.controls import band_pass_noise
from ..analysis.layout import Layout, OrientationLayout, StripeLayout
from ..models.capabilities import EyeShares, OrientationMap, Pixels, Sheet
from ..models.derive import complete
from ..models.measures import measure_sheet
from ..plots.plot import Image
from ..views.parts import balanced
from .entrants import has_map

PERIODS_SHOWN = 4
_NOISE_SHAPE = 128, 128
_NOISE_SPACING = 16
_WIDEST_PICTURE = 160


@dataclass(frozen=True, eq=False)
class Score:
    """One map's measures. `remark` says why any are missing."""

    measures: Mapping[str, float] = field(default_factory=dict)
    remark: str = ""
    failed: bool = False
    orientation: Image | None = None
    stripes: Image | None = None
    from_animal: bool = False

    @classmethod
    def of(cls, sheet: Sheet, measures: Mapping[str, float]) -> Self:
        """The score of a sheet whose measures are known."""
        if not has_map(sheet):
            return cls(measures, "It has neither an orientation map nor stripes.")
        remarks = [
            f"It has no {what} to measure: {sheet[kind].doubt}."
            for what, kind in (("columns", OrientationLayout), ("stripes", StripeLayout))
            if kind in sheet and sheet[kind].doubt
        ]
        return cls(
            measures,
            " ".join(remarks),
            orientation=_orientation_picture(sheet) if OrientationMap in sheet else None,
            stripes=_stripes_picture(sheet) if EyeShares in sheet else None,
            from_animal=Pixels in sheet,
        )


def noise_score(seed: int) -> Score:
    """The control: an orientation map and stripes of band-pass noise, which know nothing of each other."""
    polar, eyes = (band_pass_noise(_NOISE_SHAPE, _NOISE_SPACING, 2 * seed + number) for number in (0, 1))
    size = abs(polar)
    preferences = OrientationMap(np.angle(polar) / 2 % np.pi, size / size.max(), np.ones_like(size))
    shares = EyeShares.from_ocularity(eyes.real / abs(eyes.real).max())
    sheet = complete(Sheet("noise", _NOISE_SHAPE, preferences, shares, wraps=True))
    return Score.of(sheet, measure_sheet(sheet))


def _shown(layout: Layout) -> tuple[slice, slice]:
    """A square a few periods wide, as near to the middle as lies within the map; or all of a smaller map."""
    from scipy.ndimage import uniform_filter

    shape = np.array(layout.sheet.shape)
    side = int(shape.min() if layout.doubt else min(round(PERIODS_SHOWN * layout.spacing), shape.min()))
    cover = uniform_filter(layout.sheet.inside.astype(float), side, mode="constant")
    centres = np.argwhere(cover >= cover.max() - 1e-9)
    centre = centres[np.square(centres - shape / 2).sum(1).argmin()]
    top, left = np.clip(centre - side // 2, 0, shape - side)
    step = -(-side // _WIDEST_PICTURE)
    return np.s_[top : top + side : step, left : left + side : step]


def _orientation_picture(sheet: Sheet) -> Image:
    preferences = sheet[OrientationMap]
    shown = _shown(sheet[OrientationLayout])
    return Image(np.degrees(preferences.angle[shown]), (0, 180), "hues", polar=preferences.polar[shown])


def _stripes_picture(sheet: Sheet) -> Image:
    ocularity = sheet[EyeShares].ocularity[_shown(sheet[StripeLayout])].copy()
    return Image(ocularity, balanced(np.nan_to_num(ocularity), 95), "eyes")
