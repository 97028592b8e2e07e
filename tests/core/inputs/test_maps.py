"""One map, saved in each of the ways that people keep them, reads back as that map."""

import h5py
import numpy as np
import pytest
import tifffile
from matplotlib.colors import hsv_to_rgb
from PIL import Image
from scipy.io import savemat
from scipy.ndimage import distance_transform_edt

from vicon_core.analysis.controls import band_pass_noise
from vicon_core.errors import ViconError
from vicon_core.inputs.maps import AmbiguousMapError, read_map

POLAR = band_pass_noise((90, 120), 18)
ANGLE = np.angle(POLAR) / 2 % np.pi
EYES = POLAR.real
ROW, COLUMN = np.indices(POLAR.shape)
OVAL = np.hypot((ROW - 45) / 35, (COLUMN - 60) / 48) < 1
HUES = hsv_to_rgb(np.dstack([ANGLE / np.pi, np.ones((90, 120, 2))]))
STRIPES = np.where(EYES > 0, 255, 0).astype(np.uint8)


def responses(degrees):
    return 3 + (POLAR[..., None] * np.exp(-2j * np.radians(degrees))).real


def bytes_of(values):
    return (255 * values).round().astype(np.uint8)


def saved(folder, name, content):
    path = folder / name
    if name.endswith("73.mat"):
        with h5py.File(path, "w", userblock_size=512) as file:
            file["z"] = np.rec.fromarrays([content.real.T, content.imag.T], names="real,imag")
        with path.open("r+b") as stream:
            stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    elif name.endswith(".mat"):
        savemat(path, content)
    elif name.endswith(".npz"):
        np.savez(path, **content)
    elif name.endswith(".npy"):
        np.save(path, content)
    elif name.endswith(".tif"):
        tifffile.imwrite(path, content, photometric="minisblack")
    else:
        Image.fromarray(content).save(path)
    return path


def likeness(found, wanted):
    inside = np.isfinite(found)
    return (found[inside] * wanted[inside].conj()).real.sum() / abs(found[inside] * wanted[inside]).sum()


# Direction varies smoothly with orientation, but for the lines along which it reverses.
FAVOURS_REVERSE = (np.exp(1j * ANGLE) * band_pass_noise((90, 120), 36, 1)).real
UNEVEN = np.array([90, 0, 45, 135, 225, 180, np.nan])
ORIENTATION_FILES = {
    "degrees.npy": (np.degrees(ANGLE), "degrees"),
    "signed.tif": ((np.degrees(ANGLE) + 90) % 180 - 90, "degrees"),
    "whole_degrees.png": (np.degrees(ANGLE).astype(np.uint8), "degrees"),
    "radians.mat": ({"map": ANGLE, "note": np.arange(5)}, "radians"),
    "doubled.npy": (np.angle(POLAR), "twice the orientation"),
    "directions.npy": (np.degrees(ANGLE) + 180 * (FAVOURS_REVERSE > 0), "taken for directions"),
    "grey.png": (bytes_of(ANGLE / np.pi), "levels"),
    "deep.png": ((ANGLE / np.pi * 65535).astype(np.uint16), "levels"),
    "complex.npy": (POLAR, "complex"),
    "complex.tif": (POLAR, "complex"),
    "parts.npy": (np.stack([POLAR.real, POLAR.imag]), "complex"),
    "struct.mat": ({"animal": {"z": POLAR, "age": 40}}, "complex"),
    "v73.mat": (POLAR, "complex"),
    "listed.mat": ({"dff": responses(np.nan_to_num(UNEVEN)), "stim_dirs": UNEVEN}, "angles in stim_dirs"),
    "eight.npy": (responses(np.arange(8) * 45), "8 responses to directions"),
    "eight.tif": (np.moveaxis(responses(np.arange(8) * 22.5), 2, 0), "8 responses to orientations"),
    "four.npy": (responses(np.arange(4) * 45), "4 responses to orientations"),
    "arrays.npz": ({"orientation": ANGLE, "selectivity": abs(POLAR), "ocularity": EYES}, "in selectivity"),
    "hue.png": (bytes_of(HUES), "hue"),
    "hue.jpg": (bytes_of(HUES), "hue"),
    "hue.mat": ({"rgb": HUES}, "hue"),
}


@pytest.mark.parametrize("name", ORIENTATION_FILES)
def test_each_form_of_an_orientation_map(tmp_path, name):
    content, words = ORIENTATION_FILES[name]
    found = read_map(saved(tmp_path, name, content), "orientation")
    assert words in found.account
    assert np.isfinite(found.values).all()
    assert likeness(found.values, POLAR) > (0.95 if name == "listed.mat" else 0.98)


@pytest.mark.parametrize("noise", [0.5, 1])
def test_noisy_angles_are_still_known_for_angles(noise):
    noisy = POLAR + noise * np.random.default_rng(0).normal(size=(90, 120, 2)) @ [0.7, 0.7j]
    assert likeness(read_map(np.angle(noisy) / 2).values, noisy) > 0.999


