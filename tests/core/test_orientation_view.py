import numpy as np

from tests.support import SMALL
from vicon_core import Scene, Simulation
from vicon_core.models.capabilities import OrientationMap
from vicon_core.plots.colours import lookup_table, orientation_bars
from vicon_core.plots.plot import Image, mark_size
from vicon_core.plots.smoothing import enlarged_orientations, orientation_contours

ROW, COLUMN = 4.2, 6.7


def angle_at(row, column):
    """One pinwheel, between the neurons."""
    return np.degrees(np.arctan2(ROW - row, column - COLUMN)) / 2 % 180


def apart(first, second, period=180):
    return abs((first - second + period / 2) % period - period / 2)


ROWS, COLUMNS = np.indices((10, 14))
PINWHEEL = (COLUMNS - COLUMN) + 1j * (ROW - ROWS)


def test_smoothing_goes_the_short_way_round_and_keeps_gaps():
    between = enlarged_orientations(np.exp(2j * np.radians([[170.0, 10], [170, np.nan]])), 9)
    assert apart(between[:9], 0).max() < 15
    assert np.isnan(between[9:, 9:]).all()
    assert np.isnan(between).sum() == 81


def test_smoothing_passes_through_each_neurons_own_orientation():
    assert apart(enlarged_orientations(PINWHEEL, 5)[2::5, 2::5], angle_at(ROWS, COLUMNS)).max() < 0.01


def test_contours_lie_at_every_thirty_degrees():
    column, row = orientation_contours(PINWHEEL, 30).mean(1).T
    inner = (
        (np.hypot(row - ROW, column - COLUMN) > 2)
        & (np.minimum(row, 9 - row) > 1)
        & (abs(column - 6.5) < 5.5)
    )
    angles = angle_at(row, column)[inner]
    assert apart(angles, 0, 30).max() < 1
    assert set((angles / 30).round() % 6) == set(range(6))


def test_the_keys_bars_have_the_maps_own_colours():
    bars = orientation_bars("hues", 20)
    pixels = Image(np.array([list(bars)], float), (0, 180), "hues").pixels
    assert [f"#{colour[:3].tobytes().hex()}" for colour in lookup_table("hues")[pixels[0]]] == list(
        bars.values()
    )
    assert bars[0] == "#ff0000"


def test_many_marks_shrink_so_as_not_to_swamp_the_map():
    assert mark_size(10, 600**2, 8) == 8
    assert 500 * mark_size(500, 600**2, 8) ** 2 < 0.03 * 600**2


def test_the_options_change_the_picture_but_not_the_values():
    scene = Scene.of(Simulation(SMALL["topographic-ica"]).train())
    tuning = scene.sheet[OrientationMap]

    def image(**options):
        return scene.plot("orientation", **options).panels["orientation"].image

    smooth, raw = image(), image(smooth=False)
    np.testing.assert_array_equal(smooth.values, np.degrees(tuning.angle))
    assert raw.pixels.shape[:2] == tuning.angle.shape < smooth.pixels.shape[:2]
    clear = tuning.strength > 0.4
    assert (np.ptp(raw.pixels[clear][:, :3], axis=1) == 255).all()
    brightness = image(smooth=False, wheel="selectivity as brightness").pixels[..., :3].max(2)
    assert np.corrcoef(brightness[clear], tuning.selectivity[clear])[0, 1] > 0.95
    assert image(wheel="colour-blind safe").colours == "cyclic"
