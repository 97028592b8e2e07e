"""Panels as plain JSON values and back, so that they can be kept on disk without pickle."""

import base64
import io
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, get_args

import numpy as np

from .plot import Layer, Panel
from .shapes import Line, Target

_KINDS = {kind.__name__: kind for kind in (Panel, Line, Target, *get_args(Layer))}


def plain(value: Any) -> Any:
    """Panels, layers and arrays, or collections of them, as what `json.dumps` takes."""
    if isinstance(value, np.ndarray):
        content = io.BytesIO()
        np.save(content, value, allow_pickle=False)
        return {"array": base64.b64encode(content.getvalue()).decode()}
    if is_dataclass(value):
        return {type(value).__name__: plain({each.name: getattr(value, each.name) for each in fields(value)})}
    if isinstance(value, Mapping):
        return {"pairs": [plain(pair) for pair in value.items()]}
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def rebuilt(value: Any) -> Any:
    """What `plain` was given, with tuples for its lists."""
    if isinstance(value, list):
        return tuple(map(rebuilt, value))
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    if kind == "array":
        return np.load(io.BytesIO(base64.b64decode(content)), allow_pickle=False)
    return dict(rebuilt(content)) if kind == "pairs" else _KINDS[kind](**rebuilt(content))
