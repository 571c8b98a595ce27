"""--fix makes a coroutine that is written as in C# compile and mean the same, or leaves it and says why."""
import re
import shutil
import sys
from pathlib import Path

import pytest
from harness import FULL, LIBRARY, LOWER, ROOT, SAMPLES, STRICT, attempt, build, in_full, lower, run, write

CONFORMANCE = ROOT / "tests/conformance"


def fix(source: Path, *flags: str) -> str:
    """Also makes sure that nothing is left for a second run."""
    lower("--fix", source, flags=flags)
    assert lower("--fix", "--diff", source, flags=flags) == ""
    return source.read_text()


@pytest.mark.parametrize("compiler, standard", [("g++", "c++11"), ("g++", "c++17"), in_full("clang++-19", "c++20")])
def test_a_fixed_coroutine_does_what_the_plain_function_does(compiler: str, standard: str, tmp_path: Path) -> None:
    source = Path(shutil.copy(SAMPLES / "natural.cc", tmp_path))
    expected = run(build(source, tmp_path / "eager", f"-std={standard}", "-DEAGER"))
    comments = re.findall(r"//.*|/\*.*?\*/", source.read_text())
    fixed = fix(source, f"-std={standard}")
    assert run(build(source, tmp_path / "fixed", f"-std={standard}", "-Wall", "-Wextra", "-Werror",
                     *(["-fsanitize=address"] if compiler == "g++" else []), compiler=compiler)) == expected
    assert "CO_USING(Vector" not in fixed  # plain data needs no allocation
    assert [comment for comment in comments if comment not in fixed] == []


def test_random_programs_give_roslyns_traces(tmp_path: Path) -> None:
    source = tmp_path / "programs.cpp"
    seeds = sorted({line.split()[0] for line in (CONFORMANCE / "recorded.txt").read_text().splitlines()})
    run(sys.executable, CONFORMANCE / "generate.py", "cpp", "--natural", "--without", "locals", "--output", source,
        "--seeds", *seeds)
    assert attempt(LOWER, "--check", source).returncode == 1
    fix(source)
    run(sys.executable, CONFORMANCE / "compare.py", "replay", build(source, tmp_path / "programs"))


@pytest.mark.parametrize("name", ["fibonacci", "people", "every_wait", in_full("proximity"), in_full("rollback")])
def test_it_restores_the_lists_of_an_example(name: str, tmp_path: Path) -> None:
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    source = tmp_path / f"{name}.cpp"
    whole = source.read_text()
    names = r"(CO_BEGIN\(|CO_BEGIN_WITH\(\w+, )([^,\n]+)(, (\w+|CO_REF\(\w+\)))+(?=[,)])"
    source.write_text(re.sub(names, r"\1\2", whole))
    assert source.read_text() != whole
    flags = [f'-DFILE_TO_LOAD="{ROOT}/LICENSE"']
    fix(source, *flags)
    expected = run(build(ROOT / "examples" / source.name, tmp_path / "whole", *flags, *LIBRARY))
    assert run(build(source, tmp_path / "fixed", *flags, *STRICT, *LIBRARY)) == expected


def test_it_leaves_right_code_alone() -> None:
    names = ["fibonacci.cpp", "guard.hpp", "people.cpp"] + (["rollback.cpp", "guard_save.cpp"] if FULL else [])
    assert lower("--fix", "--diff", *(ROOT / "examples" / name for name in names)) == ""


def test_routines_and_tasks(tmp_path: Path) -> None:
    source = write(tmp_path / "a.cpp", """
        #include <iostream>
        using namespace movenext;
        Task<int> Sum(int last) {
            CO_BEGIN(Returns<int>)
            int sum = 0;
            for (int i = 1; i <= last; ++i) {
                sum += [i] { return i; }();
                CO_YIELD(nullptr);
                if (sum > 100) return -1;
            }
            return sum;
            CO_END
        }
        struct Game : Behaviour {
            int frames = 0;
            void Update() override { ++frames; }
            void Start() override { StartCoroutine(Play(4)); }
            Routine Play(int limit) {
                CO_BEGIN(Yield)
                int result = 0;
                CO_YIELD(Sum(limit).Into(result));
                {
                    int limit = frames + 3;
                    CO_WAIT_UNTIL(frames >= limit);
                    CO_YIELD(WaitUntil([&] { return frames >= limit + 2; }));
                }
                auto inner = [](int n) -> Routine {
                    CO_BEGIN(Yield)
                    for (int i = 0; i < n; ++i) CO_YIELD(nullptr);
                    CO_END
                };
                CO_YIELD(inner(2));
                std::cout << result << ' ' << frames << ' ' << limit;
                CO_END
            }
        };
        int main() {
            Scheduler scheduler;
            scheduler.Create<Game>();
            for (int i = 0; i < 20; ++i) scheduler.Tick(0.02);
        }
    """, "movenext")
    assert "CO_WAIT_UNTIL(frames >= limit_2);" in fix(source)
    assert run(build(source, tmp_path / "a", *LIBRARY)) == "10 12 4"  # frames: 1, 4 in Sum, 3, 2, and 2 in inner


