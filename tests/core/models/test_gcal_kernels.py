"""GCAL's plain equations against Topographica, and its kernels against both."""

from pathlib import Path

import numpy as np
import pytest

from vicon_core.models.gcal import equations
from vicon_core.models.gcal.anatomy import AFFERENT, POOL, RETINAL, Anatomy, Rules
from vicon_core.models.gcal.network import Network, first_state

RULES = Rules()


def start(anatomy):
    return first_state(anatomy, RULES, np.random.default_rng(0))


def blobs(anatomy, count):
    """Bright specks, which excite some units and leave others silent."""
    noise = np.random.default_rng(1).random((count, anatomy.eyes, *anatomy.retina))
    return (
        sum(np.roll(noise > 0.99, (i, i + j), (2, 3)) for i in range(6) for j in range(2)).astype("f") * 0.6
    )


def test_fields_have_the_published_numbers_of_connections():
    paper, small = Anatomy((147, 147), 98), Anatomy((49, 49), 49)
    assert [field.size for field in (RETINAL, POOL, AFFERENT)] == [225, 97, 137]
    assert (paper.excitatory.size, paper.inhibitory.size) == (349, 1597)
    assert (small.excitatory.size, small.inhibitory.size) == (97, 421)
    assert (paper.retina, paper.thalamus, small.retina) == ((90, 90), (72, 72), (78, 78))


def test_equations_and_kernels_match_topographica():
    trace = dict(np.load(Path(__file__).parents[2] / "data" / "gcal-topographica.npz"))
    anatomy = Anatomy((24, 24), 24)
    arrays = start(anatomy)
    arrays["afferent"].flat = trace["afferent"]
    received = equations.Cortex(anatomy, arrays).inhibitory
    received.data[:] = trace["inhibitory"]
    arrays["inhibitory"][arrays["inhibitory"] > 0] = received.T.tocsr().data
    inputs, plain = trace["retina"][:, None], equations.Cortex(anatomy, arrays)
    assert trace["activity"].max() > 0.5
    np.testing.assert_allclose([plain.update(x, RULES) for x in inputs], trace["activity"], atol=1e-5)
    np.testing.assert_allclose(Network(anatomy, arrays).learn(inputs, RULES), trace["activity"], atol=1e-5)


@pytest.mark.parametrize(
    ("anatomy", "rules"),
    [
        (Anatomy((21, 34), 49), RULES._replace(afferent_rate=2.0, inhibitory_rate=5.0, threshold_rate=0.1)),
        (Anatomy((18, 13), 30, eyes=2), RULES._replace(afferent_rate=2.0, excitation=1.2, inhibition=1.0)),
        (Anatomy((3, 26), 98), RULES._replace(gain_control=False, threshold_rate=0.0, afferent_strength=0.5)),
    ],
)
def test_kernels_follow_the_equations(anatomy, rules):
    arrays, inputs = start(anatomy), blobs(anatomy, 8)
    plain, network = equations.Cortex(anatomy, arrays), Network(anatomy, arrays)
    expected = np.array([plain.update(x, rules) for x in inputs])
    assert 0.01 < (expected > 0).mean() < 0.9
    np.testing.assert_allclose(network.learn(inputs, rules), expected, atol=1e-4 * expected.max())
    learned = equations.Cortex(anatomy, network.arrays())
    np.testing.assert_allclose(learned.afferent.data, plain.afferent.data, rtol=1e-3)
    np.testing.assert_allclose(learned.inhibitory.data, plain.inhibitory.data, rtol=1e-3)
    np.testing.assert_allclose(learned.thresholds, plain.thresholds, atol=1e-6)


def test_the_state_resumes_bit_for_bit_across_a_normalising():
    anatomy, rules = Anatomy((17, 19), 30), RULES._replace(inhibitory_rate=100.0)
    inputs, arrays, totals = blobs(anatomy, 30), start(anatomy), []
    whole = Network(anatomy, arrays)
    whole.learn(inputs, rules)
    for x in inputs:
        network = Network(anatomy, arrays)
        network.learn(x[None], rules)
        arrays = network.arrays()
        totals.append(arrays["inhibitory_totals"].max())
    assert max(totals) > 10
    assert 1 in totals[np.argmax(totals) :]
    for name, array in whole.arrays().items():
        np.testing.assert_array_equal(arrays[name], array)


def test_responding_changes_nothing():
    anatomy = Anatomy((12, 12), 24)
    arrays = start(anatomy)
    network = Network(anatomy, arrays)
    assert network.respond(blobs(anatomy, 3), RULES).any()
    for name, array in network.arrays().items():
        np.testing.assert_array_equal(arrays[name], array)
