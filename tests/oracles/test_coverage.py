"""Every export that computes has a second opinion."""

import importlib
import re
import sys
from pathlib import Path

from afcall import FUNCTIONS
from opinions import VOUCHED_FOR

TESTS = Path(__file__).resolve().parent.parent
# These keep or move state, and have tests of their own.
BOOKKEEPING_HEADERS = "array backend cuda device event exception features graphics internal memory opencl seq util"
BOOKKEEPING = r"indexer|engine|seed|_image|_available|plan_cache|dlpack|window"


def test_no_export_lacks_one():
    for path in [*TESTS.glob("test_*.py"), *TESTS.glob("oracles/test_*.py")]:
        if path.stem not in sys.modules:
            sys.path.append(str(path.parent))
            importlib.import_module(path.stem)
    headers = {f"af/{name}.h" for name in BOOKKEEPING_HEADERS.split()}
    exports = {name for name, function in FUNCTIONS.items() if function["header"] not in headers}
    exports |= set(re.findall(r"(afx_\w+)\(", (TESTS.parent / "include/af/c/ext.h").read_text()))
    assert {name for name in exports if not re.search(BOOKKEEPING, name)} - VOUCHED_FOR == set()
