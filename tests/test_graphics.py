"""Windows draw what they are given, in a file and on a screen."""

import ctypes as C
import os
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageGrab

from arrays import ARG, SIZE, ask, refusal

NO_GFX = 402
FIRST_COLOUR = (217, 95, 2)


class Cell(C.Structure):
    _fields_ = [("row", C.c_int), ("col", C.c_int), ("title", C.c_char_p), ("cmap", C.c_int)]


def cell(row=-1, col=-1, title=None):
    return C.byref(Cell(row, col, title, 0))


@pytest.fixture
def window(af, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    handle = C.c_void_p(ask(af, "af_create_window", C.c_void_p, 400, 300, b"100%s"))
    yield handle
    af.call("af_destroy_window", handle)


def picture(af, window, folder):
    assert af.dll.afx_save_window(window, bytes(folder / "window.png")) == 0
    return np.array(Image.open(folder / "window.png").convert("RGB"))


def vector(af, values):
    return af.upload(np.array(values, np.float32).reshape(-1, 1, 1, 1))


def test_an_image_fills_its_cell(af, window, tmp_path):
    image = np.random.default_rng(0).integers(0, 256, (150, 200, 3, 1), np.uint8)
    af.call("af_grid", window, 2, 2)
    af.call("af_draw_image", window, af.upload(image), cell())
    np.testing.assert_array_equal(picture(af, window, tmp_path)[::2, ::2], image[..., 0])
    af.call("af_draw_image", window, af.upload(image), cell(1, 0))
    shown = picture(af, window, tmp_path)
    np.testing.assert_array_equal(shown[150:, :200], image[..., 0])
    assert (shown[:, 200:] == 255).all()


def test_bars_are_as_high_as_their_counts_and_the_next_frame_replaces_them(af, window, tmp_path):
    for counts in ([4, 4, 4, 4], [1, 4, 2, 0]):
        af.call("af_draw_hist", window, vector(af, counts), 0.0, 4.0, cell())
    heights = (picture(af, window, tmp_path) == FIRST_COLOUR).all(axis=2).sum(axis=0)
    np.testing.assert_allclose(heights[[80, 160, 240, 330]] / heights.max(), [0.25, 1, 0.5, 0], atol=0.01)


@pytest.mark.parametrize("values", [[], [1], [2, 2], [0, np.nan, 1, np.inf, 2, 3], [-3e38, 3e38], [0, 1e-40]], ids=str)
def test_awkward_data_is_drawn(af, window, tmp_path, values):
    x = vector(af, values)
    af.call("af_draw_plot_2d", window, x, x, cell())
    af.call("af_draw_scatter_2d", window, x, x, 7, cell())
    af.call("af_draw_vector_field_2d", window, x, x, x, x, cell())
    af.call("af_draw_plot_3d", window, x, x, x, cell(title=b"\xff%n"))
    assert (picture(af, window, tmp_path) != 255).any()


def test_refusals(af, window):
    three, four = vector(af, range(3)), vector(af, range(4))
    assert refusal(af, af.call, "af_draw_plot_2d", window, three, four, cell())[0] == SIZE
    assert refusal(af, af.call, "af_draw_plot_2d", window, three, three, cell(0, 1))[0] == ARG
    assert refusal(af, af.call, "af_draw_plot_2d", window, three, three, None)[0] == ARG
    assert refusal(af, af.call, "af_set_axes_label_format", window, b"%n", b"%f", None, cell())[0] == ARG
    code, message = refusal(af, af.call, "af_show", window)
    assert code == NO_GFX and "display" in message


def test_a_window_opens_on_a_screen(af, window, tmp_path, monkeypatch):
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "640x480x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
            af.call("af_set_position", window, 30, 20)
            for _ in range(3):
                af.call("af_draw_plot_2d", window, vector(af, range(9)), vector(af, np.arange(9) ** 2), cell())
            assert not ask(af, "af_is_window_closed", C.c_bool, window)
            screen = np.array(ImageGrab.grab(xdisplay=os.environ["DISPLAY"]))
            np.testing.assert_array_equal(screen[20:320, 30:430], picture(af, window, tmp_path))
        finally:
            af.call("af_set_visibility", window, False)
            server.terminate()
