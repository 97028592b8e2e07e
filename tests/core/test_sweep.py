import numpy as np
import pytest

from tests.support import SMALL
from vicon_core import Simulation, Sweep, ViconError
from vicon_core.sweep import equation_4


def by_trial(outcomes):
    return {outcome.trial.id: outcome.measures for outcome in outcomes}


def test_wavelength_grows_with_the_neighbourhood_but_less_than_equation_4_says():
    sweep = Sweep(*equation_4())
    layers = sweep.summary(list(sweep.run()), "wavelength").panels["summary"].layers
    np.testing.assert_allclose(layers["measured"].y, [5.4, 7.2, 8.5, 10.3, 12.2], rtol=0.15)
    np.testing.assert_allclose(layers["measured predicted"].y, [6.0, 8.5, 11.0, 13.4, 18.2], atol=0.05)
    assert (layers["measured"].spread > 0).all()


@pytest.mark.parametrize(
    ("name", "vary"),
    [("sheet", {"step": [0.01, "0.02"], "edges": ["periodic"]}), ("infomax", {"rate": [1, 2]})],
)
def test_each_trial_is_the_run_that_it_names(name, vary):
    sweep = Sweep(SMALL[name], vary, seeds=2)
    outcomes = by_trial(sweep.run())
    assert outcomes == {trial.id: Simulation(trial.experiment).train().measures() for trial in sweep.trials}
    assert len(outcomes) == 4


def test_a_failed_trial_is_reported_and_the_rest_go_on():
    outcomes = {o.trial.values[0]: o for o in Sweep(SMALL["sheet"], {"image_scale": [0.01, 1]}).run()}
    assert "too small" in outcomes[0.01].error
    assert outcomes[1].measures


def test_a_bad_value_is_refused_before_any_training():
    with pytest.raises(ViconError, match="must be odd"):
        Sweep(SMALL["line"], {"neighbourhood": [3, 4]})


@pytest.mark.filterwarnings("ignore::DeprecationWarning:(dask|distributed|tornado)")
def test_a_dask_cluster_gives_the_same_outcomes():
    from distributed import Client, LocalCluster

    sweep = Sweep(SMALL["sheet"], {"neighbourhood": [3, 5]}, seeds=2)
    with (
        LocalCluster(
            n_workers=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        assert by_trial(sweep.run(client.get_executor())) == by_trial(sweep.run())