def test_one_run_fixes_a_file_and_its_headers(tmp_path: Path) -> None:
    header = write(tmp_path / "count.hpp", BEFORE)
    source = tmp_path / "a.cpp"
    source.write_text('#include "count.hpp"\n' + BEFORE.replace("Count", "Again"))
    lower("--fix", source, header)
    assert source.read_text().endswith(AFTER.replace("Count", "Again"))
    assert header.read_text().endswith(AFTER)


def test_firmware_gets_slots_and_long_names_stay_long(tmp_path: Path) -> None:
    source = write(tmp_path / "a.cpp", """
        struct Power { explicit Power(int pin); ~Power(); };
        const int kPins[] = {3, 5};
        auto Pulse() {
            MOVENEXT_BEGIN(int)
            Power power(2);
            for (int pin : kPins) MOVENEXT_YIELD(pin);
            MOVENEXT_END
        }
    """)
    fixed = fix(source, "-std=c++14", "--target=avr", "-mmcu=atmega328p", "-DMOVENEXT_NO_SHORT_MACROS")
    assert "MOVENEXT_USING_IN(power_slot, power, 2) {" in fixed
    assert "MOVENEXT_FOREACH_IN(pin_loop, pin, kPins) MOVENEXT_YIELD(pin);" in fixed


def test_a_saveable_body_needs_no_slots(tmp_path: Path) -> None:
    source = write(tmp_path / "a.cpp", """
        #include <map>
        #include <movenext/iterators.hpp>
        #include <vector>
        movenext::Enumerator<int> Each(std::map<int, int> table) {
            CO_BEGIN_WITH(movenext::Saveable, int)
            std::vector<int> list = {1, 2};
            for (int item : list) CO_YIELD(item + table[1]);
            for (int pause : {1, 2, 4}) CO_YIELD(pause);
            CO_END
        }
    """, "save")
    fixed = fix(source)
    assert "CO_FOREACH(item, list)" in fixed
    assert "CO_SLOT" not in fixed


def test_a_resumable_beside_a_coroutine_is_passed_over(tmp_path: Path) -> None:
    shutil.copytree(ROOT / "examples/parser", tmp_path, dirs_exist_ok=True)
    source = tmp_path / "decoder.hpp"
    decoder = source.read_text() + "#include <movenext/iterators.hpp>\n"
    source.write_text(decoder + BEFORE)
    assert fix(source) == decoder + AFTER
    assert lower("--check", source) == ""
    assert "CO_BEGIN_STEP" in lower(source)


BEFORE = """movenext::Enumerable<int> Count(int größe) {
\tCO_BEGIN(int)
\tfor (int /* 番号 */ i = 0; i < größe; ++i)  // count
\t\tCO_YIELD(i);
\tCO_END
}"""
AFTER = """movenext::Enumerable<int> Count(int größe) {
\tint i = 0;
\tCO_BEGIN(int, größe, i)
\tfor (/* 番号 */ i = 0; i < größe; ++i)  // count
\t\tCO_YIELD(i);
\tCO_END
}"""


@pytest.mark.parametrize("mark, line_end", [(b"", "\n"), (b"\xef\xbb\xbf", "\r\n"), (b"", "\r")])
def test_every_other_byte_stays(mark: bytes, line_end: str, tmp_path: Path) -> None:
    def saved(code: str) -> bytes:
        return mark + b"// caf\xe9\n" + f"#include <movenext/iterators.hpp>\n{code}".replace("\n", line_end).encode()

    source, link = tmp_path / "a.cpp", tmp_path / "link.cpp"
    source.write_bytes(saved(BEFORE))
    source.chmod(0o640)
    link.symlink_to(source.name)
    lower("--fix", link)
    assert source.read_bytes() == saved(AFTER)
    assert link.is_symlink() and source.stat().st_mode & 0o777 == 0o640
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.cpp", "link.cpp"]


