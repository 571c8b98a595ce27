"""The lowered file compiles, and does what the original does, state numbers included."""
import json
import re
from pathlib import Path
from typing import Sequence

import pytest
from harness import (LIBRARY, LOWER, ROOT, SAMPLES, STRICT, Word, all_macros, attempt, build, generate, in_full, lower,
                     macros_in, run)

EXAMPLES = sorted(path.stem for path in (ROOT / "tests/examples/expected").glob("*.txt"))
SANITIZED = "-fsanitize=address,undefined -fno-sanitize-recover=all"
NOT_LOWERED = {"docs_test.cpp"}


@pytest.fixture(scope="module")
def support(tmp_path_factory: pytest.TempPathFactory) -> list[Word]:
    folder = tmp_path_factory.mktemp("support")
    return [build(source, folder / f"{source.stem}.o", "-c", "-I", ROOT / "tests")
            for source in (ROOT / "tests/support").glob("*.cpp")]


def lower_into(folder: Path, source: Path, flags: Sequence[Word] = ()) -> Path:
    """Lowers a file and the headers beside it that it includes."""
    text = source.read_text()
    for header in re.findall(r'^#include "(\w+\.hpp)"', text, re.M):
        lower_into(folder, source.parent / header, flags)
    if macros_in(text):
        text = lower(source, flags=flags)
    assert macros_in(re.sub(r"#if MOVENEXT_DETAIL_EXCEPTIONS.*?#endif", "", text, flags=re.S)
                     if "-fno-exceptions" in flags else text) == set()
    (folder / source.name).write_text(text)
    return folder / source.name


def assert_same_output(source: Path, folder: Path, flags: Sequence[Word], linked: Sequence[Word] = (),
                       compiler: str = "g++", arguments: Sequence[str] = ()) -> None:
    (folder / "lowered").mkdir()
    lowered = lower_into(folder / "lowered", source, flags)
    expected = run(build(source, folder / "before", *flags, *linked, compiler=compiler), *arguments)
    actual = run(build(lowered, folder / "after", *STRICT, *flags, *linked, compiler=compiler), *arguments)
    assert "@1" in expected
    assert actual.splitlines() == expected.splitlines()


def test_the_sample_has_every_macro() -> None:
    assert "CO_YIELD" in all_macros()
    assert macros_in((SAMPLES / "every_macro.cpp").read_text()) == all_macros()


@pytest.mark.parametrize("name, compiler, flags", [
    ("every_macro", "g++", ""),
    ("awkward", "g++", ""),
    in_full("every_macro", "clang++-19", "-std=c++20 -O2"),
    in_full("awkward", "clang++-19", "-std=c++17 -O2"),
    in_full("awkward", "g++", SANITIZED),
    in_full("awkward", "g++", "-fno-exceptions -fno-rtti"),
])
def test_sample(name: str, compiler: str, flags: str, tmp_path: Path) -> None:
    assert_same_output(SAMPLES / f"{name}.cpp", tmp_path, flags.split(), LIBRARY, compiler)


@pytest.mark.parametrize("first, count, flags", [
    (0, 12, ""),
    (13, 5, "-fno-exceptions"),
    *[in_full(first, 25, "") for first in range(25, 450, 25)],
    in_full(450, 25, "-fno-exceptions"),
    in_full(475, 25, SANITIZED),
])
def test_random_programs(first: int, count: int, flags: str, tmp_path: Path) -> None:
    assert_same_output(generate(tmp_path, first, count), tmp_path, flags.split(), arguments=["--states"])


@pytest.mark.parametrize("name", [
    in_full(str(path.relative_to(ROOT / "tests"))) for folder in ("iterators", "rewind", "inspect")
    for path in sorted((ROOT / "tests" / folder).glob("*_test.cpp")) if path.name not in NOT_LOWERED])
def test_the_librarys_own_tests_pass_when_lowered(name: str, support: list[Word], tmp_path: Path) -> None:
    """Those that misuse a macro on purpose keep it, which exit status 1 says."""
    source = ROOT / "tests" / name
    flags: list[Word] = ["-I", ROOT / "tests", "-I", source.parent]
    done = attempt(LOWER, source, "-o", tmp_path / source.name, "--", "-std=c++11", *flags)
    assert done.returncode == 0 or (done.returncode == 1 and "is left as it is" in done.stderr), done.stderr
    run(build(tmp_path / source.name, tmp_path / "tests", *flags, *support, *LIBRARY))


def recorded_run(source: Path, program: Path, flags: Sequence[str]) -> tuple[str, list[object]]:
    """What a program prints, and each step of each of its machines, without the addresses."""
    trace = program.with_suffix(".trace")
    build(source, program, "-include", "movenext/record_all.hpp", *STRICT, *flags, *LIBRARY)
    printed = run(program, cwd=program.parent, env={"MOVENEXT_TRACE": str(trace)})
    steps = map(json.loads, re.sub(r"0x[0-9a-f]+", "address", trace.read_text()).splitlines()[1:])
    return printed, [{**step, "line": None} for step in steps]  # compilers differ on which line of a CO_BEGIN


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(name: str, tmp_path: Path) -> None:
    source = ROOT / "examples" / f"{name}.cpp"
    flags = [f'-DFILE_TO_LOAD="{ROOT}/LICENSE"']
    printed, steps = recorded_run(lower_into(tmp_path, source, flags), tmp_path / "after", flags)
    assert printed == (ROOT / "tests/examples/expected" / f"{name}.txt").read_text()
    assert steps == recorded_run(source, tmp_path / "before", flags)[1]
