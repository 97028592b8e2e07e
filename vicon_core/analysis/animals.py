"""Published values from animals, under the keys of our own measures."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AnimalValue:
    """One measure in one species."""

    measure: str
    """A key of the glossary."""
    species: str
    value: float
    source: str
    deviation: float | None = None
    """The standard deviation between maps, where it is known."""
    count: int | None = None
    """The number of maps or cells."""


_KASCHUBE = "Kaschube et al. 2010, Science 330:1113; from the points for each map that Topographica holds"
_CURVES = "Kaschube et al. 2010, Science 330:1113; the mean of the curve fitted to all three species"
_WIDTHS = "Visual Neuroscience 2017, 34:E007, table 4"
_RINGACH = "Ringach, Shapley and Hawken 2002, J Neurosci 22:5639; the median of their cells"
_THREE_SPECIES = "ferret, tree shrew and galago"

ANIMALS = (
    AnimalValue("pinwheel_density", "ferret", 3.12, _KASCHUBE, 0.32, 82),
    AnimalValue("pinwheel_density", "tree shrew", 3.13, _KASCHUBE, 0.18, 26),
    AnimalValue("pinwheel_density", "galago", 3.11, _KASCHUBE, 0.26, 9),
    AnimalValue("column_spacing_mm", "ferret", 0.86, _KASCHUBE, count=82),
    AnimalValue("column_spacing_mm", "tree shrew", 0.62, _KASCHUBE, count=26),
    AnimalValue("column_spacing_mm", "galago", 0.68, _KASCHUBE, count=9),
    AnimalValue("pinwheel_distance", _THREE_SPECIES, 0.35, _CURVES),
    AnimalValue("pinwheel_distance_same", _THREE_SPECIES, 0.50, _CURVES),
    AnimalValue("pinwheel_distance_opposite", _THREE_SPECIES, 0.38, _CURVES),
    AnimalValue("stripe_width_mm", "human", 0.84, _WIDTHS),
    AnimalValue("stripe_width_mm", "macaque", 0.53, _WIDTHS),
    AnimalValue("stripe_width_mm", "cat", 0.45, _WIDTHS),
    AnimalValue("stripe_width_mm", "ferret", 0.41, _WIDTHS),
    AnimalValue("circular_variance", "macaque", 0.61, _RINGACH, count=308),
    AnimalValue("tuning_width", "macaque", 23.5, _RINGACH, count=308),
)
"""Crossing angles and pinwheels at stripe centres are not here. The macaque favours right angles and the
centres (Obermayer and Blasdel 1993), but we have checked no figure for either."""


def animal_values(measure: str) -> list[AnimalValue]:
    """Every published value that we hold for a measure."""
    return [entry for entry in ANIMALS if entry.measure == measure]
