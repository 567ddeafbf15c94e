"""The afcl_ functions as bindings call them, several devices, and a device with no f64."""

import ctypes as C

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
