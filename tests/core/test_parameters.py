import pytest
from hypothesis import given
from hypothesis import strategies as st

from vicon_core import Experiment, ViconError
from vicon_core.parameters import Settings, as_text, parameter

MAP = Experiment.preset("orientation-map")


class Wide(Settings):
    length: float = parameter(1.0, "Length", "Any length.", low=-1e7, high=1e7)


@pytest.mark.parametrize(
    "text",
    [
        "24.000",
        "24,000",
        "24 000",
        "24\u202f000",
        "24'000",
        "24_000",
        "2.4e4",
        "2,4E4",
        " 24000.0 ",
        "24.000,00",
    ],
)
def test_a_count_is_read_however_its_thousands_are_marked(text):
    assert MAP.with_changes(updates=text).updates == 24_000


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("updates", "1.000.000", 1_000_000),
        ("updates", "1e4", 10_000),
        ("leakage_sigma", "0,5", 0.5),
        ("leakage_sigma", "1,250", 1.25),
        ("leakage_sigma", "1.250", 1.25),
        ("step", "0,001", 0.001),
        ("step", "1e-5", 1e-5),
        ("image_scale", "0,5", 0.5),
        ("image_scale", "0,01", 0.01),
    ],
)
def test_typed_numbers_mean_what_they_say(key, text, value):
    assert MAP.with_changes(**{key: text}).values_at()[key] == value


@pytest.mark.parametrize(
    ("key", "text"),
    [
        *(("updates", text) for text in ("2,5", "24.00.0", "1,000.000,0", "24k", "1e99", "1e999999", "")),
        ("sources", "2.000"),
        ("network", "60,40"),
        ("step", "nan"),
    ],
)
def test_other_text_is_refused_in_the_words_that_were_typed(key, text):
    with pytest.raises(ViconError, match=f"{key} must be .*, not '{text}'"):
        MAP.with_changes(**{key: text})


def test_a_number_with_two_meanings_is_refused():
    with pytest.raises(ViconError, match=r"could mean 1\.5 or 1500"):
        Wide.checked({"length": "1,500"})
    assert Wide.checked({"length": "−1.500,25"}).length == -1500.25


@given(st.integers(-(10**9), 10**9))
def test_what_we_write_is_read_back(thousandths):
    assert Wide.checked({"length": as_text(thousandths / 1000)}).length == thousandths / 1000
