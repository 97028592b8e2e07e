"""GCAL's V1, compiled.

About a tenth of V1 is active at once, so only active units send and learn. For that, inhibitory weights
are kept by sender, and are normalised through one running total for each receiver.

A sheet is one flat array with margins, in which each cell has a *place*. It is cut into tiles of 4 × 4
cells, each of which is one vector, and a unit keeps a vector of weights for each tile that its field touches.
"""

from typing import Any, NamedTuple

import numpy as np

from ...compiled import kernel, subroutine
from ...compiled.lanes import LANES, larger, load, multiply_add, spread, store, total
from .anatomy import AVERAGING, Rules
from .thalamus_kernels import Thalamus, see

_LARGEST_TOTAL = 256.0
# Weights that were left to fade further would become denormal numbers, which are slow.
_LEAST_WEIGHT = np.float32(1e-20)


class Field(NamedTuple):
    """A connection field, in tiles. Each array has a row for each lane that the field's centre may be in."""

    tiles: np.ndarray  # (LANES, tiles): where each starts, counted from the centre's own tile
    masks: np.ndarray  # (LANES, tiles × LANES): 1 where there is a connection
    slots: np.ndarray  # (LANES, connections): where each connection is among the tiles' lanes


class Active(NamedTuple):
    """V1's active units, in groups that share a tile. Each array is filled only as far as is needed."""

    places: np.ndarray
    bounds: np.ndarray  # where each group starts among `places`, and where the last one ends
    starts: np.ndarray  # scratch: where the weights of each unit in one group start
    rates: np.ndarray  # scratch: their activities
    chosen: np.ndarray  # scratch: those of that group's tiles that need work


class Cortex(NamedTuple):
    """V1's wiring, with its scratch. In a lateral field, every lane lists the same tiles."""

    places: np.ndarray  # (units,)
    centres: np.ndarray  # (units,): places in the thalamus
    afferent: Field
    excitatory: Field
    inhibitory: Field
    excitatory_weights: np.ndarray  # a row for each lane
    excitatory_totals: np.ndarray  # (units,): under 1 where the border cuts the field
    active: Active
    on_sheet: np.ndarray  # (tiles,): false for the margins
    stirred: np.ndarray  # (tiles,): true where any unit is above its threshold
    units: np.ndarray  # this and the rest hold a value for each place
    lanes: np.ndarray
    inside: np.ndarray
    drive: np.ndarray
    excitatory_gain: np.ndarray
    inhibitory_gain: np.ndarray
    excitation: np.ndarray
    inhibition: np.ndarray
    activity: np.ndarray


class State(NamedTuple):
    """The arrays of `Anatomy.shapes`, with a row for each unit and the weights in tiles."""

    afferent: np.ndarray
    inhibitory: np.ndarray
    inhibitory_totals: np.ndarray
    thresholds: np.ndarray
    average_activity: np.ndarray


@subroutine
def _clear(sheet: np.ndarray) -> None:
    for at in range(0, len(sheet), LANES):
        store(sheet, at, spread(0))


