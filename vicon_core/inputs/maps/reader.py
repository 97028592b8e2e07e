"""From a file or an array to a map, with an account of each thing that had to be worked out."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...errors import ViconError
from . import contents, forms
from .choices import FORMS, KINDS, AmbiguousMapError, Form, Kind
from .outline import mask_from, within_plain_surround

Source = str | Path | np.ndarray


@dataclass(frozen=True)
class MapFile:
    """What was found in a file."""

    name: str
    values: np.ndarray
    """Selectivity · exp(2iθ), or ocularity, in any unit. It is NaN outside the map."""
    pixel_size: float | None
    """In millimetres, if the file gives it."""
    account: str
    """How it was read, in sentences."""


def read_map(
    source: Source,
    kind: Kind | None = None,
    *,
    form: Form | None = None,
    variable: str | None = None,
    mask: Source | None = None,
) -> MapFile:
    """Read a map. Whatever is not given is worked out, or else asked for by an `AmbiguousMapError`."""
    for option, given, choices in (("kind", kind, KINDS), ("form", form, FORMS)):
        if given is not None and given not in choices:
            raise ViconError(f"A map's {option} is one of {', '.join(choices)}, and not {given}.")
    if form is not None:
        if kind not in (None, _kind_of(form)):
            raise ViconError(f"The form {form} is not one of {KINDS[kind]}. Leave one of the two out.")
        kind = _kind_of(form)
    file, arrays = _opened(source, "The array")
    name = contents.map_name(arrays, file, kind, variable)
    subject = f"{name} in {file}" if name else file
    array = arrays[name].squeeze()
    listed = contents.stimuli(arrays, array.shape) if array.ndim == 3 else None
    planes = _planes_last(array, subject, len(listed[1]) if listed else None)
    is_picture = not listed and form not in ("directions", "orientations", "complex") and _is_picture(planes)
    opaque = None
    if is_picture and planes.shape[2] in (2, 4):
        planes, opaque = planes[..., :-1], planes[..., -1] > planes[..., -1].max() / 2

    inside, outline = _outline(planes, opaque, mask, arrays, name, subject)
    planes = np.where(inside[..., None], planes, 0)
    if not np.ptp(planes[inside].view(planes.real.dtype).reshape(inside.sum(), -1), axis=0).any():
        raise ViconError(f"{subject} is no map, as every pixel is the same.")
    if is_picture and (planes == planes[..., :1]).all():
        planes = planes[..., :1]

    if listed and form is None and kind != "eyes":
        values = forms.from_responses(planes, listed[1])
        meaning = f"responses to the {len(listed[1])} angles in {listed[0]}"
    else:
        form = form or _form(planes, inside, is_picture, kind, subject)
        values, meaning = _decoded(planes, inside, form, is_picture, subject)
    if form in ("degrees", "radians", "levels") and (
        key := contents.strength_name(arrays, name, inside.shape)
    ):
        values = values * np.nan_to_num(abs(arrays[key]))
        meaning += f", with their selectivity in {key}"

    account = [f"{subject} was read as {meaning}.", outline]
    if scale := contents.pixel_size(arrays):
        account.append(f"Its {scale[0]} was read as {1000 * scale[1]:.4g} µm a pixel.")
    values = np.where(inside, values, np.nan).astype(np.complex64 if np.iscomplexobj(values) else np.float32)
    return MapFile(file, values, scale[1] if scale else None, " ".join(filter(None, account)))


def _kind_of(form: Form) -> Kind:
    return "eyes" if form == "shades" else "orientation"


def _opened(source: Source, array_name: str) -> tuple[str, contents.Arrays]:
    if isinstance(source, np.ma.MaskedArray):
        source = np.where(np.ma.getmaskarray(source), np.nan, source.data)
    if isinstance(source, np.ndarray):
        return array_name, {"": source}
    path = Path(source).expanduser()
    return path.name, contents.read_arrays(path)


def _planes_last(array: np.ndarray, subject: str, count: int | None) -> np.ndarray:
    """(rows, columns, planes). The planes are the end axis of length `count`, or else the shorter."""
    if array.ndim == 2:
        array = array[..., None]
    elif array.shape[2] != count and (array.shape[0] == count or array.shape[0] < array.shape[2]):
        array = np.moveaxis(array, 0, 2)
    if (pixels := array.shape[0] * array.shape[1]) > contents.MOST_PIXELS:
        raise ViconError(
            f"{subject} has {pixels / 1e6:.0f} megapixels, and a map may have "
            f"{contents.MOST_PIXELS // 10**6}. Shrink it first."
        )
    return np.array(array, np.uint8 if array.dtype == bool else array.dtype.newbyteorder("="))


def _is_picture(planes: np.ndarray) -> bool:
    """Whether the planes are grey or RGB, perhaps with alpha, and not responses to stimuli."""
    if planes.shape[2] in (2, 4) and np.isrealobj(planes):
        alpha = planes[..., -1]
        return bool(alpha.max() > 0 and ((alpha == 0) | (alpha == alpha.max())).mean() > 0.8)
    return planes.shape[2] in (1, 3)


def _outline(
    planes: np.ndarray,
    opaque: np.ndarray | None,
    mask: Source | None,
    arrays: contents.Arrays,
    name: str,
    subject: str,
) -> tuple[np.ndarray, str]:
    """Where the map is, and a sentence on how that is known."""
    inside = np.isfinite(planes).all(2)
    reason = "have a value"
    if opaque is not None and not opaque.all():
        inside &= opaque
        reason = "are opaque"
    if mask is not None:
        inside &= _read_mask(mask, inside.shape)
        reason = "lie within the mask"
    elif key := contents.mask_name(arrays, name, inside.shape):
        inside &= mask_from(arrays[key])
        reason = f"lie within its array {key}"
    elif inside.all() and (within := within_plain_surround(planes)) is not None and within.any():
        inside = within
        reason = "are not its plain surround"
    if np.count_nonzero(inside) < contents.LEAST_SIDE**2:
        raise ViconError(f"{subject} is no map, as only {np.count_nonzero(inside)} of its pixels {reason}.")
    return inside, "" if inside.all() else f"The map is the {inside.mean():.0%} of its pixels that {reason}."


def _read_mask(source: Source, shape: tuple[int, ...]) -> np.ndarray:
    file, arrays = _opened(source, "The mask")
    fitting = {name: array for name, array in arrays.items() if array.shape[:2] == shape and array.ndim < 4}
    name = next(iter(fitting)) if len(fitting) == 1 else contents.mask_name(fitting, "", shape)
    if name is None:
        raise ViconError(f"{file} does not hold one mask of the map's size, which is {shape[0]}x{shape[1]}.")
    return mask_from(fitting[name])


def _form(planes: np.ndarray, inside: np.ndarray, is_picture: bool, kind: Kind | None, subject: str) -> Form:
    def ask(question: str, *choices: Form) -> AmbiguousMapError:
        return AmbiguousMapError(question, "form", {choice: FORMS[choice] for choice in choices})

    found: Form | None
    if np.iscomplexobj(planes) or planes.shape[2] == 2:
        found = "complex"
    elif not is_picture:
        found = forms.stack_form(planes, inside)
        if found is None and kind != "eyes":
            question = f"{subject} has {planes.shape[2]} planes, but does not say what stimuli they answer."
            raise ask(question, "directions", "orientations")
    elif planes.shape[2] == 3:
        found = "hue" if forms.has_many_hues(planes, inside) else "shades"
    elif kind == "eyes" or not forms.is_cyclic(planes[..., 0], inside):
        found = "shades"
    elif (found := forms.angle_form(planes[inside])) is None:
        low, high = planes[inside].min(), planes[inside].max()
        question = f"{subject} runs from {low:.4g} to {high:.4g}, which is half a turn in no usual unit."
        raise ask(question, "degrees", "radians", "levels")
    if found is None or (kind == "eyes" and found != "shades"):
        raise ViconError(
            f"{subject} is no map of eye stripes, which is one picture in two shades or colours."
        )
    if kind == "orientation" and found == "shades":
        lack = (
            "its colours do not go round the hues" if planes.shape[2] == 3 else "its values never wrap round"
        )
        raise ViconError(f"{subject} is no orientation map, as {lack}.")
    return found


def _decoded(
    planes: np.ndarray, inside: np.ndarray, form: Form, is_picture: bool, subject: str
) -> tuple[np.ndarray, str]:
    """The map's values, and what the planes were taken for."""
    count, is_real = planes.shape[2], np.isrealobj(planes)
    if form == "complex" and count == (2 if is_real else 1):
        return planes[..., 0] + 1j * planes[..., 1] if is_real else planes[..., 0], FORMS[form]
    if is_real:
        if form == "shades" and is_picture:
            return forms.from_shades(planes, inside), FORMS[form]
        if form == "hue" and count == 3:
            return forms.from_hue(planes), FORMS[form]
        if form in ("degrees", "radians", "levels") and count == 1:
            values, remark = forms.from_angles(planes[..., 0], inside, form)
            return values, FORMS[form] + remark
        if form in ("directions", "orientations") and count >= (5 if form == "directions" else 3):
            return forms.from_responses(planes, forms.even_angles(count, form)), f"{count} {FORMS[form]}"
    held = f"{count} {'real' if is_real else 'complex'} plane{'s' * (count > 1)}"
    raise ViconError(f"{subject} has {held}, so it cannot be read as {FORMS[form]}.")
