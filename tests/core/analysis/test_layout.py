"""The field's measures, on maps whose answers are known: clean, noisy, masked and wrapped."""

import numpy as np
import pytest

from vicon_core.analysis import pinwheels, tuning
from vicon_core.analysis.controls import band_pass_noise
from vicon_core.analysis.layout import JointLayout, OrientationLayout, StripeLayout
from vicon_core.analysis.sheet_map import SheetMap

ROW, COLUMN = np.indices((120, 160))
OVAL = np.hypot((ROW - 60) / 58, (COLUMN - 80) / 75) < 1


def wave(wavelength, degrees=0.0, phase=0.3):
    along = COLUMN * np.cos(np.radians(degrees)) + ROW * np.sin(np.radians(degrees))
    return np.cos(2 * np.pi * along / wavelength + phase)


def crystal(spacing):
    """Four pinwheels to a square of the spacing, with signs as on a chessboard."""
    return wave(spacing) + 1j * wave(spacing, 90)


def spoiled(values, how):
    if "noisy" in how:
        noise = np.random.default_rng(1).normal(size=(*values.shape, 2)) @ [1, 1j] * values.std() / 2
        values = values + (noise if np.iscomplexobj(values) else noise.real)
    if "masked" in how:
        return SheetMap.of(np.where(OVAL, values, 50), OVAL)
    return SheetMap.of(np.where(OVAL, values, np.nan) if "holed" in how else values)


SPOILS = pytest.mark.parametrize("how", ["clean", "noisy", "masked", "noisy and holed"])


@SPOILS
@pytest.mark.parametrize("spacing", [9.3, 21])
def test_a_crystal_has_its_spacing_density_and_distances(spacing, how):
    measures = OrientationLayout(spoiled(crystal(spacing), how)).measures()
    assert measures["column_spacing"] == pytest.approx(spacing, rel=0.015)
    assert measures["pinwheel_density"] == pytest.approx(4, rel=0.06)
    assert measures["pinwheel_distance_opposite"] == pytest.approx(0.5, abs=0.06)
    assert measures["pinwheel_distance_same"] == pytest.approx(0.5**0.5, abs=0.07)
    assert measures["ring_anisotropy"] < 0.1


@SPOILS
@pytest.mark.parametrize("spacing", [6, 14])
def test_band_pass_noise_has_density_pi(spacing, how):
    maps = [band_pass_noise((200, 200), spacing, seed)[:120, :160] for seed in range(4)]
    found = [OrientationLayout(spoiled(polar, how)).measures() for polar in maps]
    assert np.mean([each["column_spacing"] for each in found]) == pytest.approx(spacing, rel=0.02)
    assert np.mean([each["pinwheel_density"] for each in found]) == pytest.approx(np.pi, rel=0.06)


def test_the_interval_usually_holds_the_true_density_and_is_no_wider_than_it_need_be():
    layouts = [OrientationLayout(SheetMap.of(band_pass_noise((96, 96), 10, s)[:56, :56])) for s in range(60)]
    low, high = np.transpose([layout.density_interval for layout in layouts])
    assert ((low < np.pi) & (np.pi < high)).mean() >= 0.9
    assert (high - low).mean() < 6 * np.std([layout.plateau.density for layout in layouts])


def test_a_plane_wave_has_no_pinwheels_and_is_anisotropic():
    measures = OrientationLayout(SheetMap.of(wave(15, 20, 0) + 1j * wave(15, 20, np.pi / 2))).measures()
    assert measures["pinwheel_density"] == 0
    assert measures["ring_anisotropy"] > 0.95
    assert "pinwheel_distance" not in measures


@pytest.mark.parametrize("width", [0.3, 0.6])
def test_ring_width(width):
    layout = OrientationLayout(SheetMap.of(band_pass_noise((256, 256), 8, width=width), wraps=True))
    assert layout.ring.width == pytest.approx(width, rel=0.15)


def test_local_spacing_follows_a_change_and_ignores_a_trend():
    local = StripeLayout(SheetMap.of(np.where(COLUMN < 80, wave(10), wave(13)) + ROW / 30)).local_spacing
    quarter = local.shape[1] // 4
    assert np.median(local[:, [quarter, -quarter]], axis=0) == pytest.approx([10, 13], rel=0.02)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_pinwheel_is_placed_between_neurons_with_its_sign(sign):
    found = pinwheels.find(SheetMap.of((COLUMN - 8.3) + sign * 1j * (3.9 - ROW)))
    np.testing.assert_allclose(found.places, [[3.9, 8.3]], atol=1e-4)
    assert found.signs.tolist() == [sign]


@pytest.mark.parametrize("spacing", [5, 10, 40])
def test_pinwheels_keep_their_places_when_a_map_is_resampled(spacing):
    places = OrientationLayout(SheetMap.of(crystal(spacing), wraps=True)).plateau.pinwheels.places
    assert len(places) == 4 * ROW.size / spacing**2
    assert abs(np.cos(2 * np.pi * places / spacing + 0.3)).max() < 0.05


def test_a_wrapping_sheet_measures_the_same_wherever_it_is_cut():
    polar, eyes = band_pass_noise((60, 48), 9), band_pass_noise((60, 48), 12, 1).real

    def measured(shift):
        columns = OrientationLayout(SheetMap.of(np.roll(polar, shift, (0, 1)), wraps=True))
        stripes = StripeLayout(SheetMap.of(np.roll(eyes, shift, (0, 1)), wraps=True))
        assert columns.plateau.pinwheels.signs.sum() == 0
        return columns.measures() | stripes.measures() | JointLayout(columns, stripes).measures()

    assert measured((23, 17)) == pytest.approx(measured((0, 0)), rel=0.01, abs=0.012)


