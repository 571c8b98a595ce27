"""--hoist compiles what is written as in C#, and the compiler's output speaks of the user's own files."""
import re
import shutil
from pathlib import Path

import pytest
from harness import LIBRARY, LOWER, ROOT, SAMPLES, STRICT, Word, attempt, build, in_full, line_of, run, write

COUNT = """
    #pragma once
    inline movenext::Enumerator<int> Count(int last) {
        CO_BEGIN(int)
        for (int i = 1;
             i <= last; ++i) {
            const int line = __LINE__;
            CO_YIELD(i * SCALE + line);
        }
        CO_END
    }
"""
MAIN = """#include <cstdio>
#include "count.hpp"
int main() {
    for (int each : Count(2)) std::printf("%d ", each);
    std::printf("%s:%d", __FILE__, __LINE__);
}
"""


def hoisting(compiler: str = "g++") -> list[Word]:
    return [LOWER, "--hoist", "--", compiler, "-std=c++11", "-I", ROOT / "include"]


def contents(folder: Path) -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("compiler, standard", [("g++", "c++17"), ("clang++-19", "c++11")])
def test_a_hoisted_coroutine_does_what_the_plain_function_does(compiler: str, standard: str, tmp_path: Path) -> None:
    source = SAMPLES / "natural.cc"
    expected = run(build(source, tmp_path / "eager", f"-std={standard}", "-DEAGER", compiler=compiler))
    run(*hoisting(compiler), f"-std={standard}", "-Wall", "-Wextra", "-Werror", source, cwd=tmp_path)
    assert run(tmp_path / "a.out") == expected


