"""On a GPU the host runs ahead. It waits only where a size, or a number that it returns, depends on the data."""

from collections import Counter

import pytest

WAITS = {
    "af_create_array": 0,
    "af_matmul": 0,
    "af_lu": 0,
    "af_qr": 0,
    "af_inverse": 0,
    "af_solve": 0,
    "af_sort": 0,
    "af_fft2": 0,
    "af_iir": 0,
    "af_convolve2": 0,
    "af_dilate": 0,
    "af_canny": 0,
    "af_cholesky": 1,
    "af_sum_all": 1,
    "af_imax_all": 1,
    "af_where": 1,
}


@pytest.mark.parametrize("backend", ["cuda", "opencl"], indirect=True)
def test_the_waits_of_each_call(traced):
    text = """
        a, taps = af.upload(sample((70, 70)) + 9 * np.eye(70, dtype="f4")[:, :, None, None]), af.upload(sample((3,)))
        real, imaginary, index = C.byref(C.c_double()), C.byref(C.c_double()), C.byref(C.c_uint())
        af.new("af_matmul", a, a, 0, 0), af.outputs(3, "af_lu", a), af.outputs(3, "af_qr", a), af.new("af_where", a)
        af.new("af_inverse", a, 0), af.new("af_solve", a, a, 0), af.new("af_cholesky", index, a, True)
        af.new("af_sort", a, 0, True), af.new("af_fft2", a, 1.0, 0, 0), af.new("af_iir", taps, taps, a)
        af.new("af_convolve2", a, taps, 0, 0), af.new("af_dilate", a, constant(af, 1, [15, 15]))
        af.new("af_canny", a, 0, 0.1, 0.3, 3, False)
        af.call("af_sum_all", real, imaginary, a), af.call("af_imax_all", real, imaginary, index, a)
    """
    events = traced(text, "call", "wait")
    calls = [event for event in events if event["cat"] == "call" and event["name"] in WAITS]
    waits = [event["ts"] for event in events if event["cat"] == "wait"]
    found = Counter(call["name"] for call in calls for at in waits if 0 <= at - call["ts"] <= call["dur"])
    assert {call["name"]: found[call["name"]] for call in calls} == WAITS
