"""Memory for clients' own use, the pool's limits, and events."""

import ctypes as C

import numpy as np

from afcall import dims_of
from arrays import ARG, ask, memory, refusal, sample, total


def test_allocated_memory_is_locked_until_it_is_freed(af):
    before = memory(af)
    pointer = ask(af, "af_alloc_device_v2", C.c_void_p, 1500)
    array = af.new("af_device_array", pointer, 1, dims_of([3]), 0)
    af.call("af_write_array", array, np.array([1, 2, 4], "f4").tobytes(), 12, 1)
    assert total(af, array) == 7
    del array
    af.call("af_device_gc")
    assert memory(af)[2:] == [before[2] + 2048, before[3] + 1]
    af.call("af_free_device_v2", pointer)
    assert memory(af)[2:] == before[2:]
    assert refusal(af, af.call, "af_free_device_v2", pointer)[0] == ARG
    af.call("af_free_device", ask(af, "af_alloc_device", C.c_void_p, 8))
    assert memory(af)[2:] == before[2:] and ask(af, "af_alloc_device_v2", C.c_void_p, 0) is None


def test_pinned_memory_carries_data_and_is_reused(af):
    data, pinned = sample((1000,)), ask(af, "af_alloc_pinned", C.c_void_p, 4000)
    af.call("af_get_data_ptr", pinned, af.upload(data))
    copy = af.new("af_create_array", pinned, 1, dims_of([1000]), 0)
    C.memset(pinned, 0, 4000)
    np.testing.assert_array_equal(copy.host(), data)
    af.call("af_free_pinned", pinned)
    assert ask(af, "af_alloc_pinned", C.c_void_p, 4000) == pinned
    af.call("af_free_pinned", pinned)


def test_changing_sizes_are_not_hoarded(af):
    af.call("af_device_gc")
    for size in range(16 << 20, 17 << 20, 4 << 10):
        af.call("af_free_device_v2", ask(af, "af_alloc_device_v2", C.c_void_p, size))
        assert memory(af)[0] < 300 << 20
    af.call("af_device_gc")


def test_the_step_and_debugging(script):
    text = """
        def allocated():
            af.upload(sample((5,)))
            return memory(af)[0]
        print(allocated(), af.call("af_set_mem_step_size", 64) or allocated(), flush=True)
        af.call("af_print_mem_info", b"100%s", -1)
    """
    assert script(text).startswith("1024 1088\n100%s\ndevice 0: 0 buffers in use")
    assert script(text, AF_MEM_DEBUG="1").startswith("0 0\n")


def test_events_order_two_devices(script):
    text = """
        event = C.c_void_p(ask(af, "af_create_event", C.c_void_p))
        af.call("af_block_event", event)
        for device in list(range(ask(af, "af_get_device_count", C.c_int))) * 2:
            ones = constant(af, 1.0, (1000,))
            af.call("af_eval", ones)
            af.call("af_mark_event", event)
            af.call("af_set_device", device)
            af.call("af_enqueue_wait_event", event)
            af.call("af_block_event", event)
            assert total(af, ones) == 1000
        af.call("af_delete_event", event)
        print(refusal(af, af.call, "af_mark_event", event)[1])
    """
    assert "released" in script(text, POCL_DEVICES="pthread pthread")


def test_an_empty_array_has_no_address(script):
    text = """
        import signal
        signal.alarm(20)
        for name in ("af_get_device_ptr", "af_get_raw_ptr"):
            for empty in (constant(af, 1, []), af.new("af_create_handle", 2, dims_of([0, 3]), 0)):
                print(ask(af, name, C.c_void_p, empty))
                af.call("af_lock_array", empty)
                af.call("af_unlock_array", empty)
    """
    assert script(text).split() == ["None"] * 4