@pytest.mark.parametrize("mark, line_end", [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")])
def test_lines_and_names_are_the_users_own(mark: bytes, line_end: bytes, tmp_path: Path) -> None:
    sources = tmp_path / "my game"
    sources.mkdir()
    header = write(sources / "count.hpp", COUNT)
    line = line_of(header.read_text(), "__LINE__")
    for path, text in (header, header.read_bytes()), (sources / "main.cpp", MAIN.encode()):
        path.write_bytes(mark + text.replace(b"\n", line_end))
    before = contents(sources)
    run(*hoisting(), *STRICT, "-g", "-DSCALE=100", "my game/main.cpp", "-o", "a", cwd=tmp_path)
    assert run(tmp_path / "a") == f"{100 + line} {200 + line} my game/main.cpp:5"
    assert contents(sources) == before
    stopped = run("gdb", "-batch", "-ex", f"break count.hpp:{line + 1}", "-ex", "run", "-ex", "continue", "-ex",
                  "print i", tmp_path / "a", cwd=tmp_path)
    assert f"my game/count.hpp:{line + 1}" in stopped and "CO_YIELD(i * SCALE" in stopped and stopped.endswith(" 2\n")
    assert "movenext-hoisted" not in stopped


@pytest.mark.parametrize("body, words", [
    ("int i = 0; CO_YIELD(i);\nCO_YIELD(nowhere);", "error: use of undeclared identifier 'nowhere'"),
    ("int i = 0; CO_YIELD(i);\nreturn 2;", "only a Task returns a value: yield it"),
    ("int i = 0; CO_YIELD(i);\nfor (int item : Bag().Items()) CO_YIELD(item);", "[dangling-source]"),
    ("int i = 0; CO_YIELD(i);\ni + 1;", "-Werror=unused-value"),
])
def test_a_mistake_stops_the_build_at_its_line(body: str, words: str, tmp_path: Path) -> None:
    write(tmp_path / "a.cpp", "#include <vector>\nstruct Bag { const std::vector<int>& Items() const; };\n"
          f"movenext::Enumerator<int> F() {{ CO_BEGIN(int) {body} CO_END }}")
    done = attempt(*hoisting(), *STRICT, "-c", "a.cpp", cwd=tmp_path)
    assert re.search(rf"^a\.cpp:5:\d+: .*{re.escape(words)}", done.stderr, re.M), done.stderr
    assert done.returncode != 0 and not (tmp_path / "a.o").exists()


def test_right_code_draws_no_warning_and_a_wrong_yield_gets_its_cure(tmp_path: Path) -> None:
    code = """
        using namespace movenext;
        Routine F(int* target) {
            CO_BEGIN(Yield)
            const int size = 2;
            using Id = int;
            Id ids[size] = {};
            int& seen = *target;
            CO_YIELD(WaitUntil([&seen] { return seen == 1; }));
            *target = ids[1];
            CO_END
        }
    """
    run(*hoisting(), *STRICT, "-c", write(tmp_path / "a.cpp", code, "movenext"), cwd=tmp_path)
    for right, wrong, cure in [("*target = ids[1]", "CO_YIELD(0.5)", "a wait such as WaitForSeconds(1)"),
                               ("Routine F", "Task<int> F", "a Task<T> has Returns<T>")]:
        source = write(tmp_path / "a.cpp", code.replace(right, wrong), "movenext")
        assert cure in attempt(*hoisting(), "-c", source, cwd=tmp_path).stderr


def test_a_temporary_for_a_reference_is_found_in_a_file_with_no_coroutine(tmp_path: Path) -> None:
    write(tmp_path / "each.hpp", "#include <vector>\nmovenext::Enumerator<int> Each(const std::vector<int>& items);\n")
    (tmp_path / "a.cpp").write_text('#include "each.hpp"\nint f() {\n    auto each = Each({1, 2});\n'
                                    "    return each.MoveNext();\n}\n")
    done = attempt(*hoisting(), "-c", "a.cpp", cwd=tmp_path)
    assert re.search(r"^a\.cpp:3:.*\[dangling-argument\]", done.stderr, re.M), done.stderr


def test_a_file_with_no_coroutine_is_compiled_as_it_is(tmp_path: Path) -> None:
    write(tmp_path / "a.cpp", "int f() { return __builtin_has_attribute(f, cold); }  // which clang lacks")
    run(*hoisting(), "-c", "a.cpp", cwd=tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.cpp", "a.o"]


def test_a_routine_may_wait_in_a_catch_and_bodies_with_lists_build_beside_it(tmp_path: Path) -> None:
    write(tmp_path / "a.cpp", """
        #include <iostream>
        #include <stdexcept>
        using namespace movenext;
        Routine Fail(int frames) {
            CO_BEGIN(Yield, frames)
            while (frames-- > 0) CO_YIELD(nullptr);
            throw std::runtime_error("broke");
            CO_END
        }
        Routine Retry() {
            CO_BEGIN(Yield)
            for (int attempt = 1; attempt <= 2; ++attempt) {
                try {
                    CO_YIELD(Fail(attempt));
                } catch (const std::exception& error) {
                    const std::string said = std::to_string(attempt) + error.what();
                    CO_YIELD(WaitForSeconds(attempt));
                    std::cout << said << ' ' << error.what() << ' ' << this_coroutine::Time() << ' ';
                }
            }
            CO_END
        }
        int main() {
            Scheduler scheduler;
            for (Coroutine retry = scheduler.StartCoroutine(Retry()); !retry.IsDone();) scheduler.Tick(0.25);
        }
    """, "movenext")
    run(*hoisting(), *STRICT, "a.cpp", *LIBRARY, cwd=tmp_path)
    assert run(tmp_path / "a.out") == "1broke broke 1.25 2broke broke 3.75 "


def test_a_save_survives_a_patch_that_adds_locals(tmp_path: Path) -> None:
    write(tmp_path / "a.cpp", """
        #include <iostream>
        #include <movenext/movenext.hpp>
        using namespace movenext;
        Routine Waves() {
            CO_BEGIN_WITH(Saveable, Yield)
        #ifdef PATCHED
            const double began = this_coroutine::Time();
            std::cout << began;
        #endif
            for (int wave = 1; wave <= 3; ++wave) {
                std::string name = "wave" + std::to_string(wave);
                CO_YIELD(WaitForSeconds(0.25));
        #ifdef PATCHED
                int bonus = wave * 10;
                std::string note = name + "!";
                std::cout << note << bonus;
        #endif
        #ifdef NEEDED
                int needed = 1;
        #endif
                std::cout << name << ' ';
                CO_YIELD(nullptr);
        #ifdef NEEDED
                std::cout << needed;
        #endif
            }
            CO_END
        }
        int main(int, char** words) try {
            Scheduler scheduler;
            SaveRegistry save(scheduler);
            if (words[1][0] == 's') scheduler.StartCoroutine(Waves());
            if (words[1][0] == 'l') save.Load("a.json");
            for (int i = 0; i < std::atoi(words[2]); ++i) scheduler.Tick(0.25);
            if (words[1][0] == 's') save.Save("a.json");
        } catch (const Error& error) {
            std::cout << error.what();
        }
    """, "save")
    for version in "FIRST", "PATCHED", "NEEDED":
        run(*hoisting(), f"-D{version}", "a.cpp", *LIBRARY, "-o", version, cwd=tmp_path)
    assert run("./FIRST", "save", "2", cwd=tmp_path) == "wave1 "
    assert run("./PATCHED", "load", "9", cwd=tmp_path) == "wave2!20wave2 wave3!30wave3 "
    assert run("./FIRST", "save", "1", cwd=tmp_path) == "wave1 "
    assert run("./PATCHED", "load", "9", cwd=tmp_path) == "wave2!20wave2 wave3!30wave3 "
    assert 'local "needed" is new' in run("./NEEDED", "load", "9", cwd=tmp_path)  # the rest of this wave would read it


def test_a_cross_compiler(tmp_path: Path) -> None:
    write(tmp_path / "a.cpp", """
        static_assert(sizeof(int) == 2, "the tool must parse this for AVR too");
        auto Pins() {
            CO_BEGIN(int)
            for (int pin = 0; pin < 3; ++pin) CO_YIELD(pin);
            CO_END
        }
        int main() { return Pins().MoveNext(); }
    """)
    (tmp_path / "boost").symlink_to("/usr/include/boost")
    run(*hoisting("avr-g++"), "-std=c++14", "-mmcu=atmega328p", "-Os", "-isystem", ".", "a.cpp", cwd=tmp_path)
    assert "main" in run("avr-nm", tmp_path / "a.out")


PROJECT = f"""cmake_minimum_required(VERSION 3.16)
project(game CXX)
set(CMAKE_CXX_STANDARD 11)
add_subdirectory("{ROOT}" movenext)
foreach(scale 10 20)
    add_executable(by${{scale}} main.cpp plain.cpp)
    target_compile_definitions(by${{scale}} PRIVATE SCALE=${{scale}})
    target_include_directories(by${{scale}} PRIVATE headers)
    target_link_libraries(by${{scale}} PRIVATE movenext::iterators)
    movenext_hoist(by${{scale}})
endforeach()
if(PRECOMPILE)
    target_precompile_headers(by10 PRIVATE headers/count.hpp)
endif()
"""


def project(folder: Path) -> Path:
    (folder / "headers").mkdir(parents=True)
    (folder / "CMakeLists.txt").write_text(PROJECT)
    (folder / "main.cpp").write_text(MAIN)
    (folder / "plain.cpp").write_text("int plain = 0;\n")
    return write(folder / "headers/count.hpp", COUNT.replace("__LINE__", "0"))


@pytest.mark.parametrize("options", [["-GNinja"], ["-GUnix Makefiles"], ["-GNinja", "-DPRECOMPILE=ON"],
                                     in_full(["-GNinja", "-DPRECOMPILE=ON", "-DCMAKE_CXX_COMPILER=clang++-19"]),
                                     in_full(["-GNinja", "-DCMAKE_UNITY_BUILD=ON"])], ids=" ".join)
def test_cmake_rebuilds_only_what_includes_a_changed_header(options: list[str], tmp_path: Path) -> None:
    header, built = project(tmp_path / "my game"), tmp_path / "a build"
    run("cmake", "-S", tmp_path / "my game", "-B", built, f"-DMOVENEXT_LOWER={LOWER}", *options)
    assert "main.cpp" in run("cmake", "--build", built) or "-DCMAKE_UNITY_BUILD=ON" in options
    assert [run(built / name).split()[:2] for name in ("by10", "by20")] == [["10", "20"], ["20", "40"]]
    assert "Building" not in run("cmake", "--build", built)
    header.write_text(header.read_text().replace("line = 0", "line = 1"))
    assert "plain.cpp" not in run("cmake", "--build", built) or "-DPRECOMPILE=ON" in options
    assert [run(built / name).split()[:2] for name in ("by10", "by20")] == [["11", "21"], ["21", "41"]]


def test_cmake_says_how_to_get_the_tool(tmp_path: Path) -> None:
    project(tmp_path / "game")
    done = attempt("cmake", "-S", tmp_path / "game", "-B", tmp_path / "build", "-GNinja")
    assert "-DMOVENEXT_BUILD_TOOLS=ON" in done.stderr and done.returncode != 0


def test_keep_plays_saves_and_rewinds(tmp_path: Path) -> None:
    shutil.copytree(ROOT / "examples/keep", tmp_path / "keep")
    run(*hoisting(), *STRICT, "keep/story.cpp", "keep/headless.cpp", *LIBRARY, "-o", "game", cwd=tmp_path)
    whole = run(tmp_path / "game")
    for event in "inventory: gold x50", "laser off", "paused", "phase 2", "victory", "the killcam ends where it began":
        assert event in whole
    for frame in "100", "310", "420", "720", "1100":
        first = run("./game", "save", "keep.json", frame, cwd=tmp_path)
        assert first + run("./game", "load", "keep.json", cwd=tmp_path) == whole
    run(tmp_path / "game", "check")
    # What release 0.3 saved of hoisted bodies, in the pause menu, must load for good.
    assert run(tmp_path / "game", "load", SAMPLES / "keep-version4.json") == whole.partition("paused\n")[2]
