"""The lowered file compiles, and does what the original does, state numbers included."""
import json
import re
from pathlib import Path
from typing import Sequence

import pytest
from harness import (LIBRARY, LOWER, ROOT, SAMPLES, SLOW_TO_COMPILE, STRICT, Word, all_macros, attempt, build, generate,
                     in_full, lower, macros_in, only_in_full, run)

# These need a window or a socket, or have no CO_BEGIN.
NOT_RECORDED = {"echo_server", "guard_window", "keep", "line_server", "parser"}
EXAMPLES = sorted({path.stem for path in (ROOT / "examples").glob("*.cpp")} - NOT_RECORDED)
LARGE_EXAMPLES = SLOW_TO_COMPILE | {"custom_waits", "every_wait", "rollback", "tower_defence"}
SANITIZED = "-fsanitize=address,undefined -fno-sanitize-recover=all"
# These test sizes, allocations, lines and the causes in a trace, which lowering changes, or need more of the build.
NOT_LOWERED = {"inplace_enumerator_test.cpp", "market_test.cpp", "play_test.cpp", "story_test.cpp",
               "all_or_nothing_test.cpp", "checks_test.cpp", "clean_up_test.cpp", "options_test.cpp",
               "assumptions_test.cpp"}
CASES_NOT_LOWERED = r"BOOST_PP_REPEAT|sizeof\(count_to|kFibonacciLine|runs out of memory|__FILE__"
# As docs/tools.md says, a lowered loop refuses a changed container sooner, and a lowered call does not check its list.
CASES_NOT_LOWERED += r"|is left after the change|never an element that has been freed|and then break|kPointsAtName"


@pytest.fixture(scope="module")
def support(tmp_path_factory: pytest.TempPathFactory) -> list[Word]:
    folder = tmp_path_factory.mktemp("support")
    return [build(source, folder / f"{source.stem}.o", "-c", "-I", ROOT / "tests")
            for source in [*(ROOT / "tests/common").glob("*.cpp"), ROOT / "tests/machine/two_files.cpp"]]


def lower_into(folder: Path, source: Path, flags: Sequence[Word] = ()) -> Path:
    """Lowers a file and the headers beside it that it includes."""
    text = source.read_text()
    for header in re.findall(r'^#include "([\w/]+\.hpp)"', text, re.M):
        (folder / header).parent.mkdir(exist_ok=True)
        lower_into((folder / header).parent, source.parent / header, flags)
    if macros_in(text):
        text = lower(source, flags=flags)
    compiled = re.sub(r"#ifndef TOWER_DEFENCE_PATCHED(.*?)#else.*?#endif", r"\1", text, flags=re.S)
    if "-fno-exceptions" in flags:
        compiled = re.sub(r"#if MOVENEXT_DETAIL_EXCEPTIONS.*?#endif", "", compiled, flags=re.S)
    assert macros_in(compiled) == set()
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
    assert macros_in((SAMPLES / "every_macro.cc").read_text()) == all_macros()


@pytest.mark.parametrize("name, compiler, flags", [
    ("every_macro", "g++", ""),
    ("awkward", "g++", ""),
    in_full("every_macro", "clang++-19", "-std=c++20 -O2"),
    in_full("awkward", "clang++-19", "-std=c++17 -O2"),
    in_full("awkward", "g++", SANITIZED),
    in_full("awkward", "g++", "-fno-exceptions -fno-rtti"),
])
def test_sample(name: str, compiler: str, flags: str, tmp_path: Path) -> None:
    assert_same_output(SAMPLES / f"{name}.cc", tmp_path, flags.split(), LIBRARY, compiler)


@pytest.mark.parametrize("first, count, flags", [
    (0, 9, ""),
    (9, 3, "-fno-exceptions"),
    *[in_full(first, 25, "") for first in range(25, 450, 25)],
    in_full(450, 25, "-fno-exceptions"),
    in_full(475, 25, SANITIZED),
])
def test_random_programs(first: int, count: int, flags: str, tmp_path: Path) -> None:
    assert_same_output(generate(tmp_path, first, count), tmp_path, flags.split(), arguments=["--states"])


@pytest.mark.parametrize("name", [
    name if name == "snapshot/snapshot_test.cpp" else in_full(name)
    for folder in ("machine", "regions", "sequences", "conformance", "inspect", "clone", "snapshot", "save")
    for path in sorted((ROOT / "tests" / folder).glob("*_test.cpp")) if path.name not in NOT_LOWERED
    for name in [f"{folder}/{path.name}"]])