@SPOILS
@pytest.mark.parametrize(("wavelength", "degrees"), [(7, 0), (12, 45), (26, 20)])
def test_parallel_stripes(wavelength, degrees, how):
    measures = StripeLayout(spoiled(np.tanh(3 * wave(wavelength, degrees)), how)).measures()
    assert measures["wavelength"] == pytest.approx(wavelength, rel=0.02)
    assert measures["stripe_width"] == pytest.approx(wavelength / 2, rel=0.08)
    assert measures["stripe_elongation"] > 0.7


def test_a_region_that_one_eye_holds_alone_does_not_widen_the_stripes():
    measures = StripeLayout(SheetMap.of(np.where(COLUMN < 110, wave(10), 1))).measures()
    assert measures["stripe_width"] == pytest.approx(5, rel=0.1)


def test_spots_are_not_elongated():
    spots = wave(12) + wave(12, 60) + wave(12, 120)
    assert StripeLayout(SheetMap.of(spots)).measures()["stripe_elongation"] < 0.1


@pytest.mark.parametrize("rows", [1, 3])
@pytest.mark.parametrize("wavelength", [5, 7.3, 12])
def test_a_line_or_a_strip_has_only_a_wavelength(wavelength, rows):
    measures = StripeLayout(SheetMap.of(wave(wavelength)[:rows, :60])).measures()
    assert measures == pytest.approx({"wavelength": wavelength}, rel=0.02)


def test_a_long_thin_sheet_is_measured_without_padding_it_square():
    stripes = SheetMap.of(np.sin(2 * np.pi * np.arange(20_000) / 8) * np.ones((3, 1)))
    assert StripeLayout(stripes).spacing == pytest.approx(8, rel=0.02)


@SPOILS
@pytest.mark.parametrize("degrees", [10, 60, 85])
def test_crossing_angle(degrees, how):
    polar = wave(20, 15 + degrees, 0) + 1j * wave(20, 15 + degrees, np.pi / 2)
    joint = JointLayout(OrientationLayout(spoiled(polar, how)), StripeLayout(spoiled(wave(16, 15), how)))
    assert joint.measures()["crossing_angle"] == pytest.approx(degrees, abs=6 if "noisy" in how else 1)


@SPOILS
@pytest.mark.parametrize(("phase", "zone"), [(np.pi / 2, -1), (0, 0)])
def test_pinwheels_at_stripe_centres_or_borders(phase, zone, how):
    eyes = StripeLayout(spoiled(wave(20, 0, 0.3 + phase), how))
    shares = JointLayout(OrientationLayout(spoiled(crystal(20), how)), eyes).zone_shares
    # Filtering shifts the two outermost of the sixteen columns of pinwheels.
    assert shares[zone] >= (0.4 if "noisy" in how else 14 / 16)


def test_unrelated_maps_score_chance():
    columns = OrientationLayout(SheetMap.of(band_pass_noise((200, 200), 7)))
    joint = JointLayout(columns, StripeLayout(SheetMap.of(band_pass_noise((200, 200), 7, 1).real)))
    assert joint.measures()["crossing_angle"] == pytest.approx(45, abs=1.5)
    assert joint.zone_shares == pytest.approx([0.2] * 5, abs=0.025)


@pytest.mark.parametrize("layout", [OrientationLayout, StripeLayout])
@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (np.full((40, 40), 0.3 + 0.1j), "flat"),
        (np.full((40, 40), np.nan + 0j), "flat"),
        (np.ones((1, 1), complex), "flat"),
        (np.random.default_rng(0).normal(size=(40, 40, 2)) @ [1, 1j], "no clear period"),
        (crystal(30)[:40, :40], "periods across"),
        (np.linspace(-1, 1 + 1j, 30)[None], "periods across"),
    ],
)
def test_what_would_mean_nothing_is_left_out(layout, values, reason):
    found = layout(SheetMap.of(values if layout is OrientationLayout else values.real))
    assert reason in found.doubt
    assert found.measures() == {}


@pytest.mark.parametrize("sigma", [15, 25])
def test_tuning_width_and_circular_variance(sigma):
    offsets = (np.arange(0, 180, 7.5) - np.array([[0], [41], [172]]) + 90) % 180 - 90
    curves = np.exp(-0.5 * (offsets / sigma) ** 2)
    assert tuning.bandwidth(curves) == pytest.approx(sigma * np.log(2) ** 0.5, rel=0.04)
    assert tuning.circular_variance(curves) == pytest.approx(
        1 - np.exp(-2 * np.radians(sigma) ** 2), abs=0.01
    )


def test_untuned_and_silent_neurons():
    curves = np.array([[1.0] * 8, [0.0] * 8])
    np.testing.assert_allclose(tuning.bandwidth(curves), [90, np.nan])
    np.testing.assert_allclose(tuning.circular_variance(curves), [1, np.nan])


def test_similarity_of_preferences():
    first, second = np.random.default_rng(0).uniform(0, np.pi, (2, 100, 100))
    found = [tuning.similarity(other, first) for other in (first + np.pi, second, first + np.pi / 2)]
    assert found == pytest.approx([1, 0, -1], abs=0.02)
