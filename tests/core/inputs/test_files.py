"""Files as people really save them give the right picture, or a message that names the cause."""

import struct
import zlib

import imagecodecs
import numpy as np
import pillow_heif
import pytest
import scipy.io
import tifffile
from PIL import Image

from tests.support import SMALL, assert_same_run, gravel
from vicon_core import Simulation, ViconError, load_images
from vicon_core.inputs.files import read_pictures

GREY = np.ascontiguousarray(gravel()[:60, :90])
DEEP = GREY.astype(np.uint16) * 257
RGB = np.dstack([GREY, GREY // 2, 255 - GREY // 3])
LUMA = RGB @ [0.299, 0.587, 0.114]


def pillow(pixels, mode=None, **options):
    image = Image.fromarray(pixels)
    return lambda path: (image.convert(mode) if mode else image).save(path, **options)


def tiff(pixels, **options):
    return lambda path: tifffile.imwrite(path, pixels, **options)


def shuffled_palette(path):
    order = np.random.default_rng(0).permutation(256).astype(np.uint8)
    image = Image.fromarray(np.argsort(order).astype(np.uint8)[GREY])
    image.putpalette(np.repeat(order, 3).tobytes())
    image.save(path)


def sun_raster(path):
    path.write_bytes(struct.pack(">8I", 0x59A66A95, 90, 60, 8, GREY.size, 1, 0, 0) + GREY.tobytes())


def tiff_without_photometric(path):
    tiff(GREY / np.float32(255))(path)
    path.write_bytes(path.read_bytes().replace(struct.pack("<HH", 262, 3), struct.pack("<HH", 263, 3), 1))


def heic(path):
    pillow_heif.from_pillow(Image.fromarray(GREY).convert("RGB")).save(path, quality=-1)


EXACT = {
    "grey.png": (pillow(GREY), GREY / 255),
    "Deep.PNG": (pillow(DEEP), GREY / 255),
    "deep colour.png": (
        lambda path: path.write_bytes(imagecodecs.png_encode(RGB.astype(np.uint16) + 300)),
        (LUMA + 300) / 65535,
    ),
    "colour.bmp": (pillow(RGB), LUMA / 255),
    "palette.png": (shuffled_palette, GREY / 255),
    "palette.gif": (shuffled_palette, GREY / 255),
    "palette.tif": (shuffled_palette, None),
    "grey.pgm": (pillow(GREY), GREY / 255),
    "deep.pgm": (pillow(DEEP), GREY / 255),
    "砂利 é.ras": (sun_raster, GREY / 255),
    "lossless.webp": (pillow(RGB, lossless=True), LUMA / 255),
    "one bit.tif": (pillow(GREY > 128, compression="group4"), GREY > 128),
    "lzw.TIFF": (tiff(DEEP, compression="lzw"), GREY / 255),
    "float.tif": (tiff(GREY / np.float32(255)), GREY / 255),
    "no photometric.tif": (tiff_without_photometric, GREY / 255),
    "double.tif": (tiff(GREY / 7.0), GREY / 7),
    "big float.tif": (tiff(GREY / np.float32(3), byteorder=">", compression="zlib"), GREY / 3),
    "big signed.tif": (tiff(GREY.astype(np.int16) - 100, byteorder=">", compression="zlib"), GREY - 100.0),
    "big deep.tif": (tiff(DEEP + 1, byteorder=">"), (DEEP + 1) / 65535),
    "white is zero.tif": (tiff(65535 - DEEP, photometric="miniswhite"), GREY / 255),
    "white is zero 8.tif": (tiff(255 - GREY, photometric="miniswhite"), GREY / 255),
    "planar.tif": (tiff(np.moveaxis(RGB, -1, 0), photometric="rgb", planarconfig="separate"), LUMA / 255),
    "cmyk.tif": (pillow(RGB, "CMYK"), None),
    "tiff named.png": (tiff(DEEP), GREY / 255),
    "signed.npy": (lambda path: np.save(path, GREY - 99.5), GREY - 99.5),
    "colour.npy": (lambda path: np.save(path, RGB), LUMA / 255),
    "colour.mat": (
        lambda path: scipy.io.savemat(path, {"photo": RGB, "note": "text", "gain": 2.0}),
        LUMA / 255,
    ),
    "photo.JPG": (pillow(RGB, quality=98), None),
    "cmyk.jpg": (pillow(RGB, "CMYK", quality=98), None),
    "ycbcr.tif": (tiff(RGB, compression="jpeg"), None),
    "phone.heic": (heic, None),
    "heic named.jpg": (heic, None),
}


@pytest.mark.parametrize("name", EXACT)
def test_each_kind_of_file_gives_its_picture(tmp_path, name):
    write, expected = EXACT[name]
    write(tmp_path / name)
    (image,) = load_images(tmp_path / name)
    assert (image.dtype, image.shape) == (np.float32, GREY.shape)
    if expected is None:
        assert np.corrcoef(image.ravel(), GREY.ravel())[0, 1] > 0.99
    else:
        np.testing.assert_allclose(image, expected, rtol=1e-5, atol=1e-7)


TURNS = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_90",
    7: "TRANSVERSE",
    8: "ROTATE_270",
}


@pytest.mark.parametrize("orientation", TURNS)
@pytest.mark.parametrize(
    ("name", "pixels"),
    [("a.jpg", GREY), ("a.webp", GREY), ("a.tif", DEEP), ("a.png", DEEP), ("a.heic", GREY)],
)
def test_exif_rotations_come_out_upright(tmp_path, name, pixels, orientation):
    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif[274] = orientation
    options = {} if name == "a.tif" else {"quality": 98}
    Image.fromarray(pixels).transpose(Image.Transpose[TURNS[orientation]]).save(
        tmp_path / name, exif=exif.tobytes(), **options
    )
    assert np.corrcoef(load_images(tmp_path / name)[0].ravel(), GREY.ravel())[0, 1] > 0.99


@pytest.mark.parametrize(
    ("name", "mode"), [("a.png", "RGBA"), ("a.png", "LA"), ("a.tif", "RGBA"), ("a.webp", "RGBA")]
)
def test_hidden_pixels_have_no_effect(tmp_path, name, mode):
    def loaded(hidden):
        pixels = np.dstack([RGB, np.full_like(GREY, 255)])
        pixels[:20] = (*hidden, 0)
        pillow(pixels, mode, **({"lossless": True, "exact": True} if name == "a.webp" else {}))(
            tmp_path / name
        )
        return load_images(tmp_path / name)[0]

    first = loaded((255, 0, 9))
    np.testing.assert_array_equal(first, loaded((0, 0, 0)))
    np.testing.assert_allclose(first[20:], LUMA[20:] / 255, atol=0.005)


def test_a_transparent_palette_entry_has_no_effect(tmp_path):
    def loaded(hidden):
        image = Image.fromarray(np.where(np.arange(90) < 20, 0, GREY | 1).astype(np.uint8))
        image.putpalette(bytes([hidden] * 3) + np.repeat(np.arange(1, 256, dtype=np.uint8), 3).tobytes())
        image.save(tmp_path / "a.png", transparency=0)
        return load_images(tmp_path / "a.png")[0]

    np.testing.assert_array_equal(loaded(0), loaded(255))


SQUARE = gravel(64)
STACK = np.stack([SQUARE, SQUARE.T, SQUARE[::-1]])
STACKS = {
    "pages.tif": tiff(STACK, photometric="minisblack"),
    "frames.gif": lambda path: Image.fromarray(STACK[0]).save(
        path, save_all=True, append_images=map(Image.fromarray, STACK[1:])
    ),
    "stack.npy": lambda path: np.save(path, STACK),
    "IMAGES.mat": lambda path: scipy.io.savemat(path, {"IMAGES": np.moveaxis(STACK / 255, 0, -1)}),
    "columns.MAT": lambda path: scipy.io.savemat(
        path, {"IMAGES": np.column_stack([(s / 255).ravel("F") for s in STACK])}
    ),
}


@pytest.mark.parametrize("name", STACKS)
def test_stacks_give_each_image(tmp_path, name):
    STACKS[name](tmp_path / name)
    np.testing.assert_allclose(load_images(tmp_path / name), STACK / 255, atol=1e-6)


@pytest.mark.parametrize("name", ["imk00001.iml", "IMK00001.IMC"])
def test_van_hateren(tmp_path, name):
    pixels = np.random.default_rng(0).integers(0, 9000, (1024, 1536)).astype(">u2")
    pixels.tofile(tmp_path / name)
    np.testing.assert_allclose(load_images(tmp_path / name)[0], pixels / 65535, rtol=1e-6)


def test_a_folder_is_in_natural_order_and_says_what_it_skips(tmp_path):
    for name in ("D10.gif", "d2.GIF", "D1.gif"):
        pillow(GREY)(tmp_path / name)
    for name in ("Thumbs.db", "._D1.gif", "README"):
        (tmp_path / name).write_bytes(b"\0\5\26\7 not an image")
    with pytest.warns(UserWarning, match="Skipped") as notes:
        assert [picture.name for picture in read_pictures(tmp_path)] == ["D1.gif", "d2.GIF", "D10.gif"]
    assert {str(note.message).split()[1] for note in notes} == {"README"}


def cut_short(write):
    def cut(path):
        write(path)
        path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])

    return cut


