"""Files as people save them, and the command line."""
import json
from pathlib import Path
from typing import Callable

import pytest
from harness import LOWER, attempt, lower

CLEAN = """#include <movenext/iterators.hpp>
#define TWICE(value) \\
    CO_YIELD(value); \\
    CO_YIELD(value)
movenext::Enumerator<int> Count(int n) {
    CO_BEGIN(int, n)
    while (n-- > 0) {  // cafe
        TWICE(n);
    }
    CO_END
}
"""


@pytest.fixture(scope="module")
def clean(tmp_path_factory: pytest.TempPathFactory) -> str:
    folder = tmp_path_factory.mktemp("clean")
    (folder / "a.cpp").write_text(CLEAN)
    text = lower("a.cpp", cwd=folder)
    assert "case 2: goto state_2;  // line 8" in text
    return text


SAME: Callable[[str], str] = str


@pytest.mark.parametrize("saved, expected", [
    (b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(), SAME),
    (CLEAN.replace("\n", "\r").encode(), SAME),
    (CLEAN.replace("    ", "\t").replace("\n", " \n").rstrip().encode(), SAME),
    (CLEAN.replace("cafe", "café 数 🙂").encode(), lambda text: text.replace("cafe", "café 数 🙂")),
    (CLEAN.replace("cafe", "café").encode("cp1252"), lambda text: text.replace("cafe", "caf\udce9")),
    (CLEAN.replace("CO_", "MOVENEXT_").encode(), SAME),
], ids=["BOM and CRLF", "CR", "tabs, trailing spaces, no last line end", "UTF-8", "Windows-1252", "long names"])
def test_it_lowers_the_same(saved: bytes, expected: Callable[[str], str], clean: str, tmp_path: Path) -> None:
    (tmp_path / "a.cpp").write_bytes(saved)
    lines = lower("a.cpp", cwd=tmp_path).splitlines()
    assert [line.rstrip() for line in lines] == expected(clean).splitlines()


def test_a_path_with_spaces_and_quotes(clean: str, tmp_path: Path) -> None:
    name = 'my "é" game/a b.cpp'
    (tmp_path / name).parent.mkdir()
    (tmp_path / name).write_text(CLEAN)
    assert lower(name, cwd=tmp_path).split() == clean.replace('"a.cpp"', json.dumps(name, ensure_ascii=False)).split()


def test_flags_come_from_a_compilation_database(tmp_path: Path) -> None:
    (tmp_path / "my build").mkdir()
    (tmp_path / "my build/config.hpp").write_text("using Number = NUMBER;\n")
    (tmp_path / "a.cpp").write_text('#include "config.hpp"\n' + CLEAN.replace("int n", "Number n"))
    (tmp_path / "my build/compile_commands.json").write_text(json.dumps([
        {"directory": str(tmp_path / "my build"), "file": "../a.cpp",
         "command": "g++ -I. -Wp,-MD,d.d,-DNUMBER=short -fconserve-stack -MD -MF a.d -Wp,-MMD,b.d -MFc.d -o a.o "
                    "-c ../a.cpp"},
        {"directory": str(tmp_path), "file": "board.c", "command": "gcc -c board.c"}]))
    for arguments in (["my build/compile_commands.json"], ["-p", "my build", "a.cpp"]):
        assert "  n        short  " in lower("--layout", *arguments, cwd=tmp_path)
    assert len(list(tmp_path.rglob("*.*"))) == 3


@pytest.mark.parametrize("arguments, message", [
    ("", "name a file"),
    ("missing.cpp", "cannot read 'missing.cpp': No such file"),
    (".", "'.' is not a regular file"),
    ("utf16.cpp", "save it as UTF-8"),
    ("broken.cpp", "broken.cpp:1:9: error: use of undeclared identifier 'y'"),
    ("plain.cpp -o ./plain.cpp", "the output would replace the input 'plain.cpp'"),
    ("plain.cpp -o missing/out.cpp", "cannot write 'missing/out.cpp'"),
    ("broken.cpp -o plain.cpp", "undeclared identifier"),
    ("plain.cpp broken.cpp --html", "broken.cpp:1:9: error"),
    ("plain.cpp --check --layout", "excludes"),
    ("plain.cpp --graph=png", "png not in"),
    ("plain.cpp --trace t", "--trace requires --html"),
    ("plain.cpp -std=c++11", "Compiler flags follow a --"),
    ("plain.cpp -- -std=c++99", "-std=c++99"),
    ("compile_commands.json", "is not a list of compile commands"),
])
def test_bad_input_is_named_and_nothing_is_lost(arguments: str, message: str, tmp_path: Path) -> None:
    (tmp_path / "utf16.cpp").write_text(CLEAN, encoding="utf-16")
    (tmp_path / "broken.cpp").write_text("int x = y;\n")
    (tmp_path / "plain.cpp").write_text("int x;\n")
    (tmp_path / "compile_commands.json").write_text("{]")
    done = attempt(LOWER, *arguments.split(), cwd=tmp_path)
    assert message in done.stderr
    assert (done.returncode, done.stdout) == (2, "")
    assert (tmp_path / "plain.cpp").read_text() == "int x;\n"


def test_a_file_with_no_coroutine_says_where_there_are_some(tmp_path: Path) -> None:
    (tmp_path / "count.hpp").write_text(CLEAN)
    (tmp_path / "a.cpp").write_text('#include "count.hpp"\n')
    done = attempt(LOWER, "--graph", "a.cpp", cwd=tmp_path)
    assert done.stderr == "a.cpp: note: this file has no coroutine; these headers have: ./count.hpp\n"
    assert (done.returncode, done.stdout) == (0, "")