def test_the_librarys_own_tests_pass_when_lowered(name: str, support: list[Word], tmp_path: Path) -> None:
    """Those that misuse a macro on purpose keep it, which exit status 1 says."""
    source = ROOT / "tests" / name
    flags: list[Word] = ["-I", ROOT / "tests", "-I", source.parent, f'-DFIXTURES="{source.parent}/fixtures"']
    (tmp_path / "original.cpp").write_text(re.sub(
        r"^TEST_CASE(_FIXTURE)?\(.*?^}$", lambda case: "" if re.search(CASES_NOT_LOWERED, case[0]) else case[0],
        source.read_text(), flags=re.M | re.S))
    done = attempt(LOWER, tmp_path / "original.cpp", "-o", tmp_path / source.name, "--", "-std=c++11", *flags)
    assert done.returncode == 0 or (done.returncode == 1 and "is left as it is" in done.stderr), done.stderr
    run(build(tmp_path / source.name, tmp_path / "tests", *flags, *support, *LIBRARY))


def test_waits_in_catch_and_finally_blocks(support: list[Word], tmp_path: Path) -> None:
    tests = ROOT / "tests"
    flags: list[Word] = ["-I", tests, "-I", tests / "scheduler"]
    lowered = tmp_path / "clean_up_test.cpp"
    lowered.write_text(lower(tests / "scheduler/clean_up_test.cpp", flags=flags))
    assert macros_in(lowered.read_text()) == set()
    program = build(lowered, tmp_path / "tests", *flags, tests / "scheduler/world.cpp", *support, *LIBRARY)
    # docs/tools.md lists these differences.
    run(program, "--test-case-exclude=an exception that was in flight*,a snapshot holds a clean-up*")


BOARD = """
    #include <stdint.h>
    #include <stdio.h>
    #include <stdlib.h>
    extern "C" void Print(const char* text) { printf("%s", text); }
    extern "C" void PrintNumber(uint32_t number) { printf("%u", number); }
    extern "C" void Exit(int status) { exit(status); }
    static uint32_t ticks;
    extern "C" void StartClock(uint32_t first) { ticks = first; }
    extern "C" uint32_t NextMillisecond() { return ++ticks; }
    extern "C" int Run();
    int main() { return Run(); }
"""
ARDUINO = """
    #include <stdint.h>
    #include <stdio.h>
    enum { OUTPUT };
    unsigned now = 65000;
    unsigned millis() { return now; }
    void pinMode(int, int) {}
    void digitalWrite(int pin, bool lit) { printf("%u: %d@%d\\n", now, pin, lit); }
    void loop();
    int main() { for (; now < 67000; now += 10) loop(); }
"""


@only_in_full
def test_the_crossing_example_on_a_stand_in_board(tmp_path: Path) -> None:
    (tmp_path / "board.cpp").write_text(BOARD)
    folder = ROOT / "examples/firmware/cortex_m"
    lowered = lower_into(tmp_path, folder / "crossing.cpp")
    lowered.write_text(lowered.read_text().replace("memory[512]", "memory[4096]"))  # for this machine's pointers
    program = build(lowered, tmp_path / "crossing", "-I", folder, tmp_path / "board.cpp", *LIBRARY)
    signals = re.compile(r"\d+ ms: .*")
    assert signals.findall(run(program)) == signals.findall((ROOT / "tests/firmware/crossing.txt").read_text()) != []


@only_in_full
def test_the_blink_sketch_on_a_stand_in_board(tmp_path: Path) -> None:
    (tmp_path / "movenext.hpp").write_text("#include <movenext/iterators.hpp>\n" + ARDUINO)
    (tmp_path / "blink.cpp").write_text((ROOT / "examples/firmware/blink/blink.ino").read_text())
    assert_same_output(tmp_path / "blink.cpp", tmp_path, ["-w"])


def recorded_run(source: Path, program: Path, flags: Sequence[str]) -> tuple[str, list[object]]:
    """What a program prints, and each step of each of its machines, without the addresses."""
    trace = program.with_suffix(".trace")
    build(source, program, "-include", "movenext/record_all.hpp", *STRICT, "-Wno-missing-field-initializers", *flags,
          *LIBRARY)
    printed = run(program, cwd=program.parent, env={"MOVENEXT_TRACE": str(trace)})
    steps = map(json.loads, re.sub(r"0x[0-9a-f]+", "address", trace.read_text()).splitlines()[1:])
    # Compilers differ on which line of a CO_BEGIN is its own, and a class does not say why it took a step.
    return printed, [[step.get(key) for key in ("machine", "name", "file", "state", "current", "fields", "frame")]
                     for step in steps]


@pytest.mark.parametrize("name", [in_full(name) if name in LARGE_EXAMPLES else name for name in EXAMPLES])
def test_example(name: str, tmp_path: Path) -> None:
    source = ROOT / "examples" / f"{name}.cpp"
    flags = [f'-DFILE_TO_LOAD="{ROOT}/LICENSE"']
    printed, steps = recorded_run(lower_into(tmp_path, source, flags), tmp_path / "after", flags)
    assert len(steps) > 2
    assert (printed, steps) == recorded_run(source, tmp_path / "before", flags)

    if name == "guard_save":
        for saver, loader in (("before", "after"), ("after", "before")):
            save = tmp_path / f"{saver}.save"
            assert run(tmp_path / saver, "save", save) + run(tmp_path / loader, "load", save) == printed
