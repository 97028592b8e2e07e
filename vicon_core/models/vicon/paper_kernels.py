"""The paper's optimiser: one input an update, with the fastest neuron moving by exactly the step."""

from typing import NamedTuple

import numpy as np

from ...compiled import kernel, subroutine
from ...compiled.lanes import LANES, larger, largest, load, magnitude, multiply_add, smaller, spread, store
from ...inputs.retina_kernels import ATTEMPTS, Optics, World, draw
from .equations import LOWEST_BIAS
from .kernels import Lattice, Neurons, respond

_TINY = 1e-30


class Sheets(NamedTuple):
    """One value a neuron."""

    drive: np.ndarray  # w·X + b
    error: np.ndarray  # ‖r‖² − 2r·X
    energy: np.ndarray  # ‖X‖²
    slope: np.ndarray
    firing: np.ndarray


@subroutine
def _sweep(
    neurons: Neurons,
    sheets: Sheets,
    rates: tuple[float, float, float],
    last: np.ndarray,
    coming: np.ndarray,
    upward: bool,
) -> None:
    """Learn from the last input and project the coming one, in one pass through memory."""
    weights, references, biases = neurons
    drives, errors, energies, slopes, firings = sheets
    bias_rate, weight_rate, reference_rate = rates
    rows, blocks, field_rows, field_columns, _ = weights.shape
    for row in range(rows):
        y = rows - 1 - row if upward else row
        for block in range(blocks):
            neuron = (y * blocks + block) * LANES
            push = load(slopes, neuron) * -weight_rate
            pull = smaller(load(firings, neuron) * reference_rate, 1)
            bias = multiply_add(load(slopes, neuron), -bias_rate, load(biases, neuron))
            bias = larger(bias, LOWEST_BIAS)
            drive = error = energy = spread(0)
            at = neuron * field_rows * field_columns
            for i in range(field_rows):
                start = (y + i) * last.shape[1] + block * LANES
                for pixel in range(start, start + field_columns):
                    seen, x, r = load(last, pixel), load(coming, pixel), load(references, at)
                    w = multiply_add(push, seen, load(weights, at))
                    r = multiply_add(pull, seen - r, r)
                    store(weights, at, w)
                    store(references, at, r)
                    drive = multiply_add(w, x, drive)
                    error = multiply_add(r, multiply_add(x, -2, r), error)
                    energy = multiply_add(x, x, energy)
                    at += LANES
            store(biases, neuron, bias)
            store(drives, neuron, drive + bias)
            store(errors, neuron, error)
            store(energies, neuron, energy)


@subroutine
def step_rates(
    sheets: Sheets, residual_energies: np.ndarray, steps: tuple[float, float], pixels: int
) -> tuple[float, float, float]:
    """The rates at which the fastest bias, weight vector and reference vector move as asked."""
    _, errors, energies, slopes, firings = sheets
    step, reference_step = steps
    bias = weight = reference = spread(0)
    for at in range(0, slopes.size, LANES):
        slope, firing, energy = load(slopes, at), load(firings, at), load(energies, at)
        bias = larger(bias, magnitude(slope))
        weight = larger(weight, slope * slope * energy)
        reference = larger(reference, firing * firing * (load(residual_energies, at) + load(errors, at)))
    return (
        step / (largest(bias) + _TINY),
        step / ((largest(weight) / pixels + _TINY) ** 0.5),
        reference_step / ((largest(reference) / pixels + _TINY) ** 0.5),
    )


@kernel
def train(
    neurons: Neurons,
    lattice: Lattice,
    sheets: Sheets,
    world: World,
    optics: Optics,
    key: int,
    first: int,
    steps: tuple[float, float],
    inputs: np.ndarray,
    weighted_errors: np.ndarray,
) -> None:
    """Learn from one input for each entry of `weighted_errors`, and write its Σ firing · e there."""
    pixels = neurons.weights.shape[2] * neurons.weights.shape[3]
    rates, count, attempts = (0.0, 0.0, 0.0), len(weighted_errors), ATTEMPTS
    for n in range(count + 1):
        last, coming = inputs[n % 2], inputs[1 - n % 2]
        shown = n < count and draw(world, optics, key, first + n, attempts, coming)
        # Turning round at each end finds the rows that are still in cache.
        _sweep(neurons, sheets, rates, last, coming, n % 2 == 1)
        rates = (0.0, 0.0, 0.0)
        if shown:
            weighted_errors[n] = respond(lattice, sheets.drive, sheets.error, sheets.slope, sheets.firing)
            rates = step_rates(sheets, sheets.energy, steps, pixels)
