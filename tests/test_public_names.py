import inspect

import grimp
import pytest

import vicon_core


def test_every_public_name_shows_in_dir_and_has_help():
    assert {"Experiment", "VisualModel", "load_run"} <= set(vicon_core.__all__) <= set(dir(vicon_core))
    undocumented = []
    for name in set(vicon_core.__all__) - {"Arrays", "State"}:
        value = getattr(vicon_core, name)
        members = vars(value).items() if inspect.isclass(value) else []
        own = [
            f"{name}.{key}"
            for key, member in members
            if _needs_help(key, member) and not inspect.getdoc(getattr(value, key))
        ]
        undocumented += own if value.__doc__ else [name]
    assert undocumented == []


def _needs_help(key, member):
    return not key.startswith(("_", "model_")) and (callable(member) or hasattr(member, "__get__"))


@pytest.mark.parametrize("package", ["vicon_core", "vicon_app"])
def test_no_module_imports_itself_by_way_of_others(package):
    graph = grimp.build_graph(package, cache_dir=None)
    circles = [
        (module, imported)
        for module in graph.modules
        for imported in graph.find_modules_directly_imported_by(module)
        if not module.startswith(f"{imported}.") and graph.chain_exists(imported, module)
    ]
    assert circles == []
