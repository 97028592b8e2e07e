"""Round numbers to mark along an axis or a colour key."""

import math

Range = tuple[float, float]
Ticks = dict[float, str]


def round_step(least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is at least `least`."""
    decade = 10.0 ** math.floor(math.log10(least))
    return next(decade * step for step in (1, 2, 5, 10) if decade * step >= least * 0.999)


def _multiples(limits: Range, step: float) -> list[float]:
    low, high = sorted(limits)
    return [n * step for n in range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)]


def _written(value: float, step: float) -> str:
    if value and not 1e-5 <= step < 1e7:
        digits = max(0, math.floor(math.log10(abs(value)) + 1e-9) - math.floor(math.log10(step) + 1e-9))
        mantissa, exponent = f"{value:.{digits}e}".split("e")
        text = f"{mantissa}e{int(exponent)}"
    else:
        decimals = max(0, -math.floor(math.log10(step) + 1e-9)) if value else 0
        text = f"{value:{',' if step >= 1000 else ''}.{decimals}f}"
    return text.replace("-", "−")


def linear_ticks(limits: Range, most: float, whole: bool = False) -> Ticks:
    """Ticks that cut the range into at most `most` steps, unless that would leave fewer than two."""
    reach = abs(limits[1] - limits[0])
    if not 0 < reach < math.inf:
        return {limits[0]: f"{limits[0]:.3g}"}
    least = 1 if whole else 0
    step = round_step(max(reach / max(most, 1), least))
    while len(_multiples(limits, step)) < 2 and step > least:
        step = round_step(step / 2.6)
    return {value: _written(value, step) for value in _multiples(limits, step)}


def log_ticks(limits: Range, most: float) -> Ticks:
    """Powers of ten; or evenly stepped values, where the range holds fewer than two."""
    exponents = math.log10(limits[0]), math.log10(limits[1])
    if len(_multiples(exponents, 1)) < 2:
        return linear_ticks(limits, min(most, 3))
    powers = [10.0 ** round(exponent) for exponent in linear_ticks(exponents, most, whole=True)]
    return {power: _written(power, power) for power in powers}
