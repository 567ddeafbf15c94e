"""Every code block of the README and the tutorials runs, on a wheel in a fresh environment, and prints what it says."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"(.*?)```(\w+)\n(.*?)```", re.DOTALL)


def run(script, folder, environment=None):
    """With no variable that could lead to the libraries."""
    variables = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("AF_PATH", "LD_", "MAKE", "CARGO_TARGET"))
    }
    folders = [environment and environment / "bin", Path(sys.executable).parent, variables["PATH"]]
    variables["PATH"] = os.pathsep.join(map(str, filter(None, folders)))
    done = subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=variables, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout, done.stderr


def words(text):
    return [line.split() for line in text.strip().splitlines()]


@pytest.fixture
def install(tmp_path):
    def install(*packages):
        wheels = list(ROOT.glob("build/trial/*.whl"))
        if not wheels:
            pytest.skip("there is no wheel: run 'make trial-wheel'")
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
        pip = [
            sys.executable,
            "-m",
            "pip",
            "--python",
            tmp_path / "venv/bin/python",
            "install",
            "--quiet",
            "--no-compile",
        ]
        subprocess.run([*pip, *wheels, *packages], check=True)
        return tmp_path / "venv"

    return install


def test_the_readme():
    (_, _, program), (_, _, command), (_, _, printed) = BLOCK.findall((ROOT / "README.md").read_text())
    assert program == (ROOT / "examples/first.cpp").read_text()
    assert words(run(f"{command.strip()} --silent -o all", ROOT)[0]) == words(printed)


@pytest.mark.parametrize(
    ("page", "packages"),
    [("cpp", []), ("c", []), ("python", ["numpy", "arrayfire"]), ("python", ["numpy", "arrayfire-py"]), ("rust", [])],
    ids=["cpp", "c", "python", "python-py", "rust"],
)
def test_a_tutorial(install, tmp_path, page, packages):
    if page == "rust" and not os.environ.get("FERROFIRE_RUST_TUTORIAL"):
        pytest.skip("'make rust-tutorial' runs it")
    environment, text = install(*packages), (ROOT / f"docs/tutorials/{page}.md").read_text()
    for before, language, code in BLOCK.findall(text):
        if language == "sh":
            printed, _ = run(code, tmp_path, environment)
        elif language == "text":
            assert words(printed) == words(code)
        else:
            path = tmp_path / re.search(r"(?:it|this) as\s`([^`]+)`", before)[1]
            path.parent.mkdir(exist_ok=True)
            path.write_text(code)
    name = re.search(r"\((\w+\.png)\)", text)[1]
    made, shown = (Image.open(folder / name).convert("L").reduce(30) for folder in (tmp_path, ROOT / "docs/tutorials"))
    assert max(abs(a - b) for a, b in zip(made.tobytes(), shown.tobytes(), strict=True)) <= 2


def test_the_wheel_alone_is_silent_and_says_what_it_lacks(install, tmp_path):
    environment = install()
    assert run("python -c 'import ferrofire'", tmp_path, environment) == ("", "")
    said, complaints = run("OCL_ICD_VENDORS=/none python -m ferrofire", tmp_path, environment)
    assert not complaints and "(the default)" in said and "OpenCL driver" in said and "pip install arrayfire" in said


@pytest.mark.parametrize("binding", ["arrayfire", "arrayfire-py"])
def test_the_module_with_each_binding(install, tmp_path, binding):
    run(f"python {ROOT / 'tests/module_checks.py'}", tmp_path, install("numpy", binding))
