"""Checks a model before it is trusted, and says what to change."""

import math
import pickle
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from .errors import ViconError, explain
from .experiment import Experiment
from .export.methods import methods
from .models.capabilities import EyeShares, Fields, OrientationMap, Responses, Sheet
from .plots.plot import Image
from .plugins import load_plugin
from .run import Snapshot
from .simulation import Simulation
from .storage import load_run, save_run
from .views import Scene, ViewState

_UPDATES = 24


def check_model(model: Experiment | str | Path) -> list[str]:
    """Train briefly, and try all that the program will ask of a model.

    It takes an experiment, a preset's name, or a plugin's file, whose presets are then all checked. It
    returns a line for each, on what it offers. The first fault raises a `ViconError` that says what to fix.
    """
    if isinstance(model, Experiment):
        return [_check(model)]
    names = list(load_plugin(model).presets) if Path(model).suffix == ".py" else [str(model)]
    return [_check(Experiment.preset(name)) for name in names]


def _check(whole: Experiment) -> str:
    name = whole.preset_name or whole.model.kind
    inputs = min(whole.updates, _UPDATES * whole.model.inputs_per_update)
    experiment = whole.stopping_at(inputs)
    with _trying(name, "Its parameters"):
        _check_parameters(experiment)
    with _trying(name, "Starting"):
        simulation = Simulation(experiment)
        first = simulation.snapshot
    with _trying(name, "Training"):
        last = simulation.train().snapshot
        if inputs and not _difference(first, last):
            raise ViconError(
                "Nothing was learnt. update must change the arrays in the state that it is given."
            )
    with _trying(name, "Training again with the same seed"):
        _require_same(
            last,
            Simulation(experiment).train().snapshot,
            "Take random numbers only from those given to start and update, and keep all that changes in "
            "the state, not in globals or attributes.",
        )
    with _trying(name, "Saving part way, and training on"), tempfile.TemporaryDirectory() as folder:
        broken = Simulation(experiment)
        for stop in (inputs // 7, inputs // 3 + 1, inputs):
            broken.train(min(stop, inputs) - broken.count)
            Scene.of(broken).measures()
            save_run(broken.run, Path(folder) / "run.vicon")
            broken = Simulation(load_run(Path(folder) / "run.vicon"))
        advice = (
            "All that changes must be in the state, and must not depend on how inputs are cut into calls."
        )
        _require_same(last, broken.snapshot, advice)
    for moment in (Simulation(experiment), simulation):
        scene = Scene.of(moment, ViewState(selection=(0, 1)))
        for sheet in scene.sheets.values():
            with _trying(name, f"Reading the sheet {sheet.name}"):
                _check_sheet(sheet)
            for key in scene.showing(sheet.name).views:
                with _trying(name, f"Drawing the view {key}"):
                    _check_view(scene.showing(sheet.name), key)
        with _trying(name, "Measuring"):
            measures = scene.measures()
            scene.results()
            methods(scene)
    return f"{name} works. Views: {', '.join(scene.views)}. Measures: {', '.join(measures) or 'none'}."


@contextmanager
def _trying(name: str, step: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        hint = " Only update may change the state; copy an array first." * ("read-only" in str(error))
        raise ViconError(f"{name}: {step} failed. {explain(error)}{hint}") from error


def _check_parameters(experiment: Experiment) -> None:
    settings = experiment.model
    for key in type(settings).model_fields.keys() - settings.parameters().keys() - {"kind"}:
        raise ViconError(
            f'Declare {key} with parameter(default, "Label", "Help"), so that it gets a control.'
        )
    for key in settings.parameters().keys() & Experiment.model_fields.keys():
        raise ViconError(f"Every experiment has a {key} already. Give your parameter another name.")
    if pickle.loads(pickle.dumps(settings)) != settings:
        raise ViconError("They do not survive being sent to a sweep's other processes.")


def _difference(first: Snapshot, second: Snapshot) -> str:
    """The name of an array that differs, if any does."""
    return next(
        (
            name
            for name, array in first.arrays.items()
            if not np.array_equal(array, second.arrays.get(name, ()))
        ),
        "",
    )


def _require_same(first: Snapshot, second: Snapshot, advice: str) -> None:
    if name := _difference(first, second):
        raise ViconError(f"The array {name} came out differently. {advice}")


def _check_sheet(sheet: Sheet) -> None:
    shapes = {}
    if OrientationMap in sheet:
        shapes["The orientation map"] = sheet[OrientationMap].angle.shape
    if EyeShares in sheet:
        shapes["Each eye's share"] = sheet[EyeShares].values.shape[1:]
    if Responses in sheet:
        responses = sheet[Responses]
        shapes["The response"] = responses.to(responses.fresh_inputs(1)[0])[-1].values.shape
    for what, shape in shapes.items():
        if shape != sheet.shape:
            raise ViconError(f"{what} must have the sheet's shape {sheet.shape}, not {shape}.")
    if Fields in sheet and (
        sheet[Fields].values.ndim != 4 or len(sheet[Fields].values) > math.prod(sheet.shape)
    ):
        raise ViconError(
            f"Fields must be (neurons, planes, height, width), not {sheet[Fields].values.shape}."
        )


def _check_view(scene: Scene, key: str) -> None:
    for panel in scene.plot(key).prepared().panels.values():
        images = [layer for layer in panel.layers.values() if isinstance(layer, Image)]
        if not np.isfinite(panel.ranges).all() or any(np.isnan(image.values).all() for image in images):
            raise ViconError(f"The panel {panel.title!r} holds no finite numbers.")
