"""Print the devices, what each missing backend needs, and where the libraries are."""

from __future__ import annotations

import argparse
import ctypes as C
import importlib.metadata

from .binding import PREFIX, Error, call_in

BACKENDS = {
    "CUDA": (2, "NVIDIA's driver, and pip install 'ferrofire[cuda]'"),
    "OpenCL": (4, "your GPU's OpenCL driver, and a loader such as ocl-icd-libopencl1"),
    "CPU": (1, ""),
}


def describe(library: C.CDLL, code: int, needs: str) -> str:
    try:
        call_in(library, "af_set_backend", code)
        call_in(library, "af_info_string", C.byref(text := C.c_char_p()), False)
    except Error as refusal:
        return f"{str(refusal).partition(': ')[2]}\nIt needs {needs}."
    # The version comes first, and the absence of other backends last.
    return "\n".join(line for line in (text.value or b"").decode().splitlines()[1:] if " is not available" not in line)


def installed(name: str) -> str | None:
    return next((f"{name} {found.version}" for found in importlib.metadata.distributions(name=name)), None)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m ferrofire", description=__doc__)
    parser.add_argument("--prefix", action="store_true", help="print only the folder for CMAKE_PREFIX_PATH or AF_PATH")
    if parser.parse_args().prefix:
        print(PREFIX)
        return
    library = C.CDLL(str(PREFIX / "lib/libaf.so.3"))
    call_in(library, "af_get_active_backend", C.byref(default := C.c_int()))
    print(f"{installed('ferrofire')}, with ArrayFire 3.10's interface")
    for name, (code, needs) in BACKENDS.items():
        print(f"\n{name}{' (the default)' * (code == default.value)}")
        print(*(f"  {line}" for line in describe(library, code, needs).splitlines()), sep="\n")
    bindings = list(filter(None, map(installed, ["arrayfire", "arrayfire-py"])))
    print("\nBinding:", " and ".join(bindings) or "none; pip install arrayfire, or pip install arrayfire-py")
    if len(bindings) > 1:
        print("  They overwrite each other's files. Uninstall both, and install one.")
    print("CMake prefix:", PREFIX)


if __name__ == "__main__":
    main()
