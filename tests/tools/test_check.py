"""--check finds each mistake that compiles, and nothing in right code."""
import re
from pathlib import Path

import pytest
from harness import FULL, LOWER, ROOT, SAMPLES, SLOW_TO_COMPILE, attempt, lower, macros_in, only_in_full, write

WRONG_SAMPLES = ["mistakes.cc", "unfixed.cc"]
LOST = """
    movenext::Enumerator<int> Count(int n) {
        CO_BEGIN(int, n)
        int i;
        i = n;
        CO_YIELD(0);
        CO_YIELD(i);%s
        CO_END
    }
"""


@pytest.mark.parametrize("name", WRONG_SAMPLES)
def test_each_mistake_is_found_on_its_line(name: str) -> None:
    source = SAMPLES / name
    expected = [(str(number), *found) for number, line in enumerate(source.read_text().splitlines(), 1)
                for found in re.findall(r"// (error|note): ([\w-]+)(?=$| //)", line)]
    done = attempt(LOWER, "--check", source, "--", "-std=c++17")
    assert re.findall(r"^.*\.cc:(\d+):\d+: (error|note): .* \[([\w-]+)\]$", done.stdout, re.M) == expected
    assert len(done.stdout.splitlines()) == len(expected)
    assert done.returncode == 1


def test_the_sample_and_the_manual_have_every_rule() -> None:
    code = "".join(path.read_text() for path in (ROOT / "tools/check").glob("check*.cpp"))
    rules = set(re.findall(r'(?:begin|offset|value_or\(0\)),\s+"([a-z-]+)",', code))
    samples = "".join((SAMPLES / name).read_text() for name in WRONG_SAMPLES)
    assert rules == set(re.findall(r"// (?:error|note): ([\w-]+)", samples))
    assert rules == set(re.findall(r"\| `([a-z-]+)` \| (?:error|note) ", (ROOT / "docs/tools.md").read_text()))


def test_right_code_draws_nothing() -> None:
    assert lower("--check", SAMPLES / "innocent.cc", flags=["-std=c++17"]) == ""


def test_the_examples_draw_nothing() -> None:
    files = [path for path in sorted((ROOT / "examples").glob("*.?pp"))
             if macros_in(path.read_text()) and (FULL or path.stem not in SLOW_TO_COMPILE)]
    assert len(files) > 5
    assert lower("--check", *files, flags=['-DFILE_TO_LOAD=""']) == ""


@only_in_full
def test_the_firmware_examples_draw_nothing() -> None:
    assert lower("--check", ROOT / "examples/firmware/cortex_m/crossing.cpp", flags=["-ffreestanding"]) == ""


def test_a_finding_in_a_header_is_reported_once_with_its_column(tmp_path: Path) -> None:
    write(tmp_path / "count.hpp", LOST % "")
    for name in "ab":
        (tmp_path / f"{name}.cpp").write_text('#include "count.hpp"\n')
    done = attempt(LOWER, "--check", "a.cpp", "b.cpp", cwd=tmp_path)
    assert done.stdout == ("./count.hpp:7:14: error: 'i' is read here, but it lost its value at the yield on line 6: "
                           "declare it above CO_BEGIN and list it [lost-local]\n")
    assert done.returncode == 1


def test_a_comment_allows_a_finding_and_a_note_alone_passes(tmp_path: Path) -> None:
    code = (LOST % "  // movenext-allow(lost-local)").replace("(int n)", "(int n, int spare)")
    write(tmp_path / "a.cpp", code.replace("(int, n)", "(int, n, spare)"))
    assert lower("--check", "a.cpp", cwd=tmp_path) == (
        "a.cpp:3:22: note: 'spare' need not be listed: the body does not use it [needless-name]\n")


def test_what_fpermissive_would_hide_is_an_error(tmp_path: Path) -> None:
    write(tmp_path / "a.cpp", (LOST % "").replace("int i;", "int i = 0;"))
    done = attempt(LOWER, "--check", "a.cpp", "--", "-fpermissive", cwd=tmp_path)
    assert done.stdout == ("a.cpp:4:9: error: 'i' is in scope at the yield on line 6: declare it above CO_BEGIN and "
                           "list it, or run --fix [crossing-local]\n")
    assert (done.returncode, done.stderr) == (1, "")


def test_a_header_that_does_not_compile_is_explained_through_the_file_that_includes_it(tmp_path: Path) -> None:
    write(tmp_path / "count.hpp", (LOST % "").replace("(int, n)", "(int)"))
    (tmp_path / "a.cpp").write_text('#include "count.hpp"\n')
    done = attempt(LOWER, "--check", "a.cpp", cwd=tmp_path)
    assert done.stdout.startswith("./count.hpp:5:9: error: 'n' is used but not listed: list n, or run --fix")
    assert (done.returncode, done.stderr) == (1, "")


@pytest.mark.parametrize("mistake", ["CO_YIELD(nowhere);", "CO_END } int f() { return nowhere; "
                                     "} movenext::Enumerator<int> G() { CO_BEGIN(int)"])
def test_clang_speaks_for_the_errors_that_fix_would_not_mend(mistake: str, tmp_path: Path) -> None:
    write(tmp_path / "a.cpp", (LOST % mistake).replace("int i;", "int i = 0;"))
    done = attempt(LOWER, "--check", "a.cpp", cwd=tmp_path)
    assert "use of undeclared identifier 'nowhere'" in done.stderr
    assert done.returncode == 2
