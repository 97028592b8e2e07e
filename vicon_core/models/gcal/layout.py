"""Lays GCAL's sheets and connection fields out in tiles, for the kernels."""

import math

import numpy as np

from ...compiled.lanes import LANES, aligned_zeros
from ...parameters import Pair
from .anatomy import (
    AFFERENT,
    CENTRE_SURROUND,
    POOL,
    POOL_WEIGHTS,
    RETINA_MARGIN,
    RETINAL,
    RETINAL_STRENGTH,
    Anatomy,
    Disc,
)
from .kernels import Active, Cortex, Field
from .thalamus_kernels import Thalamus

_TILE = math.isqrt(LANES)


class _Tiling:
    """A sheet in tiles, with a margin of at least `reach` cells all round."""

    def __init__(self, shape: Pair, reach: int) -> None:
        self._margin = math.ceil(reach / _TILE)
        down, across = (math.ceil(side / _TILE) for side in shape)
        # The margin after one row of tiles is also the margin before the next.
        self._stride = across + self._margin
        self.size = ((down + 2 * self._margin) * self._stride + self._margin) * LANES
        self.places = self.place(np.indices(shape).reshape(2, -1))

    def place(self, cells: np.ndarray) -> np.ndarray:
        """The places of cells that are given as (rows, columns)."""
        (down, across), (row, column) = np.divmod(cells, _TILE)
        tile = (down + self._margin) * self._stride + across + self._margin
        return tile * LANES + row * _TILE + column

    def field(self, disc: Disc, channels: int = 1, *, same_tiles: bool = False) -> Field:
        """The disc, on each of this many sheets that lie end to end."""
        centres = np.indices((_TILE, _TILE)).reshape(2, LANES, 1)
        cells = self.place(centres + disc.offsets[:, None]) - self.places[0]
        cells = np.hstack([cells + channel * self.size for channel in range(channels)])
        touched = [np.unique(cells // LANES)] * LANES if same_tiles else [*map(np.unique, cells // LANES)]
        tiles = np.zeros((LANES, max(map(len, touched))), np.int64)
        slots = np.zeros(cells.shape, np.uint32)
        masks = aligned_zeros(LANES, tiles.shape[1] * LANES)
        for lane, own in enumerate(touched):
            tiles[lane, : len(own)] = own * LANES
            slots[lane] = np.searchsorted(own, cells[lane] // LANES) * LANES + cells[lane] % LANES
            masks[lane, slots[lane]] = 1
        return Field(tiles, masks, slots)


def lay_out_thalamus(anatomy: Anatomy) -> Thalamus:
    """The thalamus, with fresh scratch for one thread."""
    tiling, channels = _Tiling(anatomy.thalamus, 0), 2 * anatomy.eyes
    inside = np.pad(np.ones(anatomy.thalamus, np.float32), RETINA_MARGIN).ravel()
    row_and_column = np.array([anatomy.retina[1], 1])
    return Thalamus(
        pixels=np.flatnonzero(inside).astype(np.uint32),
        places=tiling.places.astype(np.uint32),
        inside=inside,
        retinal_cells=row_and_column @ RETINAL.offsets,
        retinal_weights=(RETINAL_STRENGTH * CENTRE_SURROUND).astype(np.float32),
        pool_cells=row_and_column @ POOL.offsets,
        pool_weights=POOL_WEIGHTS.astype(np.float32),
        mean=aligned_zeros(len(inside)),
        filtered=aligned_zeros(len(inside)),
        rectified=aligned_zeros(channels, len(inside)),
        activity=aligned_zeros(channels, tiling.size),
    )


def lay_out_cortex(anatomy: Anatomy) -> Cortex:
    """V1, with fresh scratch for one thread."""
    tiling, thalamus = _Tiling(anatomy.sheet, anatomy.inhibitory.reach), _Tiling(anatomy.thalamus, 0)
    inside = aligned_zeros(tiling.size)
    inside[tiling.places] = 1
    units = np.zeros(tiling.size, np.int64)
    units[tiling.places] = np.arange(len(tiling.places))
    excitatory = tiling.field(anatomy.excitatory, same_tiles=True)
    excitatory_weights = aligned_zeros(*excitatory.masks.shape)
    np.put_along_axis(excitatory_weights, excitatory.slots, anatomy.excitatory_weights, axis=1)
    inhibitory = tiling.field(anatomy.inhibitory, same_tiles=True)
    active = Active(
        places=np.zeros(tiling.size, np.int64),
        bounds=np.zeros(tiling.size // LANES, np.int64),
        starts=np.zeros(LANES, np.int64),
        rates=np.zeros(LANES, np.float32),
        chosen=np.zeros(inhibitory.tiles.shape[1] + 3, np.uint32),
    )
    scratch = ("drive", "excitatory_gain", "inhibitory_gain", "excitation", "inhibition", "activity")
    return Cortex(
        places=tiling.places,
        units=units,
        centres=thalamus.place(anatomy.centres.reshape(2, -1)),
        afferent=thalamus.field(AFFERENT, 2 * anatomy.eyes),
        excitatory=excitatory,
        inhibitory=inhibitory,
        excitatory_weights=excitatory_weights,
        excitatory_totals=_excitatory_totals(anatomy),
        inside=inside,
        active=active,
        on_sheet=inside.reshape(-1, LANES).max(1) > 0,
        stirred=np.zeros(tiling.size // LANES, bool),
        lanes=np.arange(tiling.size) % LANES,
        **{name: aligned_zeros(tiling.size) for name in scratch},
    )


def _excitatory_totals(anatomy: Anatomy) -> np.ndarray:
    """How much of each unit's excitatory field lies on the sheet."""
    disc = anatomy.excitatory
    down, across = (
        np.isin(np.arange(side)[:, None] + offsets, np.arange(side))
        for side, offsets in zip(anatomy.sheet, disc.offsets, strict=True)
    )
    return np.einsum("rk,ck->rc", down * anatomy.excitatory_weights, across).astype(np.float32).ravel()
