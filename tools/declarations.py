"""The functions that the headers declare, with their comments."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

INCLUDE = Path(__file__).resolve().parent.parent / "include"
TOKEN = re.compile(r'/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\])*"|\n[ \t]*\n|.', re.DOTALL)
ATTRIBUTE = re.compile(r'__attribute__\(\((visibility\("default"\)|deprecated\("([^"]*)"\))\)\) ?')
NAME = re.compile(r"(operator ?(?:\(\)|[^\s(]+)|~?\w+) ?\(")
UNLISTED = {"std", "detail"}


@dataclass
class Function:
    """All the overloads of a name in one header."""

    header: str
    scope: tuple[str, ...]
    name: str
    signatures: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)


def prose(comment: str) -> str:
    lines = re.sub(r"^/\*+|\*/$", "", comment).splitlines()
    text = "\n".join(re.sub(r"^\s*(//+|\*)? ?", "", line) for line in lines).strip()
    return text.replace("# Safety\n", "**The caller promises:** ")


def preprocessed() -> Iterator[tuple[str, str]]:
    """Each header's own text, with its macros expanded."""
    every = sorted(path.relative_to(INCLUDE) for path in INCLUDE.glob("af/*.h*"))
    source = "".join(f"#include <{name}>\n" for name in every)
    command = [
        "c++",
        "-E",
        "-CC",
        "-xc++",
        f"-I{INCLUDE}",
        "-DAF_DEFINE_CUDA_TYPES",
        "-DCL_TARGET_OPENCL_VERSION=120",
        "-",
    ]
    output = subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout
    texts: dict[str, str] = {}
    for name, text in re.findall(r'^# \d+ "([^"]+)".*\n((?:(?!# \d).*\n)*)', output, re.MULTILINE):
        if name.startswith(str(INCLUDE)):
            texts[name] = texts.get(name, "") + re.sub(r"^#pragma.*\n", "", text, flags=re.MULTILINE)
    yield from ((Path(name).stem, text) for name, text in texts.items())


def statements(text: str) -> Iterator[tuple[tuple[str, ...], str, str]]:
    """Each public statement's scope, its comment, and its text up to its body. A comment lasts until a blank line."""
    scopes: list[tuple[str, bool]] = []
    comment, statement, depth, is_used = "", "", 0, False
    for token in TOKEN.findall(text):
        if depth:
            depth += {"{": 1, "}": -1}.get(token, 0)
        elif token.startswith(("/*", "//")):
            comment = prose(token) if is_used or token.startswith("/*") else f"{comment} {prose(token)}".strip()
            is_used = False
        elif token.count("\n") > 1:
            comment = ""
        elif token not in ";{}":
            statement += token
            if access := re.fullmatch(r"\s*(public|private):", statement):
                scopes[-1], statement = (scopes[-1][0], access[1] == "public"), ""
        else:
            line, statement, is_used = " ".join(statement.split()), "", True
            opened = re.fullmatch(
                r'(?:namespace|(?:typedef )?(?:class|struct)) (?:\S+ )?(\w+)(?: : .*)?|extern "C"', line
            )
            if token == "{" and opened:
                scopes.append((opened[1] or "", True))
            elif token == "}":
                scopes.pop()
            else:
                depth = int(token == "{")
            if all(is_public for _, is_public in scopes) and token != "}":
                yield tuple(name for name, _ in scopes if name), comment, "" if opened else line
            comment = "" if opened else comment


def functions() -> list[Function]:
    found: dict[tuple[str, tuple[str, ...], str], Function] = {}
    for header, text in preprocessed():
        for scope, comment, line in statements(text):
            advice = [f"Deprecated: {said}." for _, said in ATTRIBUTE.findall(line) if said]
            line = re.sub(r"\) : .*", ")", ATTRIBUTE.sub("", line))
            name = NAME.search(re.sub(r"^template <.*?> (?=\w)", "", line))
            if UNLISTED & set(scope) or line.startswith(("typedef", "enum", "static const", "extern")):
                continue
            if not line and scope and comment:
                found[header, scope, ""] = Function(header, scope, "", [], [comment])
            elif name and not name[1].startswith("~"):
                function = found.setdefault((header, scope, name[1]), Function(header, scope, name[1]))
                function.signatures.append(re.sub(r"^(static )?inline |^friend ", "", line) + ";")
                function.comments += [text for text in [comment, *advice] if text and text not in function.comments]
    return list(found.values())
