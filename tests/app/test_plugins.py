import pytest

from tests.support import EXAMPLES, RULE
from vicon_core import Experiment


@pytest.fixture
def rule(app, tmp_path):
    app.flat_out()
    (tmp_path / "rule.py").write_text(RULE)
    return tmp_path / "rule.py"


def total(app):
    return app.session.scene.measures()["total"]


def test_a_dropped_plugin_plays_and_reload_reruns_it_with_the_users_changes(app, rule):
    app.drop(rule)
    app.settle()
    assert (total(app), list(app.canvas.panels)) == (40, ["height"])
    app.set(app.form, "updates", 50)
    app.settle()
    rule.write_text(RULE.replace("pace", "speed").replace("parameter(1.0", "parameter(2.0"))
    app.do("reload_plugin")
    app.settle()
    assert total(app) == 100
    assert "speed" in app.form.rows


def test_a_mistake_is_shown_with_its_line_and_the_run_stays(app, rule):
    app.do("load_plugin", rule)
    app.settle()
    for mistake, told in (
        ("self.pace +", "rule.py, line 12: "),
        ("self.pase", "rule.py, line 12: AttributeError"),
    ):
        rule.write_text(RULE.replace("self.pace", mistake))
        app.do("reload_plugin")
        app.settle()
        assert told in app.window.notices.text.text()
    app.do("undo")
    app.settle()
    assert total(app) == 40


def test_a_script_among_dropped_files_is_not_run(app, rule, tmp_path):
    rule.write_text("open(__file__ + '.ran', 'w').close()")
    (tmp_path / "a.toml").write_text(Experiment.preset("stripes-1d").to_toml())
    app.drop(rule, tmp_path / "a.toml")
    app.settle()
    assert app.session.experiment.preset_name == "stripes-1d"
    assert not (tmp_path / "rule.py.ran").exists()


def test_the_hebbian_example_has_the_inspector_and_the_probe(app):
    app.window.plugins.load_at_start([EXAMPLES / "hebbian.py"])
    app.start(Experiment.preset("hebbian", network="8x9", field=7, updates=50))
    app.click("orientation", 4, 2)
    app.show("encode")
    assert list(app.canvas.panels) == ["image", "input", "activity", "reconstruction"]
    assert "orientation" in app.window.inspector.panes[0].canvas.panels
