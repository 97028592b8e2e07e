import pytest

from vicon_core import Experiment, ViconError
from vicon_core.sweep import read_values

PARAMETERS = Experiment.preset("orientation-map").all_parameters()


@pytest.mark.parametrize(
    ("key", "text", "values"),
    [
        ("leakage_sigma", "0.5,1,2", [0.5, 1, 2]),
        ("leakage_sigma", "0.5, 1,2,", [0.5, 1, 2]),
        ("leakage_sigma", "1,5", [1, 5]),
        ("leakage_sigma", "1,5, 2,5", [1.5, 2.5]),
        ("leakage_sigma", "0,5, 1, 2", [0.5, 1, 2]),
        ("leakage_sigma", "1,5;2", [1.5, 2]),
        ("leakage_sigma", "0.1:0.4:0.1", [0.1, 0.2, 0.3, 0.4]),
        ("leakage_sigma", "0,5:1,5:0,5; 4", [0.5, 1, 1.5, 4]),
        ("step", "0,01, 0,02", [0.01, 0.02]),
        ("image_scale", "auto, 1,5, 2,5", ["auto", 1.5, 2.5]),
        ("image_scale", "auto,1,2", ["auto", 1, 2]),
        ("updates", "100,200", [100, 200]),
        ("updates", "24,000", [24_000]),
        ("updates", "1,000, 2,000", [1000, 2000]),
        ("updates", "1.000,2.000", [1000, 2000]),
        ("updates", "1e3:3e3:1e3", [1000, 2000, 3000]),
        ("sources", "3:1", [3, 2, 1]),
        ("neighbourhood", "3:11:2", ["3", "5", "7", "9", "11"]),
        ("neighbourhood", "3,5, 7x9", ["3", "5", "7x9"]),
        ("edges", "periodic,symmetric", ["periodic", "symmetric"]),
    ],
)
def test_typed_values_mean_what_they_say(key, text, values):
    read = [PARAMETERS[key].read(value) for value in read_values(text, PARAMETERS[key])]
    if key == "image_scale":
        read = [Experiment.preset("pca", image_scale=value).model.image_scale for value in read]
    assert read == values


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [
        ("leakage_sigma", "1,5,2,5", "semicolons"),
        ("leakage_sigma", "1,2, 4", "two ways"),
        ("step", "0,01,0,02", "semicolons"),
        ("updates", "1,000,2,000", "semicolons"),
        ("updates", "1,500", "two ways"),
        ("updates", "100 200", "two ways"),
        ("neighbourhood", "3:2:11", "FIRST:LAST:STEP"),
        ("neighbourhood", "3:11:0", "FIRST:LAST:STEP"),
        ("edges", "a:b", "no range"),
        ("updates", "1:1e9", "at most 10,000"),
    ],
)
def test_unclear_values_are_refused(key, text, message):
    with pytest.raises(ViconError, match=message):
        read_values(text, PARAMETERS[key])


def test_a_path_may_hold_a_comma(tmp_path):
    (tmp_path / "bark, wet").mkdir()
    assert read_values(f"{tmp_path}/bark, wet") == [f"{tmp_path}/bark, wet"]
    assert read_values("gravel, noise:3") == ["gravel", "noise:3"]
