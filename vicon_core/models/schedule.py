"""Batches and falling rates, as functions of the input count alone."""

FLOOR = 0.02


def batches(start: int, stop: int, size: int) -> range:
    """The batches that inputs `start` to `stop` complete. One that is part full waits for the rest."""
    return range(start // size, stop // size)


def annealing(count: int, horizon: int, hold: float = 0.0) -> float:
    """1 for the first `hold` of the horizon, then falling in a line to a floor, where it stays."""
    return min(1.0, max(FLOOR, (1 - count / horizon) / (1 - hold)))
