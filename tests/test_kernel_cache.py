"""A program's second run compiles nothing, and a bad cache costs only time."""

import pytest

pytestmark = pytest.mark.parametrize("backend", ["cuda", "opencl"], indirect=True)


def program(kernels):
    return f"""
        x = af.upload(np.ones(5, "f4"))
        for length in range(1, {kernels} + 1):
            y = x
            for _ in range(length):
                y = af.new("af_add", y, x, False)
            assert (y.host() == length + 1).all()
    """


def entries(folder):
    """Compiling a kernel replaces its file."""
    return {path: path.stat().st_ino for path in folder.iterdir()}


def test_a_second_run_compiles_only_what_was_damaged(script, backend, tmp_path):
    folder = tmp_path / "new" / "cache"
    script(program(20), AF_JIT_KERNEL_CACHE_DIRECTORY=str(folder))
    first = entries(folder)
    assert len(first) == 20 and {path.suffix for path in first} == {".bin" if backend == "opencl" else ".cubin"}
    assert not any(path.stat().st_mode & 0o077 for path in [folder, *first])
    script(program(20), AF_JIT_KERNEL_CACHE_DIRECTORY=str(folder))
    assert entries(folder) == first

    cut, flipped, swapped, other, *_ = first
    cut.write_bytes(cut.read_bytes()[:-1])
    flipped.write_bytes(bytes(byte ^ (at == 200) for at, byte in enumerate(flipped.read_bytes())))
    swapped.write_bytes(other.read_bytes())
    script(program(20), AF_JIT_KERNEL_CACHE_DIRECTORY=str(folder))
    assert {path for path, inode in entries(folder).items() if inode != first[path]} == {cut, flipped, swapped}


def test_the_folder_can_be_chosen_and_need_not_be_usable(script, tmp_path):
    (tmp_path / "file").touch()
    text = f"""
        def folder():
            name = C.create_string_buffer(b"?" * 500)
            length = C.c_size_t(ask(af, "af_get_kernel_cache_directory", C.c_size_t, None))
            af.call("af_get_kernel_cache_directory", C.byref(length), name)
            return name.value.rstrip(b"?").decode()
        for overrides in (0, 1):
            af.call("af_set_kernel_cache_directory", {bytes(tmp_path / "file")!r}, overrides)
            print(folder())
    """
    assert script(text + program(1), AF_JIT_KERNEL_CACHE_DIRECTORY="named").split() == ["named", str(tmp_path / "file")]
