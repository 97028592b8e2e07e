"""Opens a map that was measured in an animal, as an experiment like any other."""

from pathlib import Path

import numpy as np

from .analysis.layout import Layout
from .analysis.ocularity import squareness
from .analysis.sheet_map import SheetMap
from .analysis.spacing import HIGH_PASS
from .errors import ViconError
from .experiment import Experiment
from .inputs.maps import KINDS, Form, Kind, MapFile, read_map
from .inputs.recording import Recording
from .models.measured import MeasuredSettings

_LOW_PASS = 0.25
"""In periods. It takes out most noise, and leaves the pinwheel plateau whole."""
_TWO_SHADES = 0.87
"""The squareness above which stripes are a drawing, whose broad patches are real."""
_WIDEST_RING = 1.4
_LEAST_FALL = 9
"""A photograph's power falls about 4 times in an octave, and a map's falls 10 to 60 times beyond its ring."""
_LEAST_RISE_AND_FALL = 20
_LEAST_STRIPES = 3


def open_map(
    source: str | Path | np.ndarray,
    kind: Kind | None = None,
    *,
    mask: str | Path | np.ndarray | None = None,
    pixel_size: float | None = None,
    form: Form | None = None,
    variable: str | None = None,
) -> Experiment:
    """An experiment with nothing to train, which holds the map in a file or an array.

    `kind` is "orientation" or "eyes". `mask` is a file or an array that is true within the map, and
    `pixel_size` is in millimetres. `form` says what the values are, and `variable` which array of the file
    is the map. What is not given is worked out, and the experiment's `description` says how. An
    `AmbiguousMapError` lists the choices where that cannot be done.

    `Simulation(open_map(...)).measures()` gives the measures. The filters are the parameters `high_pass`
    and `low_pass`, and start at values that suit the map's period.
    """
    found = read_map(source, kind, form=form, variable=variable, mask=mask)
    layout = Layout(SheetMap.of(found.values).levelled())
    if form is None and (flaw := _flaw(layout)):
        wanted = (
            KINDS["orientation" if np.iscomplexobj(found.values) else "eyes"] if kind else "a cortical map"
        )
        raise ViconError(
            f"{found.name} does not look like {wanted}: {flaw}. To open it even so, say what form it is in."
        )
    reading = found.account
    if pixel_size is not None and found.pixel_size:
        reading += f" The pixel size that was given, {1000 * pixel_size:.4g} µm, is used instead."
    size = pixel_size if pixel_size is not None else float(f"{found.pixel_size or 0:.4g}")
    settings = {"reading": reading, "pixels": found.values.size, "pixel_size": size}
    return Experiment(
        title=Path(found.name).stem,
        description=reading,
        updates=0,
        recordings=(Recording(found.name, found.values),),
        model=MeasuredSettings.checked(settings | _filters(found, layout)),
    )


def _flaw(layout: Layout) -> str:
    """Why this is more like a photograph, a texture or noise than a map; empty if it is not."""
    if layout.doubt:
        return layout.doubt
    ring = layout.ring
    noise = ring.power[len(ring.power) // 2 :].min()
    broader, at_ring, finer = (
        np.interp(np.linspace(*band, 30) / ring.wavelength, ring.frequencies, ring.power - noise).mean()
        for band in ((0.25, 0.5), (0.8, 1.2), (1.8, 2.4))
    )
    has_ring = ring.width <= _WIDEST_RING and at_ring > _LEAST_FALL * finer
    if np.isrealobj(layout.sheet.values):
        # Any grey picture could be stripes, so it needs more evidence than angles or responses do.
        if layout.periods_across < _LEAST_STRIPES:
            return f"no pattern in it repeats {_LEAST_STRIPES} times"
        has_ring &= at_ring > broader and at_ring**2 > _LEAST_RISE_AND_FALL * broader * finer
    return "" if has_ring else "its spectrum has no ring, so it has no columns"


def _filters(found: MapFile, layout: Layout) -> dict[str, float]:
    if layout.doubt:
        return {}
    period = layout.ring.wavelength
    is_drawing = np.isrealobj(found.values) and squareness(found.values) > _TWO_SHADES
    return {
        "high_pass": 0 if is_drawing else round(HIGH_PASS * period),
        "low_pass": round(_LOW_PASS * period, 1),
    }
