"""An experiment as TOML: what is written, and how what people write is checked."""

import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import tomli_w

from .errors import ViconError
from .migrations import FORMAT, upgrade
from .numerals import toml_float


def dump(
    top: Mapping[str, Any],
    model: Mapping[str, Any],
    stages: Sequence[Mapping[str, Any]],
    commented: Collection[str] = (),
) -> str:
    """Plain ASCII, which survives any terminal. The model's `commented` keys are only shown."""
    active = {key: value for key, value in model.items() if key not in commented}
    parts = [tomli_w.dumps({"format": FORMAT, **top, "model": active})]
    if commented:
        shown = tomli_w.dumps({key: model[key] for key in commented})
        parts.append("# These suit the preset's images. While they are left out, they follow your images.\n")
        parts[-1] += re.sub(r"(?m)^(?=.)", "# ", shown)
    # Each stage has a heading of its own, so that one more can be added at the end.
    parts += [f"[[stages]]\n{tomli_w.dumps(stage)}" for stage in stages]
    return re.sub(r"[^\0-\x7f]", lambda match: _escaped(ord(match[0])), "\n".join(parts))


def _escaped(character: int) -> str:
    return f"\\u{character:04x}" if character <= 0xFFFF else f"\\U{character:08x}"


def parse(text: str) -> dict[str, Any]:
    """The table of an experiment in today's format."""
    try:
        table = tomllib.loads(text, parse_float=toml_float)
    except tomllib.TOMLDecodeError as error:
        raise ViconError(f"This is not valid TOML: {error}.") from None
    for key, kind in (("model", dict), ("stages", list), ("images", list), ("recordings", list)):
        if not isinstance(table.get(key, kind()), kind):
            raise ViconError(f"{key} must be {'a table' if kind is dict else 'a list'}, not {table[key]!r}.")
    if not all(isinstance(stage, dict) and "at" in stage for stage in table.get("stages", [])):
        raise ViconError("Each stage needs the heading [[stages]], and a line such as at = 2000.")
    upgrade(table)
    return table


def entry_for(name: str, digest: str) -> str | dict[str, str]:
    """How an image or a recording is listed: a user's by name and hash, never by path."""
    return {"name": name, "sha256": digest} if digest else name


def read_entry(entry: object) -> tuple[str, str]:
    """The name or path in a list's entry, and its hash, which may be empty."""
    named: Mapping[str, object] = entry if isinstance(entry, dict) else {"name": entry}
    return str(named.get("name")), str(named.get("sha256", ""))
