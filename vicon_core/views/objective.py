"""What training is improving, against time."""

import numpy as np

from ..plots.plot import Curve, Plot
from .scene import Scene, view
from .stages import timeline_panel


def _smoothed(values: np.ndarray) -> np.ndarray:
    """The mean of up to nine records, over a window that stays centred."""
    at = np.arange(len(values))
    sums = np.concatenate([[0], np.cumsum(values)])
    reach = np.minimum(4, np.minimum(at, at[::-1]))
    return (sums[at + reach + 1] - sums[at - reach]) / (2 * reach + 1)


def _units(scene: Scene, counts: np.ndarray) -> np.ndarray:
    """Each record's unit: the mean of its stages' units, as a stage may begin between two records."""
    experiment = scene.experiment
    starts = [0, *(stage.at for stage in experiment.stages)]
    units = [scene.model.at_stage(experiment.changes_at(start)).objective_unit() for start in starts]
    ends = [*starts, max(experiment.updates, starts[-1] + 1)]
    sums = np.concatenate([[0], np.cumsum(np.diff(ends) * units)])
    edges = np.concatenate([[0], counts])
    return np.diff(np.interp(edges, ends, sums)) / np.diff(edges)


@view("objective", "Objective", "side", None)
def objective(scene: Scene) -> Plot:
    """What training is improving, averaged over recent inputs. Shading marks the stages."""
    history = scene.run.history
    counts, values = history[history[:, 0] <= scene.snapshot.count].T
    if scene.experiment.stages:
        values = values / _units(scene, counts)
    layers = {
        "recorded": Curve(counts / 1000, values, colour="faint"),
        "objective": Curve(counts / 1000, _smoothed(values)),
    }
    panel = timeline_panel(scene, "How learning is going", layers, scene.settings.objective)
    return Plot("Objective", {"objective": panel})
