"""Prints how the processor time of movenext-lower grows with its file. Run it with `./dev test-tools --growth`."""
import os
import resource
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Callable

LOWER = Path(os.environ["MOVENEXT_TOOLS"]) / "movenext-lower"
INCLUDE = Path(__file__).resolve().parents[2] / "include"
FACTOR = 4
FIX_FACTOR = 10


def coroutine(number: int, body: str) -> str:
    return f"movenext::Enumerator<int> F{number}(int n) {{\n    CO_BEGIN(int, n)\n{body}    CO_END\n}}\n"


SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "coroutines": (25, lambda size: "".join(coroutine(i, "    CO_YIELD(n);\n") for i in range(size))),
    "yields in one body": (250, lambda size: coroutine(0, "    CO_YIELD(++n);\n" * size)),
    "regions in one body": (50, lambda size: coroutine(
        0, "    CO_TRY { CO_YIELD(n); } CO_FINALLY { ++n; } CO_END_TRY\n" * size)),
    "locals in one body": (1000, lambda size: coroutine(
        0, "    { int a = n; n += a; }\n" * size + "    CO_YIELD(n);\n")),
    "other functions": (5000, lambda size: "".join(
        f"int G{i}(int n) {{ return n + {i}; }}\n" for i in range(size)) + coroutine(0, "    CO_YIELD(n);\n")),
}
NATURAL_SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "coroutines": (10, lambda size: "".join(
        coroutine(i, "    for (int i = 0; i < n; ++i) CO_YIELD(i);\n") for i in range(size))),
    "loops in one body": (100, lambda size: coroutine(0, "    for (int i = 0; i < n; ++i) CO_YIELD(i);\n" * size)),
    "shadowing locals in one body": (100, lambda size: coroutine(0, "    { int n = 1; CO_YIELD(n); }\n" * size)),
}
COMMANDS: dict[str, list[str]] = {
    "clang alone": ["clang++-19", "-fsyntax-only", f"-I{INCLUDE}"],
    "lower": [str(LOWER)],
    **{mode: [str(LOWER), mode] for mode in ("--check", "--graph", "--layout", "--html")},
}


def seconds(command: list[str], source: Path) -> float:
    def so_far() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime
    before = so_far()
    subprocess.run([*command, str(source)], check=True, stdout=subprocess.DEVNULL)
    return so_far() - before


def print_hoisting(folder: Path) -> None:
    """The tool alone is timed with a compiler that does nothing."""
    print("| File | The tool | With g++ -c |\n|---|---|---|")
    files = {"No coroutine": "", **{f"{size} coroutines": NATURAL_SHAPES["coroutines"][1](size) for size in (10, 100)}}
    paths = {"Lich Keep's story.cpp, with saves": INCLUDE.parent / "examples/keep/story.cpp"}
    for name, code in files.items():
        paths[name] = folder / f"{len(code)}.cpp"
        paths[name].write_text("#include <movenext/movenext.hpp>\n" + code)
    for name, path in paths.items():
        flags = ["-std=c++11", f"-I{INCLUDE}", "-o", str(folder / "a.o"), "-c"]
        times = [seconds([str(LOWER), "--hoist", "-o", str(folder), "--", each, *flags], path)
                 for each in ("true", "g++")]
        print(f"| {name} | {times[0]:.2f} | {times[1]:.2f} |", flush=True)


def main() -> None:
    with TemporaryDirectory() as folder:
        print_hoisting(Path(folder))
    print("\n| File | " + " | ".join(COMMANDS) + " |\n|---" + "|---" * len(COMMANDS) + "|")
    with TemporaryDirectory() as folder:
        source = Path(folder) / "grown.cpp"
        for shape, (small, make) in SHAPES.items():
            for size in (small, small * FACTOR):
                source.write_text("#include <movenext/iterators.hpp>\n" + make(size))
                times = [f"{seconds(command, source):.1f}" for command in COMMANDS.values()]
                print(f"| {size:,} {shape} | " + " | ".join(times) + " |", flush=True)
        print("\n| File | --fix |\n|---|---|")
        for shape, (small, make) in NATURAL_SHAPES.items():
            for size in (small, small * FIX_FACTOR):
                source.write_text("#include <movenext/iterators.hpp>\n" + make(size))
                print(f"| {size:,} {shape} | {seconds([str(LOWER), '--fix', '--diff'], source):.1f} |", flush=True)


if __name__ == "__main__":
    main()
