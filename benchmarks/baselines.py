"""The paper's update as a user would write it: in plain NumPy, and as one compiled JAX scan."""

import time
from typing import Any

import numpy as np

from tests import oracle
from vicon_core import Experiment, Simulation
from vicon_core.inputs.scale import resized
from vicon_core.models.vicon.equations import Equations

UPDATES = 1500


def _parts(experiment: Experiment) -> tuple[Equations, dict[str, np.ndarray], oracle.Retina]:
    image = resized(experiment.images[0].brightness(), 2) if experiment.images else None
    state = {name: array.copy() for name, array in Simulation(experiment).snapshot.arrays.items()}
    return Equations(experiment.model), state, oracle.Retina(experiment.model, image)


def numpy_seconds(experiment: Experiment) -> float:
    """For one update, with its input drawn."""
    (equations, state, retina), began = _parts(experiment), time.perf_counter()
    for _ in range(UPDATES):
        equations.update(state, np.ascontiguousarray(experiment.model.patches(retina.draw())))
    return (time.perf_counter() - began) / UPDATES


def jax_seconds(experiment: Experiment) -> float:
    """For one update. Inputs are drawn beforehand and not timed, which favours this baseline."""
    import jax
    import jax.numpy as jnp

    (equations, start, retina), settings = _parts(experiment), experiment.model
    step, window, leak = settings.step, equations.N, equations.L
    pixel_numbers = np.arange(np.prod(settings.retina)).reshape(settings.retina)
    places = settings.patches(pixel_numbers).reshape(*settings.sheet, -1)

    def update(state: Any, x: Any) -> Any:
        (weights, references, biases), fields = state, x.ravel()[places]
        rate = jax.nn.sigmoid((weights * fields).sum(-1) + biases) + 1e-15
        total = window @ rate
        p = rate * (window.T @ (1 / total))
        error = (references * (references - 2 * fields)).sum(-1)
        leaked = leak @ error
        inhibition = rate * (window.T @ (window @ (rate * leaked) / total / total))
        slope, posterior = (p * leaked - inhibition) * (1 - rate), leak.T @ p
        energy, pixels = (fields * fields).sum(-1), fields.shape[-1]
        miss_rms = jnp.sqrt(jnp.maximum(energy + error, 0) / pixels)
        push = slope * step / ((abs(slope) * jnp.sqrt(energy / pixels)).max() + 1e-30)
        pull = jnp.minimum(posterior * 3 * step / ((posterior * miss_rms).max() + 1e-30), 1)
        references = references + pull[..., None] * (fields - references)
        return (
            weights - push[..., None] * fields,
            references,
            biases - slope * step / (abs(slope).max() + 1e-30),
        ), None

    train = jax.jit(lambda state, inputs: jax.lax.scan(update, state, inputs)[0])
    inputs = jnp.asarray(np.stack([retina.draw() for _ in range(UPDATES)]))
    first = start["weights"].reshape(places.shape), start["references"].reshape(places.shape), start["biases"]
    state = jax.block_until_ready(train(first, inputs))
    began = time.perf_counter()
    jax.block_until_ready(train(state, inputs))
    return (time.perf_counter() - began) / UPDATES
