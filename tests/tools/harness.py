"""What the tests of the tools share. `./dev test-tools` builds what they need, and runs them."""
import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any, Optional, Sequence, Union

import pytest

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "tests/tools/samples"  # named .cc, so that the linters leave them awkward and wrong
TOOLS = Path(os.environ["MOVENEXT_TOOLS"])
LOWER = TOOLS / "movenext-lower"
LIBRARY = [str(TOOLS / "libmovenext_save.a"), str(TOOLS / "libmovenext.a"), "-pthread"]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]
SLOW_TO_COMPILE = {"guard_save"}  # examples that the quick run leaves out
FULL = bool(os.environ.get("MOVENEXT_FULL"))

only_in_full = pytest.mark.skipif(not FULL, reason="only with --full")

Word = Union[str, Path]


def in_full(*values: object) -> Any:
    """A test's parameters that the quick run skips."""
    return pytest.param(*values, marks=only_in_full)


def attempt(*command: Word, cwd: Path = ROOT, env: Optional[dict[str, str]] = None,
            given: str = "") -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, cwd=cwd, env={**os.environ, **(env or {})}, input=given, capture_output=True,
                          encoding="utf-8", errors="surrogateescape", timeout=1200, check=False)


def run(*command: Word, cwd: Path = ROOT, env: Optional[dict[str, str]] = None, given: str = "") -> str:
    done = attempt(*command, cwd=cwd, env=env, given=given)
    assert done.returncode == 0, f"{' '.join(map(str, command))}\n{done.stdout[-3000:]}\n{done.stderr[:6000]}"
    return done.stdout


def lower(*arguments: Word, flags: Sequence[Word] = (), cwd: Path = ROOT) -> str:
    return run(LOWER, *arguments, "--", "-std=c++11", *flags, cwd=cwd)


def build(source: Path, program: Path, *flags: Word, compiler: str = "g++") -> Path:
    run(compiler, "-std=c++11", "-I", ROOT / "include", source, *flags, "-o", program)
    return program


def write(path: Path, code: str, header: str = "iterators") -> Path:
    """A file whose first line includes the library, so that the code starts on line 2."""
    path.write_text(f"#include <movenext/{header}.hpp>\n" + textwrap.dedent(code).lstrip("\n"), encoding="utf-8")
    return path


def generate(folder: Path, first: int, count: int) -> Path:
    """A file of the conformance test's random programs."""
    run(sys.executable, ROOT / "tests/conformance/generate.py", "cpp", "--first", str(first), "--count", str(count),
        "--output", folder / "programs.cpp")
    return folder / "programs.cpp"


def macros_in(code: str) -> set[str]:
    code = re.sub(r'//.*|"(?:\\.|[^"\\\n])*"', "", code)
    return {name.replace("MOVENEXT_", "CO_") for name in re.findall(r"\b(?:CO|MOVENEXT)_\w+", code)} & all_macros()


def all_macros() -> set[str]:
    """But for those of a Resumable, whose body the tool leaves as it is."""
    headers = (path for path in (ROOT / "include").rglob("*.hpp") if path.parent.name != "resumable")
    return {name for header in headers for name in re.findall(r"^#define (CO_\w+)", header.read_text(), re.M)}


def line_of(text: str, words: str) -> int:
    [number] = [number for number, line in enumerate(text.splitlines(), 1) if words in line]
    return number