def test_a_diff_writes_nothing_and_applies(tmp_path: Path) -> None:
    source = write(tmp_path / "a.cpp", BEFORE)
    difference = lower("--fix", "--diff", "a.cpp", cwd=tmp_path)
    assert source.read_text().endswith(BEFORE)
    run("patch", "-p0", given=difference, cwd=tmp_path)
    assert source.read_text().endswith(AFTER)


def test_a_read_only_file_stays(tmp_path: Path) -> None:
    source = write(tmp_path / "a.cpp", BEFORE)
    source.chmod(0o444)
    done = attempt(LOWER, "--fix", source)
    assert "it is read-only" in done.stderr and done.returncode == 2
    assert source.read_text().endswith(BEFORE)


def test_an_error_elsewhere_is_given_on_its_own_line(tmp_path: Path) -> None:
    source = write(tmp_path / "a.cpp", BEFORE + "\nint f() { return nowhere; }")
    before = source.read_bytes()
    done = attempt(LOWER, "--fix", "a.cpp", cwd=tmp_path)
    assert "a.cpp:8:18: error: use of undeclared identifier 'nowhere'" in done.stderr
    assert (done.returncode, source.read_bytes()) == (2, before)


UNFIXABLE = {
    "try { CO_YIELD(1); } catch (...) { CO_YIELD(2); }": "a catch block cannot yield",
    "CO_YIELD(1); return 2;": "only a Task returns a value",
    "int i = 0; decltype(i) j = i; CO_YIELD(++j);": "decltype(i) would become a reference",
    "REPEAT(3) CO_YIELD(1);": "the macro REPEAT declares a variable",
    "CO_YIELD(n); { int n = 1; CO_YIELD(TWICE_N); }": "the macro TWICE_N uses it",
    "CO_YIELD(n); { int n = 1;\n#ifdef OTHER\n++n;\n#endif\nCO_YIELD(n); }": "code under an #if",
    "CO_YIELD(1); LEAVE;": "the macro LEAVE hides what must become a CO_BREAK",
    "auto list = {1, 2}; CO_YIELD(*list.begin());": "may keep a temporary alive",
    "alignas(32) int i = 0; CO_YIELD(i);": "has an attribute",
    "Either either = 1; CO_YIELD(either.which);": "might be built by an explicit constructor",
    "Cursor cursor(1); CO_YIELD(1);": "would also Dispose()",
    "switch (n) { case 1 ... 3: CO_YIELD(1); }": "its new form would not compile",
    "for (int i : std::initializer_list<int>{1}) CO_YIELD(i);": "would not compile: static assertion",
}
WRONG_ONCE_FIXED = {
    "for (int item : Bag().Items()) CO_YIELD(item);": "[dangling-source]",
    "try { CO_YIELD(1); goto out; } catch (...) {} out:;": "[stray-jump]",
    "CO_YIELD(n); break;": "[stray-jump]",
    "CO_YIELD(*alias);": "[dangling-name]",
}
AROUND = """#include <map>
#include <string>
#include <vector>
#define REPEAT(count) for (int turn = 0; turn < count; ++turn)
#define TWICE_N (2 * n)
#define LEAVE return
struct Bag { const std::vector<int>& Items() const; };
struct Either { explicit Either(int); Either(long); ~Either(); int which; };
struct Cursor { explicit Cursor(int); bool MoveNext(); void Dispose(); };
"""


@pytest.mark.parametrize("cases", [UNFIXABLE, WRONG_ONCE_FIXED], ids=["unfixable", "wrong once fixed"])
def test_what_is_not_safe_is_left_and_explained(cases: dict[str, str], tmp_path: Path) -> None:
    source = write(tmp_path / "a.cpp", AROUND + BEFORE + "".join(
        f"\nmovenext::Enumerator<int> F{number}(int n) {{ int* alias = &n; CO_BEGIN(int) {body} CO_END }}"
        for number, body in enumerate(cases)))
    before = source.read_bytes()
    done = attempt(LOWER, "--fix", source, "--", "-std=c++17")
    *refusals, last = done.stderr.splitlines()
    assert len(refusals) == len(cases), done.stderr
    for number, (refusal, cause) in enumerate(zip(refusals, cases.values())):
        assert f"'F{number}' is left as it is: " in refusal and cause in refusal
    assert "nothing is written" in last
    assert (done.returncode, source.read_bytes()) == (1, before)
