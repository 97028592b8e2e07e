"""What templates of optic flow are like. Templates are (units, 2, side, side): rightward, then upward."""

import numpy as np

MOTIONS = ("translation", "expansion", "rotation")


def extent(templates: np.ndarray) -> np.ndarray:
    """The share of the view that each template covers: 1 if its speed is the same everywhere."""
    energy = np.square(templates).sum(1).reshape(len(templates), -1)
    return np.square(energy.sum(1)) / (energy.shape[1] * np.square(energy).sum(1) + 1e-30)


def coherence(templates: np.ndarray) -> np.ndarray:
    """1 if all of a template's arrows lie along one axis, and 0 if they favour none."""
    arrows = templates[:, 0] + 1j * templates[:, 1]
    return abs(np.square(arrows).sum((1, 2))) / (np.square(abs(arrows)).sum((1, 2)) + 1e-30)


def matches(templates: np.ndarray) -> dict[str, np.ndarray]:
    """For each of `MOTIONS`, the cosine between each template and the best such flow of the whole view."""
    side = templates.shape[-1]
    down, right = np.indices((side, side)) - (side - 1) / 2
    still, moving = np.zeros((side, side)), np.ones((side, side))
    families = ([(moving, still), (still, moving)], [(right, -down)], [(down, right)])
    flat = _unit_rows(templates)
    return {
        motion: np.linalg.norm(flat @ _unit_rows(np.array(family)).T, axis=1)
        for motion, family in zip(MOTIONS, families, strict=True)
    }


def _unit_rows(fields: np.ndarray) -> np.ndarray:
    flat = fields.reshape(len(fields), -1)
    return flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-30)


def summarise(templates: np.ndarray, components: np.ndarray) -> dict[str, float]:
    """The templates' median extent and coherence, beside those of the principal components."""
    return {
        "flow_extent": float(np.median(extent(templates))),
        "flow_extent_pca": float(np.median(extent(components))),
        "flow_coherence": float(np.median(coherence(templates))),
        "flow_coherence_pca": float(np.median(coherence(components))),
    }
