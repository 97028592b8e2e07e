"""Shares a sheet's rows among threads, for the paper's optimiser.

Each thread also works out a halo of its neighbours' rows, wide enough for its own to come out exactly as
they would on the whole sheet. So threads meet only twice an update, and their number cannot change a result.
"""

import numpy as np

from ...compiled.lanes import aligned_zeros
from ...compiled.stencil import sheet_shape
from ...inputs.retina import input_buffers
from .kernels import Lattice, Neurons
from .lattice import bands, make_operators
from .paper_kernels import DRIVE, ERROR, INHIBITED, LEAKED, Shared, Sheets, Slab
from .parameters import ViconParameters

_PLANES = 9


def halo_rows(settings: ViconParameters) -> int:
    """How far an error reaches down the sheet: through the leakage, and through two neighbourhoods."""
    window, leak = (down.shape[1] // 2 for down, _ in bands(settings))
    return 2 * window + leak


def share_out(settings: ViconParameters, neurons: Neurons, threads: int) -> tuple[Shared, list[Slab]]:
    """What the threads have in common, and each one's own part."""
    rows, columns = settings.sheet
    halo = halo_rows(settings) if threads > 1 else 0
    edges = np.arange(threads + 1) * rows // threads
    height = int(np.diff(edges).max()) + 2 * halo
    inputs = input_buffers(settings, threads + 1)
    planes = aligned_zeros(threads, _PLANES, *sheet_shape(height, columns))
    shared = Shared(
        planes, edges, halo, inputs, np.zeros(len(inputs), bool), np.zeros((threads, 3), np.float32)
    )
    owners = np.repeat(np.arange(threads), np.diff(edges))
    slabs = []
    for own, first, last in zip(planes, edges, edges[1:], strict=False):
        covered = (first - halo + np.arange(height)) % rows
        borrowed = np.r_[:halo, halo + last - first : height]
        lenders = owners[covered[borrowed]]
        halos = np.column_stack([borrowed, lenders, halo + covered[borrowed] - edges[lenders]])
        energy, rate, inverse, rivals, slope = own[LEAKED + 1 :]
        # Sheets that are spent are used again, to stay in cache; but other threads need the drives.
        slope = slope if halo else own[DRIVE]
        whole = Sheets(own[DRIVE], own[ERROR], energy, slope, firing=rate)
        lattice = Lattice._make(
            [*make_operators(settings, covered), rate, own[INHIBITED], inverse, own[LEAKED], rivals]
        )
        inner = Sheets._make(sheet[halo : halo + last - first] for sheet in whole)
        slabs.append(
            Slab(Neurons._make(array[first:last] for array in neurons), lattice, whole, inner, halos)
        )
    return shared, slabs
