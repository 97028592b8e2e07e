"""The exponential function, on lanes."""

from . import subroutine
from .lanes import Lanes, floor, multiply_add, two_to_the


@subroutine
def exponential(power: Lanes) -> Lanes:
    """e to this power, which must lie within ±80."""
    exponent = power * 1.4426950408889634
    whole = floor(exponent + 0.5)
    x = (exponent - whole) * 0.6931471805599453
    series = multiply_add(multiply_add(multiply_add(x, 1 / 720, 1 / 120), x, 1 / 24), x, 1 / 6)
    series = multiply_add(multiply_add(multiply_add(series, x, 1 / 2), x, 1), x, 1)
    return series * two_to_the(whole)
