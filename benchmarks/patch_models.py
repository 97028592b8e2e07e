"""The time that our patch models take to reach each peer's final objective, on fresh patches.

Everyone gets the same whitened training set and one thread. Our time is that of the shortest whole
run, from a ladder of lengths, that gets there.
"""

import time
import warnings
from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

from vicon_core import Experiment, Simulation
from vicon_core.models.patch import sparse_coding, topographic
from vicon_core.randomness import Purpose, generator

from .report import row, table

Score = Callable[[np.ndarray], float]
ICA_TOLERANCE = 0.05


def ica_score(unmixing: np.ndarray, fresh: np.ndarray) -> float:
    """−log |det W| + Σ E log cosh, with each row at its best scale."""
    outputs, scales = fresh @ unmixing.T.astype(np.float32), np.ones(len(unmixing), np.float32)
    scales /= outputs.std(0)
    for _ in range(15):
        scales /= (np.tanh(outputs * scales) * outputs * scales).mean(0) ** 0.7
    cost = (np.logaddexp(outputs * scales, -outputs * scales) - np.log(2)).mean(0, dtype=float).sum()
    return float(cost - np.linalg.slogdet(unmixing.astype(float) * scales[:, None])[1])


def picard(data: np.ndarray) -> np.ndarray:
    from picard import picard

    return picard(
        data.T.astype(float),
        ortho=False,
        extended=False,
        whiten=False,
        centering=False,
        tol=1e-3,
        max_iter=200,
        random_state=0,
    )[1]


def mne_infomax(data: np.ndarray) -> np.ndarray:
    from mne.preprocessing import infomax

    return infomax(data.astype(float), extended=False, rng=np.random.default_rng(0), verbose="error")


def scikit_learn(data: np.ndarray, units: int, sparseness: float) -> np.ndarray:
    from sklearn.decomposition import MiniBatchDictionaryLearning

    learner = MiniBatchDictionaryLearning(
        units,
        alpha=sparseness,
        batch_size=256,
        max_iter=3,
        fit_algorithm="cd",
        transform_max_iter=30,
        max_no_improvement=None,
        tol=0,
        random_state=0,
    )
    return learner.fit(data).components_


def spams_dictionary(data: np.ndarray, units: int, sparseness: float) -> np.ndarray:
    import spams

    return spams.trainDL(
        np.asfortranarray(data.T),
        K=units,
        lambda1=sparseness,
        batchsize=256,
        iter=1000,
        numThreads=1,
        verbose=False,
    ).T


def full_batch_topographic(data: np.ndarray, grid: tuple[int, int], iterations: int = 300) -> np.ndarray:
    """Gradient descent on all patches. Every fifth step tries half and twice the step size."""

    def orthogonal(matrix: np.ndarray) -> np.ndarray:
        left, _, right = np.linalg.svd(matrix)
        return left @ right

    def cost(matrix: np.ndarray) -> float:
        return float(
            np.sqrt(topographic.EPSILON + topographic.pooled((matrix @ data.T) ** 2, grid, 3)).mean()
        )

    unmixing, step = (
        orthogonal(np.random.default_rng(0).standard_normal((data.shape[1],) * 2, np.float32)),
        100.0,
    )
    for iteration in range(iterations):
        gradient = topographic.cost_and_gradient(unmixing, data, grid, 3)[1]
        if iteration % 5 == 0:
            step = min(
                (step / 2, step, step * 2), key=lambda size: cost(orthogonal(unmixing - size * gradient))
            )
        unmixing = orthogonal(unmixing - step * gradient)
    return unmixing


def race(
    experiment: Experiment, learnt: str, peers: dict[str, Callable], score: Callable, tolerance: float = 0
) -> None:
    start = Simulation(experiment)
    model, arrays = start.model, start.snapshot.arrays
    data = model.training_set(arrays)
    fresh = model.source.sample(generator(0, Purpose.EVALUATION), 20_000) @ arrays["whitening"].T
    for name, peer in peers.items():
        began = time.perf_counter()
        with warnings.catch_warnings(action="ignore"):
            result = peer(data)
        seconds, goal = time.perf_counter() - began, score(result, fresh)
        for step in range(18):
            ours = Simulation(
                experiment.with_changes(updates=round(20_000 * 2 ** (step / 2))), model=model
            ).train()
            reached = score(ours.snapshot.arrays[learnt], fresh)
            if reached <= goal + tolerance:
                break
        ratio = f"{seconds / ours.train_seconds:.1f}×" if reached <= goal + tolerance else "not reached"
        row(name, f"{goal:.3f}", f"{seconds:.1f} s", f"{reached:.3f}", f"{ours.train_seconds:.2f} s", ratio)


def main() -> None:
    coding, grid = Experiment.preset("sparse-coding").model, Experiment.preset("topographic-ica").model.grid

    def lasso_score(basis: np.ndarray, fresh: np.ndarray) -> float:
        basis, fresh, cost = basis.astype(np.float32), fresh[:5000], ("laplace", coding.sparseness)
        return sparse_coding.cost_and_gradient(
            basis, fresh, sparse_coding.infer(basis, fresh, *cost, 200), *cost
        )[0]

    def topographic_score(unmixing: np.ndarray, fresh: np.ndarray) -> float:
        return topographic.cost_and_gradient(unmixing, fresh, grid, 3)[0]

    dictionaries = {
        "scikit-learn": lambda data: scikit_learn(data, coding.units, coding.sparseness),
        "SPAMS": lambda data: spams_dictionary(data, coding.units, coding.sparseness),
    }
    full_batch = {"full-batch topographic ICA": lambda data: full_batch_topographic(data, grid)}
    table("peer", "its objective", "its time", "our objective", "our time", "ratio")
    import spams  # noqa: F401 (loaded first, so that the limit reaches its own BLAS)

    with threadpool_limits(1):
        # Each peer meets the density that it uses itself.
        race(
            Experiment.preset("infomax", density="laplace"),
            "unmixing",
            {"Picard": picard},
            ica_score,
            ICA_TOLERANCE,
        )
        race(Experiment.preset("infomax"), "unmixing", {"MNE infomax": mne_infomax}, ica_score, ICA_TOLERANCE)
        race(Experiment.preset("sparse-coding"), "basis", dictionaries, lasso_score)
        race(Experiment.preset("topographic-ica"), "unmixing", full_batch, topographic_score)


if __name__ == "__main__":
    main()
