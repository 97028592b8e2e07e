"""How Kohonen's map and the elastic net work."""

from functools import partial

import numpy as np

from ..explanation import THEN, Example, Explanation, Formula, Graph, Illustration, Learnt, Neurons, Page
from ..explanation.exhibits import block_around
from . import equations
from .equations import COSINE, EYE, SINE, X, Y
from .net import FoldedNet

_POINTS = {
    r"\mathbf{v}": "the stimulus: a point with five features",
    r"\mathbf{w}": "the point that a neuron prefers",
}
_CLOSE_UP = 40


def explain_kohonen(width: float, rate: float) -> Explanation:
    """For a neighbourhood of this `width`."""
    learn = Page(
        "learn",
        "Learn",
        "The nearest neuron wins. It moves a little towards the stimulus, and so do its neighbours on the "
        "sheet, less with distance. So neighbours come to prefer similar stimuli, and the flat sheet must "
        "fold to reach every orientation and both eyes. The folds are the columns.",
        partial(_kohonen_step, width),
        [
            Formula(r"\Delta\mathbf{w}\ =\ \epsilon\ h\ (\mathbf{v} - \mathbf{w})"),
            Formula(r"h\ =\ \exp\,(-d^2 /\,\sigma^2)"),
        ],
        _POINTS
        | {
            r"h,\ d": "its part in the move; its distance to the winner",
            r"\sigma": f"the neighbourhood: {width:g} neurons",
            r"\epsilon": f"the rate: {rate:g}",
        },
    )
    return Explanation([_OVERVIEW, learn])


def explain_elastic_net(tension: float, reaches: tuple[float, float]) -> Explanation:
    """The reach falls from the first of `reaches` to the last."""
    first, last = reaches
    learn = Page(
        "learn",
        "Learn",
        "Each stimulus pulls on the neurons that prefer something like it, while each neuron pulls on its "
        "neighbours as if joined to them by elastic. As the reach falls, the stimuli start to win, and the "
        "sheet folds to reach every orientation and both eyes. The folds are the columns.",
        partial(_elastic_step, last),
        [
            Formula(
                r"\Delta\mathbf{w}\ \propto\ M\,\langle\, p\ (\mathbf{v} - \mathbf{w})\,\rangle"
                r"\ +\ \eta\ \Sigma_{\,\mathbf{u}}\ (\mathbf{u} - \mathbf{w})"
            ),
            Formula(r"p\ \propto\ \exp\,(-\Vert\,\mathbf{v} - \mathbf{w}\,\Vert^2 /\ 2K^2)"),
        ],
        _POINTS
        | {
            r"\mathbf{u}": "the points that its four neighbours prefer",
            "p": "its share, among M neurons, of the pull",
            "K": f"the reach, which falls from {first:g} to {last:g}",
            r"\eta,\ \langle\ \ \rangle": f"the tension, {tension:g}; the mean over stimuli",
        },
    )
    return Explanation([_OVERVIEW, learn])


def _stimulus(example: Example) -> np.ndarray:
    """One that is fairly like the selected neuron's preference, so that this neuron has a part to play."""
    net = example.sheet[FoldedNet]
    turn, eye = (0.3 + (example.number + 1) * np.array([0.618, 0.755])) % 1
    stimulus = net.points[:, *example.neuron].copy()
    stimulus[[COSINE, SINE]] = (
        0.8 * net.most_oriented * np.array([np.cos(2 * np.pi * turn), np.sin(2 * np.pi * turn)])
    )
    stimulus[EYE] = net.most_monocular * (2 * eye - 1)
    return (stimulus + net.points[:, *example.neuron]) / 2


def _features(example: Example, title: str, point: np.ndarray, note: str) -> Graph:
    net, (rows, columns) = example.sheet[FoldedNet], example.sheet.shape
    spans = np.array([columns, rows, net.most_oriented, net.most_oriented, net.most_monocular]) + 1e-9
    values = point / spans
    values[[X, Y]] %= 1
    return Graph(title, np.arange(len(point)), values, note, bars=("x", "y", "cos", "sin", "eye"))


def _distances(example: Example) -> np.ndarray:
    return np.sqrt(equations.squared_distances(example.sheet[FoldedNet].points, _stimulus(example)))


def _overview(example: Example) -> Illustration:
    distances, preferred = _distances(example), example.sheet[FoldedNet].points[:, *example.neuron]
    row: list[Graph | Neurons | Learnt | str] = [
        _features(example, "A stimulus, v", _stimulus(example), "Its place, its orientation and its eye."),
        "−",
        _features(example, "A preference, w", preferred, "The marked neuron's."),
        THEN,
        Neurons(
            "How near each is",
            1 / (1 + distances),
            "Lighter neurons match the stimulus better.",
            from_zero=False,
        ),
        THEN,
        Learnt(),
    ]
    return Illustration(
        row,
        f"{example.name} is {distances[example.neuron]:.1f} steps from this stimulus, "
        f"and the nearest is {distances.min():.1f}.",
    )


def _pulled(example: Example, title: str, shares: np.ndarray, note: str, caption: str) -> Illustration:
    block = block_around(example.neuron, example.sheet.shape, _CLOSE_UP)
    nearness = Neurons(
        "How near each is",
        1 / (1 + _distances(example)),
        "A close-up about the marked neuron.",
        block,
        from_zero=False,
    )
    return Illustration([nearness, THEN, Neurons(title, shares, note, block), THEN, Learnt(block)], caption)


def _kohonen_step(width: float, example: Example) -> Illustration:
    shares = equations.kohonen_neighbourhood(example.sheet[FoldedNet].points, _stimulus(example), width)
    caption = f"{example.name} has h = {shares[example.neuron]:.2f}, where the winner has 1."
    return _pulled(example, "Who moves, h", shares, "The winner is in the middle of the patch.", caption)


def _elastic_step(reach: float, example: Example) -> Illustration:
    _, shares = equations.elastic_pull(example.sheet[FoldedNet].points, _stimulus(example)[None], reach)
    caption = f"{example.name} gets {shares[example.neuron]:.1%} of this stimulus's pull."
    return _pulled(example, "Who is pulled, p", shares, f"Drawn for the last reach, {reach:g}.", caption)


_OVERVIEW = Page(
    "overview",
    "Overview",
    "This model sees no pictures. A stimulus is just five numbers, which say where a bar is, how it is "
    "tilted and which eye sees it better. Each neuron prefers one such point, and answers best to the "
    "stimuli that are nearest to it.",
    _overview,
    [
        Formula(r"\mathbf{v}\ =\ (x,\ y,\ q \cos 2\varphi,\ q \sin 2\varphi,\ z)"),
        Formula(r"\mathrm{distance}\ =\ \Vert\,\mathbf{v} - \mathbf{w}\,\Vert"),
    ],
    _POINTS
    | {
        r"x,\ y": "the place in the visual field",
        r"\varphi,\ q": "the orientation, and how marked it is",
        "z": "how far it favours the left eye",
    },
)
