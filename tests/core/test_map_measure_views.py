"""Planted maps reach the measures and their views unchanged."""

from typing import Literal

import numpy as np
import pytest

from vicon_core import Experiment, Scene, SimpleModel, Simulation
from vicon_core.models.capabilities import Fields, Sheet
from vicon_core.models.derive import complete
from vicon_core.models.measures import measure_sheet
from vicon_core.views.sheet.stability import stability

ROW, COLUMN = np.indices((48, 72)) * 2 * np.pi / 12 + 0.3
CRYSTAL = np.cos(COLUMN) + 1j * np.cos(ROW)


class Planted(SimpleModel):
    """A crystal of pinwheels at the stripes' centres, whose angles all turn by 45° at input 500."""

    kind: Literal["planted"] = "planted"

    @property
    def wraps(self):
        return True

    def start(self, random):
        return {"turn": np.full(1, np.pi / 4)}

    def update(self, state, step):
        state["turn"] *= step.count < 500

    def maps(self, state):
        angle = np.angle(CRYSTAL) / 2 + state["turn"]
        return {"orientation": angle, "selectivity": abs(CRYSTAL) / 2, "ocularity": np.sin(COLUMN)}


@pytest.fixture(scope="module")
def scene():
    return Scene.of(Simulation(Experiment(model=Planted(network=(48, 72)), updates=2000)).train())


def test_the_measures_count_across_the_joins(scene):
    wanted = {
        "pinwheel_count": 96,
        "pinwheel_density": 4,
        "column_spacing": 12,
        "pinwheel_distance": 0.5,
        "wavelength": 12,
        "stripe_width": 6,
        "stripe_elongation": 1,
        "pinwheels_at_centres": 1,
    }
    assert {key: scene.measures()[key] for key in wanted} == pytest.approx(wanted, rel=0.02)
    # Along a border the crystal's angle changes along the border alone.
    assert scene.measures()["crossing_angle"] > 85


def test_the_views_show_those_measures(scene):
    panels = scene.plot("map-measures").panels
    assert panels["plateau"].layers["plateau"].y == pytest.approx(4, rel=0.02)
    assert panels["spacing"].image.values == pytest.approx(12, rel=0.02)
    spectrum = panels["spectrum"].layers["power"]
    assert spectrum.x[spectrum.y.argmax()] == pytest.approx(1 / 12)
    assert "6.0 neurons wide" in scene.plot("stripe-measures").caption
    panels = scene.plot("crossings").panels
    assert [panels[key].layers["counts"].y[-2] for key in ("angles", "zones")] == pytest.approx([100, 100])


def test_stability_is_the_share_of_the_run_for_which_the_map_has_stood(scene):
    curve = scene.plot("stability").panels["stability"].layers["similarity"]
    assert curve.y == pytest.approx(1.0 * (curve.x > 0.5), abs=1e-3)
    assert stability(scene) == pytest.approx(0.75, abs=0.04)


def test_tuning_width_is_that_of_the_fields():
    y, x = np.indices((31, 31)) - 15
    field = np.exp(-(x**2 + y**2) / (2 * 4**2)) * np.sin(x)
    fields = Fields(lambda: np.tile(field.astype(np.float32), (9, 1, 1, 1)))
    # The spectrum is a Gaussian of deviation 1/4 at radius 1, which falls to 1/√2 at √ln 2 deviations.
    wanted = np.degrees(2 * np.arcsin(np.log(2) ** 0.5 / 4 / 2))
    assert measure_sheet(complete(Sheet("cortex", (3, 3), fields)))["tuning_width"] == pytest.approx(
        wanted, abs=0.6
    )