@subroutine
def _choose(tiles: np.ndarray, own: int, wanted: np.ndarray, chosen: np.ndarray) -> int:
    """List those of a field's tiles about the tile `own` that are wanted, and return their number."""
    count = np.uint64(0)
    for k in range(np.uint64(len(tiles))):
        chosen[count] = k
        count += np.uint64(wanted[np.uint64(own + tiles[k]) // np.uint64(LANES)])
    return int(np.int64(count))


@subroutine
def _send(
    cortex: Cortex,
    groups: int,
    field: Field,
    weights: np.ndarray,
    rows: np.ndarray,
    wanted: np.ndarray,
    sheet: np.ndarray,
) -> None:
    """Set the wanted tiles of `sheet` to the active units' output. `rows` gives each place's weights."""
    places, bounds, starts, rates, chosen = cortex.active
    tiles = field.tiles[0]
    _clear(sheet)
    for group in range(groups):
        senders = bounds[group + 1] - bounds[group]
        for n in range(senders):
            place = places[bounds[group] + n]
            starts[n] = rows[place] * weights.shape[1]
            rates[n] = cortex.activity[place]
        own = places[bounds[group]] // LANES * LANES
        count = _choose(tiles, own, wanted, chosen)
        # Four tiles at once, since one sum would wait on its own last addition. A repeated tile is harmless.
        for n in range(count, count + 3):
            chosen[n] = chosen[count - 1]
        for first in range(0, count, 4):
            i, j, k, m = chosen[first], chosen[first + 1], chosen[first + 2], chosen[first + 3]
            a, b = load(sheet, own + tiles[i]), load(sheet, own + tiles[j])
            c, d = load(sheet, own + tiles[k]), load(sheet, own + tiles[m])
            for n in range(senders):
                a = multiply_add(load(weights, starts[n] + i * LANES), rates[n], a)
                b = multiply_add(load(weights, starts[n] + j * LANES), rates[n], b)
                c = multiply_add(load(weights, starts[n] + k * LANES), rates[n], c)
                d = multiply_add(load(weights, starts[n] + m * LANES), rates[n], d)
            store(sheet, own + tiles[i], a)
            store(sheet, own + tiles[j], b)
            store(sheet, own + tiles[k], c)
            store(sheet, own + tiles[m], d)


@subroutine
def _feed(cortex: Cortex, state: State, rules: Rules, x: np.ndarray) -> None:
    """Set each unit's drive from the thalamus, and the gains on what its neighbours send it."""
    tiles, centres, weights = cortex.afferent.tiles, cortex.centres, state.afferent
    size, half = weights.shape[1], len(centres) // 2
    # Both halves of the sheet at once: memory delivers two streams faster than one.
    for upper in range(len(centres) - half):
        lower = upper + half
        upper_lane, lower_lane = centres[upper] % LANES, centres[lower] % LANES
        a = b = spread(0)
        for k in range(tiles.shape[1]):
            upper_seen = load(x, centres[upper] - upper_lane + tiles[upper_lane, k])
            lower_seen = load(x, centres[lower] - lower_lane + tiles[lower_lane, k])
            a = multiply_add(load(weights, upper * size + k * LANES), upper_seen, a)
            b = multiply_add(load(weights, lower * size + k * LANES), lower_seen, b)
        cortex.drive[cortex.places[upper]] = rules.afferent_strength * total(a) - state.thresholds[upper]
        cortex.drive[cortex.places[lower]] = rules.afferent_strength * total(b) - state.thresholds[lower]
    for unit, place in enumerate(cortex.places):
        cortex.excitatory_gain[place] = rules.excitation / cortex.excitatory_totals[unit]
        cortex.inhibitory_gain[place] = -rules.inhibition / state.inhibitory_totals[unit]


@subroutine
def _settle(cortex: Cortex, state: State, steps: int) -> int:
    """Set V1's activity after this many steps from rest, and return the number of active groups."""
    y, excitation, inhibition = cortex.activity, cortex.excitation, cortex.inhibition
    active, stirred = cortex.active, cortex.stirred
    first, last = cortex.places[0], cortex.places[-1] + 1
    groups: Any = np.int64(0)  # A plain 0 would be a literal to Numba, and compile `_send` twice.
    for _ in range(steps):
        _send(
            cortex,
            groups,
            cortex.excitatory,
            cortex.excitatory_weights,
            cortex.lanes,
            cortex.on_sheet,
            excitation,
        )
        for at in range(first, last, LANES):
            net = multiply_add(load(excitation, at), load(cortex.excitatory_gain, at), load(cortex.drive, at))
            store(excitation, at, net)
            stirred[at // LANES] = total(larger(net, 0)) > 0
        # A tile that is silent without inhibition is silent with it.
        _send(cortex, groups, cortex.inhibitory, state.inhibitory, cortex.units, stirred, inhibition)
        groups = count = np.int64(0)
        for at in range(first, last, LANES):
            net = multiply_add(load(inhibition, at), load(cortex.inhibitory_gain, at), load(excitation, at))
            store(y, at, larger(net, 0))
            stirred[at // LANES] = total(larger(net, 0)) > 0
            if stirred[at // LANES]:
                for place in range(np.uint64(at), np.uint64(at + LANES)):
                    active.places[np.uint64(count)] = place
                    count += y[place] > 0
                groups += 1
                active.bounds[groups] = count
    return groups


@subroutine
def _learn_afferent(cortex: Cortex, state: State, rules: Rules, x: np.ndarray, groups: int) -> None:
    field, weights = cortex.afferent, state.afferent
    size, connections = weights.shape[1], field.slots.shape[1] / 2
    for place in cortex.active.places[: cortex.active.bounds[groups]]:
        unit = cortex.units[place]
        lane, sums = cortex.centres[unit] % LANES, spread(0)
        rate = rules.afferent_rate / connections * cortex.activity[place]
        for k, offset in enumerate(field.tiles[lane]):
            seen = load(x, cortex.centres[unit] - lane + offset) * load(field.masks, lane * size + k * LANES)
            grown = multiply_add(seen, rate, load(weights, unit * size + k * LANES))
            store(weights, unit * size + k * LANES, grown)
            sums = sums + grown
        scale = 1 / total(sums)
        for at in range(0, size, LANES):
            least = load(field.masks, lane * size + at) * _LEAST_WEIGHT
            store(weights, unit * size + at, larger(load(weights, unit * size + at) * scale, least))


@subroutine
def _learn_inhibitory(cortex: Cortex, state: State, rules: Rules, groups: int) -> None:
    places, bounds, _, _, chosen = cortex.active
    field, weights, totals = cortex.inhibitory, state.inhibitory, state.inhibitory_totals
    y, gained, tiles, size = cortex.activity, cortex.excitation, field.tiles[0], weights.shape[1]
    # A step in a true weight is the receiver's total times as large in the weight that is kept.
    _clear(gained)
    for place in places[: bounds[groups]]:
        gained[place] = rules.inhibitory_rate / field.slots.shape[1] * y[place] * totals[cortex.units[place]]
    for group in range(groups):
        own = places[bounds[group]] // LANES * LANES
        count = _choose(tiles, own, cortex.stirred, chosen)
        for place in places[bounds[group] : bounds[group + 1]]:
            unit, rate, around = cortex.units[place], y[place], spread(0)
            for k in chosen[:count]:
                at, mask = unit * size + k * LANES, load(field.masks, (place - own) * size + k * LANES)
                store(weights, at, multiply_add(load(gained, own + tiles[k]) * mask, rate, load(weights, at)))
                around = multiply_add(load(y, own + tiles[k]), mask, around)
            totals[unit] += gained[place] * total(around)


@kernel
def normalise_inhibition(cortex: Cortex, state: State) -> None:
    """Make every receiver's total 1, and drop the weights that lead off the sheet."""
    field, weights, sums = cortex.inhibitory, state.inhibitory, cortex.inhibition
    size = weights.shape[1]
    _clear(sums)
    for unit, place in enumerate(cortex.places):
        for k, offset in enumerate(field.tiles[0]):
            tile = place - place % LANES + offset
            store(sums, tile, load(sums, tile) + load(weights, unit * size + k * LANES))
    for unit, place in enumerate(cortex.places):
        for k, offset in enumerate(field.tiles[0]):
            at, tile = unit * size + k * LANES, place - place % LANES + offset
            connected = load(field.masks, place % LANES * size + k * LANES) * load(cortex.inside, tile)
            share = load(weights, at) / larger(load(sums, tile), _LEAST_WEIGHT)
            store(weights, at, larger(share, _LEAST_WEIGHT) * connected)
        state.inhibitory_totals[unit] = 1


@kernel
def run(
    thalamus: Thalamus,
    cortex: Cortex,
    state: State,
    rules: Rules,
    inputs: np.ndarray,
    steps: int,
    learns: bool,
    activities: np.ndarray,
) -> None:
    """Settle on each input in turn, and write V1's activity to `activities`: (inputs, units)."""
    for number in range(len(inputs)):
        see(thalamus, inputs[number], rules.gain_control)
        _feed(cortex, state, rules, thalamus.activity)
        groups = _settle(cortex, state, steps)
        for unit, place in enumerate(cortex.places):
            activities[number, unit] = cortex.activity[place]
        if not learns:
            continue
        _learn_afferent(cortex, state, rules, thalamus.activity, groups)
        _learn_inhibitory(cortex, state, rules, groups)
        average, overgrown = state.average_activity, False
        for unit in range(len(average)):
            average[unit] += AVERAGING * (activities[number, unit] - average[unit])
            state.thresholds[unit] += rules.threshold_rate * (average[unit] - rules.target_activity)
            overgrown |= state.inhibitory_totals[unit] > _LARGEST_TOTAL
        if overgrown:
            normalise_inhibition(cortex, state)


@kernel
def to_tiles(field: Field, centres: np.ndarray, weights: np.ndarray, tiled: np.ndarray) -> None:
    """Lay each unit's row of weights out in tiles."""
    for unit, place in enumerate(centres):
        for connection, slot in enumerate(field.slots[place % LANES]):
            tiled[unit, slot] = weights[unit, connection]


@kernel
def from_tiles(field: Field, centres: np.ndarray, tiled: np.ndarray, weights: np.ndarray) -> None:
    """The reverse of `to_tiles`."""
    for unit, place in enumerate(centres):
        for connection, slot in enumerate(field.slots[place % LANES]):
            weights[unit, connection] = tiled[unit, slot]
