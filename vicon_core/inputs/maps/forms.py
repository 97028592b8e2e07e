"""Tells which form a map is in, and turns each form into selectivity · exp(2iθ) or into ocularity.

`planes` is (rows, columns, planes), and `inside` is (rows, columns).
"""

import numpy as np

from .choices import Form

_COLOURFUL = 0.15
_CLEAR_LEAD = 2.0
"""How many times the evidence for one reading must exceed that for the other."""


def _steps(values: np.ndarray, inside: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The values at the two ends of each link between neighbours."""
    down, right = inside[1:] & inside[:-1], inside[:, 1:] & inside[:, :-1]
    return (
        np.concatenate([values[:-1][down], values[:, :-1][right]]),
        np.concatenate([values[1:][down], values[:, 1:][right]]),
    )


def from_hue(colours: np.ndarray) -> np.ndarray:
    """Red is 0°, green 60° and blue 120°. Pale or dark is unselective."""
    red, green, blue = np.moveaxis(colours.astype(np.float32), 2, 0)
    highest = np.maximum(np.maximum(red, green), blue)
    chroma = highest - np.minimum(np.minimum(red, green), blue)
    divisor = np.where(chroma > 0, chroma, 1)
    sixths = np.select(
        [highest == red, highest == green],
        [(green - blue) / divisor, (blue - red) / divisor + 2],
        (red - green) / divisor + 4,
    )
    return chroma * np.exp(np.complex64(1j * np.pi / 3) * sixths)


def has_many_hues(colours: np.ndarray, inside: np.ndarray) -> bool:
    """Whether a picture is colourful, and its colours go round the circle and not along one line."""
    polar = from_hue(colours)[inside]
    if not abs(polar).mean() > _COLOURFUL * colours[inside].max(1).mean():
        return False
    sixths = (np.angle(polar) * 3 / np.pi + 0.5) % 6
    shares = np.histogram(sixths, 6, (0, 6), weights=abs(polar))[0] / abs(polar).sum()
    return bool((shares > 0.03).sum() >= 5)


def from_responses(planes: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """The sum of each response times exp(2i · its stimulus's angle). A blank has the angle NaN."""
    shown = np.isfinite(angles)
    votes = np.exp(2j * angles[shown])
    # Where some orientations were shown more than others, an untuned response would vote for them.
    return planes[..., shown].astype(np.float32) @ (votes - votes.mean()).astype(np.complex64)


def even_angles(count: int, form: Form) -> np.ndarray:
    """The angles in radians of a stack that does not list them."""
    return np.arange(count) / count * (2 * np.pi if form == "directions" else np.pi)


def stack_form(planes: np.ndarray, inside: np.ndarray) -> Form | None:
    """Whether responses peak twice through the stack, as they do round 360°, or once; None if unclear."""
    if planes.shape[2] <= 4:
        return "orientations"
    once, twice = (
        from_responses(planes, even_angles(planes.shape[2], form))[inside].var()
        for form in ("orientations", "directions")
    )
    if max(once, twice) <= _CLEAR_LEAD * min(once, twice):
        return None
    return "directions" if twice > once else "orientations"


def is_cyclic(values: np.ndarray, inside: np.ndarray) -> bool:
    """Whether values leap between their highest and lowest about as often as they cross their middle."""
    low, high = np.percentile(values[inside], [0.5, 99.5])
    first, second = (2 * (end - low) / ((high - low) or 1) - 1 for end in _steps(values, inside))
    crosses = (first > 0) != (second > 0)
    step = abs(first - second)
    leaps = np.count_nonzero(step > 1.5)
    # Noise takes steps of every size, and sharp stripes leap but have no middle values.
    others = max(np.count_nonzero(crosses & (step < 0.5)), np.count_nonzero(abs(step - 0.6) < 0.15))
    return bool(leaps > 0.15 * others and (abs(first) < 0.5).mean() > 0.2)


def angle_form(values: np.ndarray) -> Form | None:
    """The unit in which the values span half a turn or a whole one; None if there is no such unit."""
    span = float(np.ptp(values))
    spans: dict[Form, tuple[float, ...]] = {
        "radians": (np.pi, 2 * np.pi),
        "degrees": (180, 360),
        "levels": (1, 255, 65535),
    }
    return next((form for form in spans if any(0.87 < span / full < 1.01 for full in spans[form])), None)


def from_angles(values: np.ndarray, inside: np.ndarray, form: Form) -> tuple[np.ndarray, str]:
    """The map, and a remark if its angles go round a whole turn."""
    values = values.astype(np.float32)
    if form == "levels":
        values = (values - values[inside].min()) * (np.pi / np.ptp(values[inside]))
    angles = np.radians(values) if form == "degrees" else values
    if np.ptp(angles[inside]) < 1.5 * np.pi:
        return np.exp(2j * angles), ""
    # A map of direction has lines along which it reverses. A doubled angle reverses only at points.
    change = np.cos(np.subtract(*_steps(angles, inside)))
    reversals = np.count_nonzero(change < np.cos(np.radians(150)))
    lesser_turns = np.count_nonzero(abs(change) < np.cos(np.radians(75)))
    if reversals > _CLEAR_LEAD * lesser_turns + 10:
        return np.exp(2j * angles), " that go round 360° and reverse along lines, so taken for directions"
    return np.exp(1j * angles), " that go round 360°, so taken for twice the orientation"


def from_shades(planes: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """Ocularity. Signed data keeps its zero; otherwise zero is midway between the eyes' shades."""
    values = planes[..., 0].astype(np.float32)
    if planes.shape[2] > 1:
        # The line through colour space from one eye's colour to the other's.
        sample = planes[inside][:: 1 + inside.size // 100_000]
        axis = np.linalg.eigh(np.cov(sample.T))[1][:, -1].astype(np.float32)
        values = planes @ (axis if axis.sum() > 0 else -axis)
    low, high = np.percentile(values[inside], [2, 98])
    return values if planes.shape[2] == 1 and low < 0 < high else values - np.float32(low + high) / 2
