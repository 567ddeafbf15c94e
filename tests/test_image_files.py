"""Image files that Pillow wrote load as Pillow reads them, and ours open in Pillow."""

import ctypes as C
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from arrays import SIZE, as_view, ask, refusal

RUNTIME, NOT_SUPPORTED = 103, 301
RGB = np.random.default_rng(0).integers(0, 256, (13, 17, 3), np.uint8)
GRAY = RGB[..., 0]
RGBA = np.dstack([RGB, GRAY[::-1]])


def load(af, path, colour=None):
    arguments = ("af_load_image_native", bytes(path)) if colour is None else ("af_load_image", bytes(path), colour)
    return af.new(*arguments).host().squeeze()


def upload(af, image):
    return as_view(af, image.reshape((*image.shape, 1, 1)[:4]))


@pytest.mark.parametrize("extension", ["png", "BMP", "tif", "ppm", "tga"])
def test_lossless_formats_both_ways(af, tmp_path, extension):
    for image in (RGB, GRAY):
        theirs, ours = tmp_path / f"their é%s.{extension}", tmp_path / f"ours.{extension}"
        Image.fromarray(image).save(theirs)
        np.testing.assert_array_equal(load(af, theirs), image, strict=True)
        af.call("af_save_image", bytes(ours), upload(af, image.astype(np.float32)))
        np.testing.assert_array_equal(np.array(Image.open(ours).convert("RGB" if image is RGB else "L")), image)


@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA"])
@pytest.mark.parametrize("extension", ["png", "tiff"])
def test_every_kind_of_pixel_as_colour_and_as_gray(af, tmp_path, mode, extension):
    path, image = tmp_path / f"image.{extension}", Image.fromarray(RGBA if "A" in mode else RGB).convert(mode)
    image.save(path)
    colours = np.array(image.convert("RGBA" if "A" in mode else "RGB"), np.float32)
    np.testing.assert_array_equal(load(af, path, True), colours, strict=True)
    np.testing.assert_allclose(load(af, path, False), colours[..., :3] @ [0.2989, 0.587, 0.114], atol=0.03)


@pytest.mark.parametrize("extension", ["gif", "ico", "jpg", "hdr", "exr"])
def test_other_formats_come_back_nearly_the_same(af, tmp_path, extension):
    path, ramp = tmp_path / f"image.{extension}", np.dstack([np.add.outer(range(16), range(16)) * k for k in (8, 5, 3)])
    af.call("af_save_image", bytes(path), upload(af, ramp.astype(np.uint8)))
    scale = 255 if extension in ("hdr", "exr") else 1
    np.testing.assert_allclose(load(af, path, True)[..., :3] * scale, ramp, atol=3)


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("subsampling", ["4:4:4", "4:2:2", "4:2:0"])
def test_a_jpeg_in_gray_is_its_own_luma(af, tmp_path, subsampling, progressive):
    path, saturated = tmp_path / "image.jpg", np.tile(RGB // 128 * 255, (3, 3, 1))
    Image.fromarray(saturated).save(path, subsampling=subsampling, progressive=progressive)
    with Image.open(path) as image:
        image.draft("L", image.size)
        np.testing.assert_array_equal(load(af, path, False), image)


@pytest.mark.parametrize(("dtype", "extension"), [("u2", "png"), ("u2", "tif"), ("u2", "pnm"), ("f4", "tif")])
def test_native_samples_are_kept(af, tmp_path, dtype, extension):
    for image in (GRAY, RGB):
        path, wide = tmp_path / f"image.{extension}", image.astype(dtype) * 251
        af.call("af_save_image_native", bytes(path), upload(af, wide))
        np.testing.assert_array_equal(load(af, path), wide, strict=True)
        if image is GRAY:
            np.testing.assert_array_equal(np.array(Image.open(path)), wide)


def test_white_is_told_by_the_greatest_element_and_the_content_by_its_signature(af, tmp_path):
    for white in (1, 255, 65535):
        af.call("af_save_image", bytes(tmp_path / "a.png"), upload(af, np.array([[0, white], [-9, white]], "f8")))
        assert load(af, (tmp_path / "a.png").rename(tmp_path / "a.jpg")).tolist() == [[0, 255], [0, 255]]


def test_memory(af):
    saved = C.c_void_p(ask(af, "af_save_image_memory", C.c_void_p, upload(af, RGBA), 13))
    np.testing.assert_array_equal(af.new("af_load_image_memory", saved).host().squeeze(), RGBA)
    af.call("af_delete_image_memory", saved)
    assert "released" in refusal(af, af.new, "af_load_image_memory", saved)[1]


@pytest.mark.parametrize("extension", ["png", "jpg", "bmp", "tif", "ppm", "gif", "tga"])
def test_a_truncated_file_is_refused(af, tmp_path, extension):
    path = tmp_path / f"cut.{extension}"
    Image.fromarray(np.tile(RGB, (4, 4, 1))).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    code, message = refusal(af, load, af, path, True)
    assert code == RUNTIME and path.name in message and "truncated" in message


def test_refusals_name_the_file_and_the_cause(af, tmp_path):
    header = b"IHDR" + struct.pack(">IIBBBBB", 100_000, 100_000, 8, 2, 0, 0, 0)
    absurd = b"\x89PNG\r\n\x1a\n\0\0\0\r" + header + struct.pack(">I", zlib.crc32(header)) + b"\0\0\0\1IDAT"
    for name, content, code, cause in [
        ("missing.png", None, RUNTIME, "No such file"),
        ("empty.png", b"", RUNTIME, "empty"),
        ("page.png", b"<html></html>", RUNTIME, "not an image"),
        ("photo.jpg", b"RIFF\0\0\0\0WEBPVP8 ", NOT_SUPPORTED, "WebP"),
        ("absurd.png", absurd, SIZE, "2^30"),
    ]:
        if content is not None:
            (tmp_path / name).write_bytes(content)
        got, message = refusal(af, load, af, tmp_path / name, True)
        assert got == code and name in message and cause in message, message
    assert refusal(af, af.call, "af_save_image", bytes(tmp_path / "a.webp"), upload(af, RGB))[0] == NOT_SUPPORTED
    floats = upload(af, RGB.astype("f4"))
    assert "f32" in refusal(af, af.call, "af_save_image_native", bytes(tmp_path / "a.png"), floats)[1]
    assert not (tmp_path / "a.png").exists()
