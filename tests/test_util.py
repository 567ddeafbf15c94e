"""Array files, and the small functions of af/util.h."""

import contextlib
import ctypes as C
import os
import resource
import struct
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from afcall import BACKENDS, NUMPY
from arrays import ARG, FORMS, TYPE, ask, memory, refusal, sample

# ArrayFire 3.10 wrote this file.
SAMPLE = Path(__file__).parent / "data/arrays.af"
KEYS = [b"weights", b"labels", "größe".encode(), b"mask", b"spectrum"]
RUNTIME, INVALID_ARRAY = 103, 201


def save(af, path, key, array, append=False):
    return ask(af, "af_save_array", C.c_int, key, array, os.fsencode(path), append)


def read(af, path, which):
    return af.new("af_read_array_key" if isinstance(which, bytes) else "af_read_array_index", os.fsencode(path), which)


def find(af, path, key):
    return ask(af, "af_read_array_key_check", C.c_int, os.fsencode(path), key)


@contextlib.contextmanager
def files_limited_to(size):
    """Writes past `size` fail, as on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_file_from_arrayfire_is_read_and_written_back_alike(af, tmp_path):
    np.testing.assert_array_equal(read(af, SAMPLE, 0).host()[..., 0, 0], np.arange(12).reshape(4, 3).T / 4)
    assert read(af, SAMPLE, b"labels").host().ravel().tolist() == [3, -1, 1 << 40]
    for index, key in enumerate(KEYS):
        assert find(af, SAMPLE, key) == save(af, tmp_path / "copy", key, read(af, SAMPLE, key), append=True) == index
    assert (tmp_path / "copy").read_bytes() == SAMPLE.read_bytes()


def test_every_type_form_and_size_returns(af, tmp_path):
    path = tmp_path / os.fsdecode(b"\xff\n")
    cases = [(sample((3, 2, 1, 2), dtype), "plain") for dtype in NUMPY] + [(sample((5, 4)), form) for form in FORMS]
    cases += [(sample((0,)), "plain"), (sample((2_200_001,)), "plain")]
    for index, (data, form) in enumerate(cases):
        assert save(af, path, b"\xfe" * index, FORMS[form](af, data), append=True) == index
    for index, (data, _) in enumerate(cases):
        got = read(af, path, b"\xfe" * index).host()
        np.testing.assert_array_equal(got, data, strict=data.dtype != bool)


def test_appending_keeps_the_file_and_the_first_of_two_keys(af, tmp_path):
    path, (a, b) = tmp_path / "arrays", (sample((4,), seed=seed) for seed in (1, 2))
    save(af, path, b"x", af.upload(a))
    inode = path.stat().st_ino
    path.write_bytes(path.read_bytes() + b"what an interrupted append left")
    assert save(af, path, b"x", af.upload(b), append=True) == 1
    assert path.stat().st_ino == inode
    np.testing.assert_array_equal([read(af, path, b"x").host(), read(af, path, 1).host()], [a, b])


def test_threads_take_turns_at_appending(af, backend, tmp_path):
    def add(number):
        af.call("af_set_backend", BACKENDS[backend])
        return save(af, tmp_path / "arrays", b"%d" % number, af.upload(np.full(999, number, "i4")), append=True)

    with ThreadPoolExecutor(4) as pool:
        indices = list(pool.map(add, range(24)))
    assert [read(af, tmp_path / "arrays", index).host().max() for index in indices] == list(range(24))


def test_replacing_follows_links_and_keeps_permissions(af, tmp_path):
    path, link = tmp_path / "arrays", tmp_path / "link"
    path.write_bytes(SAMPLE.read_bytes())
    path.chmod(0o640)
    link.symlink_to(path)
    assert save(af, link, b"new", af.upload(sample((2,)))) == 0
    assert (find(af, path, b"new"), find(af, path, b"weights"), path.stat().st_mode & 0o777) == (0, -1, 0o640)
    assert link.is_symlink() and sorted(tmp_path.iterdir()) == [path, link]


@pytest.mark.parametrize("append", [False, True])
def test_a_failed_save_leaves_the_file_as_it_was(af, tmp_path, append):
    path, array = tmp_path / "arrays", af.upload(sample((100_000,)))
    path.write_bytes(SAMPLE.read_bytes())
    with files_limited_to(10_000):
        code, _ = refusal(af, save, af, path, b"large", array, append)
    assert (code, path.read_bytes(), list(tmp_path.iterdir())) == (RUNTIME, SAMPLE.read_bytes(), [path])


def test_what_is_missing_is_refused(af, tmp_path):
    (tmp_path / "empty").touch()
    for path in (tmp_path / "absent", tmp_path / "empty", tmp_path):
        assert refusal(af, read, af, path, 0)[0] == refusal(af, find, af, path, b"x")[0] == ARG
    assert refusal(af, read, af, SAMPLE, 5)[0] == refusal(af, read, af, SAMPLE, 2**32 - 1)[0] == ARG
    assert (refusal(af, read, af, SAMPLE, b"weight")[0], find(af, SAMPLE, b"weight")) == (INVALID_ARRAY, -1)
    array = af.upload(sample((2,)))
    assert refusal(af, save, af, tmp_path / "absent/arrays", b"x", array)[0] == ARG
    assert refusal(af, save, af, tmp_path / "arrays", None, array)[0] == ARG


def test_a_damaged_file_is_refused_before_anything_is_allocated(af, tmp_path):
    def file(version=1, count=1, key=1, size=37, dtype=0, dims=(1, 1, 1, 1)):
        return struct.pack("<BiicqB4qf", version, count, key, b"x", size, dtype, *dims, 1.0)

    path, array = tmp_path / "arrays", af.upload(sample((2,)))
    path.write_bytes(file())
    assert read(af, path, b"x").host().item() == 1
    damaged = [file()[:length] for length in range(1, len(file()))]
    damaged += [file(version=2), file(count=-1), file(key=-1), file(key=2**31 - 1), file(size=-1), file(dtype=14)]
    damaged += [file(dims=dims) for dims in [(2, 1, 1, 1), (-1, -1, 1, 1), (2**32, 2**32, 1, 1), (-1, 0, 1, 1)]]
    damaged += [file(size=33 + 2**30, dims=(2**28, 1, 1, 1))]
    before = memory(af)
    for contents in damaged:
        path.write_bytes(contents)
        assert {refusal(af, read, af, path, which)[0] for which in (0, b"x")} == {ARG}
        assert (refusal(af, save, af, path, b"y", array, True)[0], path.read_bytes()) == (ARG, contents)
    assert memory(af) == before


def test_the_example_function_doubles(af):
    data = sample((3, 4))
    np.testing.assert_array_equal(af.new("af_example_function", af.upload(data), 0).host(), 2 * data)
    assert refusal(af, af.new, "af_example_function", af.upload(sample((2,), "s64")), 0)[0] == TYPE
    assert refusal(af, af.new, "af_example_function", af.upload(sample((1, 1, 1, 2))), 0)[0] == ARG


def test_a_stack_trace_can_be_added_to_messages(af):
    af.call("af_set_enable_stacktrace", 1)
    traced = refusal(af, read, af, SAMPLE, 9)[1]
    af.call("af_set_enable_stacktrace", 0)
    plain = refusal(af, read, af, SAMPLE, 9)[1]
    assert traced.startswith(plain + "\n") and "\n" not in plain