def huge_png(path):
    pillow(GREY)(path)
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">II", 20_000, 13_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)


def huge_tiff(path):
    tiff(GREY)(path)
    with tifffile.TiffFile(path, mode="r+") as file:
        for tag in ("ImageWidth", "ImageLength", "RowsPerStrip"):
            file.pages[0].tags[tag].overwrite(16_000)


REFUSED = {
    **{
        f"cut.{suffix}": (cut_short(pillow(GREY)), "cut short")
        for suffix in ("png", "jpg", "gif", "bmp", "webp", "pgm")
    },
    "cut deep.png": (cut_short(pillow(DEEP)), "cut short"),
    "cut.tif": (cut_short(tiff(DEEP)), "cut short"),
    "cut pages.tif": (cut_short(STACKS["pages.tif"]), "cut short"),
    "cut late pages.tif": (
        lambda path: (STACKS["pages.tif"](path), path.write_bytes(path.read_bytes()[:-250])),
        "cut short",
    ),
    "cut.npy": (cut_short(STACKS["stack.npy"]), "cut short"),
    "cut.mat": (cut_short(STACKS["IMAGES.mat"]), "cut short"),
    "cut.iml": (lambda path: path.write_bytes(bytes(1000)), "exactly 3,145,728"),
    "text.png": (lambda path: path.write_text("hello"), "not an image"),
    "empty.jpg": (lambda path: path.touch(), "not an image"),
    "missing.png": (lambda path: None, "no image at"),
    "nan.tif": (tiff(np.where(GREY > 200, np.nan, GREY)), "NaN"),
    "flat.png": (pillow(GREY * 0 + 7), "flat"),
    "flat colour.png": (pillow(RGB * 0 + np.uint8([1, 2, 3])), "flat"),
    "line.npy": (lambda path: np.save(path, np.arange(9)), "no image"),
    "objects.npy": (lambda path: np.save(path, np.array([{}])), "damaged"),
    "numbers.mat": (lambda path: scipy.io.savemat(path, {"x": 1.0}), "holds no image"),
    "huge.png": (huge_png, "260 megapixels"),
    "huge.tif": (huge_tiff, "256 megapixels"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_named_with_its_cause(tmp_path, name):
    write, cause = REFUSED[name]
    write(tmp_path / name)
    with pytest.raises(ViconError, match=cause) as refusal:
        load_images(tmp_path / name)
    assert name in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_a_phone_photograph_over_pillows_limit_opens(tmp_path):
    Image.fromarray(gravel()).resize((16_000, 12_000), Image.Resampling.NEAREST).save(
        tmp_path / "a.jpg", quality=20
    )
    assert read_pictures(tmp_path / "a.jpg")[0].shape == (12_000, 16_000)


@pytest.mark.parametrize("factor", [257, 256, 16])
@pytest.mark.parametrize("name", ["fast", "infomax"])
def test_8_and_16_bits_train_the_same_network(tmp_path, name, factor):
    pillow(gravel(200))(tmp_path / "8.png")
    pillow(gravel(200).astype(np.uint16) * factor)(tmp_path / "16.png")
    assert_same_run(
        *(Simulation(SMALL[name].with_images(tmp_path / file)).train().run for file in ("8.png", "16.png"))
    )
