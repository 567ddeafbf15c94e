"""The afcl_ functions as bindings call them, several devices, and a device with no f64."""

import ctypes as C
import os
import subprocess
import sys
from pathlib import Path

import pytest

from arrays import ARG, refusal

NOT_SUPPORTED = 301
only_opencl = pytest.mark.parametrize("backend", ["opencl"], indirect=True)


@only_opencl
@pytest.mark.parametrize("name", ["libaf.so.3", "libafopencl.so.3"])
def test_every_function_with_no_declared_types(backend, library_dir, name):
    lib, cl = C.CDLL(str(library_dir / name)), C.CDLL("libOpenCL.so.1")
    device, context, queue, active, number = C.c_void_p(), C.c_void_p(), C.c_void_p(), C.c_void_p(), C.c_int()
    assert lib.afcl_get_device_id(C.byref(device)) == lib.afcl_get_context(C.byref(context), 0x100) == 0
    assert lib.afcl_get_queue(C.byref(queue), True) == cl.clReleaseCommandQueue(queue) == 0
    assert lib.afcl_get_device_type(C.byref(number)) == 0 and number.value in (2, 4, 8)
    assert lib.afcl_get_platform(C.byref(number)) == 0 and number.value in range(-1, 6)
    cl.clCreateContext.restype = C.c_void_p
    own = C.c_void_p(cl.clCreateContext(None, 1, C.byref(device), None, None, None))
    assert lib.afcl_add_device_context(device, own, queue) == ARG
    assert lib.afcl_add_device_context(device, own, None) == lib.afcl_set_device_context(device, own) == 0
    assert lib.afcl_get_context(C.byref(active), False) == 0 and active.value == own.value
    assert lib.afcl_set_device_id(device) == lib.afcl_delete_device_context(device, own) == 0
    assert lib.afcl_get_context(C.byref(active), False) == 0 and active.value == context.value
    assert lib.afcl_set_device_context(device, own) == lib.afcl_set_device_id(None) == ARG
    assert lib.afcl_get_context(None, False) == lib.afcl_add_device_context(None, own, None) == ARG
    assert cl.clReleaseContext(own) == 0


def test_another_backend_is_refused(af, backend):
    for own, name in {"opencl": "afcl_get_queue", "cuda": "afcu_get_stream"}.items():
        if own != backend:
            code, message = refusal(af, af.call, name, C.byref(C.c_void_p()), 0)
            assert code == NOT_SUPPORTED and backend in message.lower()


@only_opencl
def test_arrayfire_python(script):
    text = """
        import arrayfire, arrayfire.opencl as cl
        arrayfire.backend.set_unsafe("opencl")
        cl.get_context(), cl.get_queue(False), cl.get_device_id()
        print(cl.get_device_type().name in ("CPU", "GPU", "ACC"), isinstance(cl.get_platform(), cl.PLATFORM))
    """
    assert script(text) == "True True\n"


@only_opencl
def test_f32_needs_no_f64(script):
    """Without f64, a kernel that names the type does not compile."""
    text = """
        x, counts = af.upload(sample((40, 30))), af.upload(sample((40, 30), "s32"))
        for name, *args in [
            ("af_erf", x), ("af_tgamma", x), ("af_pow", x, x, False), ("af_pow", counts, counts, False),
            ("af_sum", x, 1), ("af_accum", x, 0), ("af_mean", counts, 0), ("af_var_v2", x, 1, 0),
            ("af_median", x, 0), ("af_sort", x, 0, True), ("af_histogram", x, 8, -1.0, 1.0),
            ("af_randn", 1, dims_of([9]), 0), ("af_fft2", x, 1.0, 0, 0), ("af_matmul", x, x, 1, 0),
            ("af_rotate", x, 0.3, True, 2), ("af_resize", x, 17, 9, 2), ("af_medfilt2", x, 3, 3, 0),
        ]:
            af.new(name, *args).host()
        print(ask(af, "af_get_dbl_support", C.c_bool, 0), refusal(af, af.upload, sample((2,), "f64"))[0])
    """
    assert script(text, AF_OPENCL_F64="0") == "False 401\n"


@only_opencl
def test_exit_does_not_race_the_compiler(script, tmp_path):
    """A CPU driver finishes compiling at the first launch, so nothing may be left of it when the call returns."""
    text = """
        import os, pathlib
        af.call("af_eval", af.new("af_sin", af.upload(sample((100,)))))
        print(not is_pocl(af) or any(pathlib.Path(os.environ["POCL_CACHE_DIR"]).rglob("*.so")))
    """
    assert script(text, POCL_CACHE_DIR=str(tmp_path)) == "True\n"


@pytest.fixture(scope="module")
def small_gpu(tmp_path_factory):
    """The setting that puts tools/small_gpu.c before the loader."""
    if not Path("/usr/include/CL/cl.h").exists():
        pytest.skip("OpenCL's headers are not installed")
    source, loader = Path(__file__).parent.parent / "tools/small_gpu.c", tmp_path_factory.mktemp("loader") / "cl.so"
    flags = ["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-Wl,--no-as-needed", "-l:libOpenCL.so.1"]
    subprocess.run(["cc", source, "-o", loader, *flags], check=True)
    return {"OPENCL_DYLIB_PATH": str(loader)}


@only_opencl
@pytest.mark.parametrize("call", ["long scan", "long sort", "cholesky"])
def test_a_kernel_may_allow_a_smaller_group_than_its_device(af, small_gpu, call):
    command = [sys.executable, Path(__file__).parent.parent / "tools/every-kernel", af.dll._name, call]
    subprocess.run(command, env=os.environ | small_gpu | {"SMALL_GPU_GROUP": "32"}, check=True)


@only_opencl
def test_a_failed_build_names_the_device_the_kernel_and_the_log(script, small_gpu):
    text = """
        name, rest = C.create_string_buffer(64), C.create_string_buffer(64)
        af.call("af_device_info", name, rest, rest, rest)
        code, message = refusal(af, af.new("af_sin", af.upload(sample((9,)))).host)
        print(code, [part in message for part in (name.value.decode(), "map kernel", "this compiler is broken")])
    """
    assert script(text, **small_gpu, SMALL_GPU_BROKEN="1") == "103 [True, True, True]\n"


@only_opencl
def test_a_broken_platform_hides_no_other(script, small_gpu):
    text = "print(af.new('af_abs', af.upload(np.float32([-2]))).host().item())"
    assert script(text, **small_gpu, SMALL_GPU_STRANGER="1") == "2.0\n"


@only_opencl
def test_oneapi_is_intels_platforms(script):
    text = """
        has_intel = False
        for device in range(ask(af, "af_get_device_count", C.c_int)):
            af.call("af_set_device", device)
            has_intel |= ask(af, "afcl_get_platform", C.c_int) == 2
        assert bool(ask(af, "af_get_available_backends", C.c_int) & 8) == has_intel
        if has_intel:
            af.call("af_set_backend", 8)
            sines = af.new("af_sin", af.upload(np.float32([0])))
            assert ask(af, "af_get_backend_id", C.c_int, sines) == 8 and sines.host().item() == 0
        else:
            code, message = refusal(af, af.call, "af_set_backend", 8)
            assert code == 501 and "no driver of Intel's" in message
    """
    script(text)
