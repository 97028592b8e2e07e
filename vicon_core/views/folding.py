"""A net of neurons, drawn where it lies in the space of features."""

import numpy as np

from ..models.feature_net.equations import COSINE, EYE, SINE, X, Y, even_net
from ..models.feature_net.net import FoldedNet
from ..parameters import Pair, parameter
from ..plots.plot import Curve, Image, Layer, Outline, Panel, Plot, Points
from .scene import Options, Scene, offers, view

_SLANT = 0.45
"""How far to the right the solid view moves a point, for each step into the page."""
_DISC_PIXELS = 241


class FoldingOptions(Options):
    """How much of the net to draw."""

    piece: int = parameter(
        32, "Piece", "The side of the piece that is drawn, about the selected neuron.", unit="neurons",
        low=4, high=96,
    )  # fmt: skip


@view("folding", "Folding", "main", offers(FoldedNet), FoldingOptions)
def folding(scene: Scene) -> Plot:
    """The net in the space of features. Each neuron is drawn at the stimulus that it prefers."""
    net = scene.sheet[FoldedNet]
    side = scene.state.options_for(FoldingOptions).piece
    row, column = scene.selection()
    piece, even = _piece(net.points, (row, column), (side, side))
    line, even_line = _piece(net.points, (row, column), (1, 3 * side))
    panels = {}
    if net.most_monocular:
        if not scene.sheet.is_line:
            panels["solid"] = _solid(piece, even, net.most_monocular)
        panels["section"] = _section(line, even_line, net.most_monocular, row)
    if not scene.sheet.is_line:
        panels["field"] = _field(piece, even)
    if net.most_oriented:
        panels["disc"] = _disc(line if scene.sheet.is_line else _middle(piece), net.most_oriented)
    caption = (
        "Lines join neighbouring neurons. The net starts flat, and folds to come near to all the stimuli, "
        "which fill the disc and the space between the dashed lines. Each fold is a column."
    )
    return Plot("The net in feature space", panels or {"section": _section(line, even_line, 1, row)}, caption)


def _piece(points: np.ndarray, centre: Pair, size: Pair) -> tuple[np.ndarray, np.ndarray]:
    """The neurons about `centre`, unbroken across the joins, and where they would lie in an even net."""
    shape = points.shape[1:]
    high, wide = np.minimum(size, shape)
    top = centre[0] - high // 2
    left = centre[1] - wide // 2
    even = even_net((high, wide))
    even[Y] += top
    even[X] += left
    rows, columns = even[[Y, X]].astype(int)
    rows %= shape[0]
    columns %= shape[1]
    piece = points[:, rows, columns]
    piece[Y] += even[Y] - rows
    piece[X] += even[X] - columns
    return piece, even


def _middle(piece: np.ndarray) -> np.ndarray:
    """The middle of a piece, with the same central neuron. A whole one covers the disc many times over."""
    _, high, wide = piece.shape
    return _piece(piece, (high // 2, wide // 2), (high // 2, wide // 2))[0] if high > 3 else piece


def _links(*planes: np.ndarray) -> np.ndarray:
    """(links, 2 ends, planes): the values at both ends of each link between neighbours."""
    grid = np.stack(planes, axis=-1)
    across = np.stack([grid[:, :-1], grid[:, 1:]], axis=2)
    down = np.stack([grid[:-1], grid[1:]], axis=2)
    return np.concatenate([links.reshape(-1, 2, len(planes)) for links in (across, down)])


def _dot(x: np.ndarray, y: np.ndarray) -> Points:
    centre = x.shape[0] // 2, x.shape[1] // 2
    return Points(np.array([x[centre]]), np.array([y[centre]]), colour="red")


def _by_eye(x: np.ndarray, y: np.ndarray, eye: np.ndarray, labelled: bool = False) -> dict[str, Layer]:
    """The mesh, in the colours of the stripes."""
    links = _links(x, y, eye)
    left = links[..., 2].sum(1) >= 0
    return {
        "right": Outline(links[~left, :, :2], "right eye" * labelled, "orange", 0.7),
        "left": Outline(links[left, :, :2], "left eye" * labelled, "blue", 0.7),
        "selection": _dot(x, y),
    }


def _bounds(x: np.ndarray, y: np.ndarray) -> Curve:
    return Curve(x, y, colour="grey", dashed=True)


def _span(values: np.ndarray, margin: float) -> tuple[float, float]:
    return float(values.min()) - margin, float(values.max()) + margin


def _solid(piece: np.ndarray, even: np.ndarray, extent: float) -> Panel:
    """Both axes of position and the eye, seen from above and to one side."""
    front = even[Y].min()
    height = 0.22 * len(even[Y]) / extent

    def project(x: np.ndarray, y: np.ndarray, eye: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return x + _SLANT * (y - front), y + height * eye

    x, y = project(piece[X], piece[Y], piece[EYE])
    corners = even[:, [0, 0, -1, -1, 0], [0, -1, -1, 0, 0]]
    top = project(corners[X], corners[Y], np.full(5, extent))
    bottom = project(corners[X], corners[Y], np.full(5, -extent))
    layers = {"top": _bounds(*top), "bottom": _bounds(*bottom), **_by_eye(x, y, piece[EYE], labelled=True)}
    return Panel(
        "Position and eye, in perspective",
        layers,
        "horizontal position",
        "vertical position, raised by eye",
        x_range=_span(np.append(top[0], x), 1),
        y_range=_span(np.concatenate([top[1], bottom[1], y.ravel()]), 1),
    )


def _section(line: np.ndarray, even: np.ndarray, extent: float, row: int) -> Panel:
    ends = np.array(_span(even[X], 1))
    layers: dict[str, Layer] = {
        "left eye": _bounds(ends, np.full(2, extent)),
        "right eye": _bounds(ends, np.full(2, -extent)),
        "net": Outline(_links(line[X], line[EYE]), colour="grey", width=1),
        "neurons": Points(line[X, 0], line[EYE, 0], symbol="speck"),
        "selection": _dot(line[X], line[EYE]),
    }
    return Panel(
        f"Position and eye, along row {row}",
        layers,
        "horizontal position",
        "eye (left is up)",
        x_range=tuple(ends),
        y_range=(-1.15 * extent, 1.15 * extent),
    )


def _field(piece: np.ndarray, even: np.ndarray) -> Panel:
    return Panel(
        "The visual field",
        _by_eye(piece[X], piece[Y], piece[EYE]),
        "horizontal position",
        "vertical position",
        x_range=_span(np.append(even[X], piece[X]), 1),
        y_range=_span(np.append(even[Y], piece[Y]), 1),
    )


def _disc(piece: np.ndarray, radius: float) -> Panel:
    """The net over the disc of the stimuli, which is coloured as the orientation map is."""
    steps = np.linspace(-1, 1, _DISC_PIXELS)
    polar = steps - 1j * steps[:, None]
    angles = np.where(abs(polar) <= 1, np.degrees(np.angle(polar)) / 2 % 180, np.nan)
    extent = (-radius, radius), (-radius, radius)
    disc = Image(angles, (0, 180), "hues", "orientation", None, abs(polar), extent, 255, oriented=True)
    layers: dict[str, Layer] = {
        "stimuli": disc,
        "net": Outline(_links(piece[COSINE], -piece[SINE]), width=0.7),
        "selection": _dot(piece[COSINE], -piece[SINE]),
    }
    return Panel("Orientation", layers)
