"""AF_TRACE_FILE records calls, passes, kernels and transfers."""

import json

PROGRAM = """
    x = af.upload(sample((1024,)))
    for _ in range(2):
        af.new("af_add", af.new("af_sin", x), x, False).host()
"""


def test_a_trace(script, backend, tmp_path):
    path = tmp_path / "trace.json"
    path.write_text("an earlier run's")
    for origin in ("source", "disk"):
        assert script(PROGRAM, AF_TRACE_FILE=str(path), AF_JIT_KERNEL_CACHE_DIRECTORY=str(tmp_path / "cache")) == ""
        events = json.loads(path.read_text() + "]")
        calls, passes, kernels, compilations, transfers = (
            [event for event in events if event.get("cat") == category]
            for category in ("call", "pass", "kernel", "compile", "transfer")
        )
        assert [call["name"] for call in calls].count("af_sin") == 2
        assert [(it["args"]["bytes read"], it["args"]["bytes written"]) for it in passes] == [(4096, 4096)] * 2
        assert [(it["name"], it["args"]["bytes"]) for it in transfers] == [("upload", 4096), *[("download", 4096)] * 2]
        assert any(0 <= passes[0]["ts"] - call["ts"] <= call["dur"] - passes[0]["dur"] for call in calls)
        if backend != "cpu":
            assert [it["args"]["cache"] for it in kernels] == ["miss", "hit"]
            assert [it["args"]["from"] for it in compilations] == [origin]


def test_a_file_that_cannot_be_written_is_reported_once(script, tmp_path):
    for path in (tmp_path / "no/folder", "/dev/full"):
        script(PROGRAM, AF_TRACE_FILE=str(path))
        assert script.errors.count("cannot be written") == 1