EYE_FILES = {
    "binary.png": STRIPES,
    "binary.jpg": STRIPES,
    "signed.npy": EYES,
    "logical.npy": EYES > 0,
    "raised.tif": 1000 + EYES,
    "coloured.png": np.where(EYES[..., None] > 0, [250, 200, 0], [0, 0, 200]).astype(np.uint8),
}


@pytest.mark.parametrize("name", EYE_FILES)
def test_each_form_of_eye_stripes_is_known_unasked(tmp_path, name):
    found = read_map(saved(tmp_path, name, EYE_FILES[name]))
    assert np.isfinite(found.values).all()
    assert likeness(found.values, EYES) > 0.98


def on_ground(values, ground):
    return np.where(OVAL if values.ndim == 2 else OVAL[..., None], values, ground).astype(values.dtype)


OUTLINED_FILES = {
    "nan.npy": on_ground(ANGLE, np.nan),
    "zero.npy": on_ground(np.degrees(ANGLE), 0),
    "flagged.npy": on_ground(ANGLE, -999),
    "complex.npy": on_ground(POLAR, 0),
    "roi.mat": {"z": POLAR, "ROI": OVAL},
    "white.jpg": on_ground(bytes_of(HUES), 255),
    "alpha.png": np.dstack([bytes_of(HUES), bytes_of(OVAL)]),
    "grey.jpg": on_ground(STRIPES, 170),
    "framed.png": np.pad(on_ground(STRIPES, 170)[1:-1, 1:-1], 1, constant_values=20),
}


@pytest.mark.parametrize("name", OUTLINED_FILES)
def test_the_outline_is_found(tmp_path, name):
    inside = np.isfinite(read_map(saved(tmp_path, name, OUTLINED_FILES[name])).values)
    # JPEG blends colours over blocks of 16 pixels.
    rim = 8 if name.endswith(".jpg") else 3
    assert inside[distance_transform_edt(OVAL) > rim].all()
    assert not inside[distance_transform_edt(~OVAL) > rim].any()


def test_a_white_surround_is_told_from_white_stripes():
    inside = np.isfinite(read_map(np.pad(STRIPES, 50, constant_values=255)).values)
    assert (inside == np.pad(np.ones(STRIPES.shape, bool), 50)).mean() > 0.95


@pytest.mark.parametrize(
    ("name", "mask"), [("m.png", bytes_of(OVAL)), ("m.jpg", bytes_of(OVAL)), ("m.npy", OVAL)]
)
def test_a_mask_in_its_own_file(tmp_path, name, mask):
    found = read_map(on_ground(ANGLE, 77), mask=saved(tmp_path, name, mask))
    assert (np.isfinite(found.values) == OVAL).all()
    assert likeness(found.values, POLAR) > 0.99


@pytest.mark.parametrize(
    ("key", "value"), [("spatial_resolution", 25), ("pixel_size", 0.025), ("pix_per_mm", 40)]
)
def test_pixel_size(tmp_path, key, value):
    assert read_map(saved(tmp_path, "z.mat", {"z": POLAR, key: value})).pixel_size == pytest.approx(0.025)


@pytest.mark.parametrize(
    ("content", "option", "answer"),
    [
        ({"day1": POLAR.conj(), "day2": POLAR}, "variable", "day2"),
        ({"a": ANGLE * 7}, "form", "levels"),
        ({"a": responses(np.arange(8) * 45) + responses(np.arange(8) * 22.5)}, "form", "directions"),
    ],
)
def test_an_ambiguous_file_lists_the_choices_and_takes_an_answer(tmp_path, content, option, answer):
    path = saved(tmp_path, "map.mat", content)
    with pytest.raises(AmbiguousMapError, match=answer) as asked:
        read_map(path, "orientation")
    assert asked.value.option == option
    assert likeness(read_map(path, "orientation", **{option: answer}).values, POLAR) > 0.99


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (np.zeros((40, 40)), {}, "every pixel is the same"),
        (np.full((40, 40), np.nan), {}, "only 0 of its pixels"),
        (np.arange(100.0), {}, "holds no map"),
        (EYES, {"kind": "orientation"}, "never wrap round"),
        (POLAR, {"kind": "eyes"}, "no map of eye stripes"),
        (bytes_of(HUES), {"kind": "eyes"}, "no map of eye stripes"),
        (POLAR, {"form": "hue"}, "cannot be read as"),
        (POLAR, {"mask": OVAL[1:]}, "90x120"),
        (POLAR, {"kind": "colour"}, "one of orientation, eyes"),
        ("missing.mat", {}, "no file"),
    ],
)
def test_refusals(source, options, words):
    with pytest.raises(ViconError, match=words):
        read_map(source, **options)
