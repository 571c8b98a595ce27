#!/usr/bin/env python3
"""Compares the traces of random iterators in C++ with those that Roslyn's code gives in C#.

CXX and CXXFLAGS choose the C++ compiler, and DOTNET_ROOT is the .NET SDK. MOVENEXT_LOWER is the tool that fixes natural
programs. `./dev conformance` sets them up.
"""
import argparse
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Optional, Sequence, Union

from faults import FAULTS, Fault

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[1] / "include"
RECORDED = HERE / "recorded.txt"
PROGRAMS_PER_FILE = 50
SECONDS_TO_RUN = 60

Traces = dict[int, list[str]]


def run(*command: Union[str, Path], timeout: Optional[int] = None) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=timeout).stdout


def parse(text: str) -> Traces:
    traces: Traces = {}
    for line in text.splitlines():
        traces.setdefault(int(line.split()[0]), []).append(line)
    return traces


def generate(language: str, seeds: Sequence[int], folder: Path, natural: bool) -> Path:
    source = folder / f"programs.{language}"
    run(sys.executable, "-B", HERE / "generate.py", language, "--output", source, "--seeds", *map(str, seeds),
        *(["--natural"] if natural else []))
    if natural and language == "cpp":
        run(os.environ["MOVENEXT_LOWER"], "--fix", source, "--", "-std=c++11")
    return source


def run_csharp(program: str) -> str:
    sdk = Path(os.environ["DOTNET_ROOT"])
    references = [f"-r:{each}" for each in sdk.glob("packs/Microsoft.NETCore.App.Ref/*/ref/net10.0/*.dll")]
    runtime = {"tfm": "net10.0", "framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"}}
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "programs.cs").write_text(program)
        (folder / "programs.runtimeconfig.json").write_text(json.dumps({"runtimeOptions": runtime}))
        run(sdk / "dotnet", next(sdk.glob("sdk/*/Roslyn/bincore/csc.dll")), "-nologo", "-noconfig", "-nostdlib",
            "-optimize+", "-warn:0", *references, f"-out:{folder / 'programs.dll'}", folder / "programs.cs")
        return run(sdk / "dotnet", folder / "programs.dll")


def roslyn_output(seeds: Sequence[int], natural: bool = False) -> str:
    with TemporaryDirectory() as name:
        return run_csharp(generate("cs", seeds, Path(name), natural).read_text())


def our_output(seeds: Sequence[int], fault: Optional[Fault] = None, natural: bool = False) -> str:
    with TemporaryDirectory() as name:
        folder = Path(name)
        include = fault.copy_headers(INCLUDE, folder / "include") if fault else INCLUDE
        run(*shlex.split(os.environ.get("CXX", "c++")), "-std=c++11", *shlex.split(os.environ.get("CXXFLAGS", "")),
            "-I", include, generate("cpp", seeds, folder, natural), "-o", folder / "programs")
        return run(folder / "programs", timeout=SECONDS_TO_RUN)


def differences(roslyn: Traces, ours: Traces) -> dict[int, str]:
    """The first line that differs, for each seed that has one."""
    found = {}
    for seed in sorted(roslyn.keys() | ours.keys()):
        for expected, actual in zip_longest(roslyn.get(seed, []), ours.get(seed, []), fillvalue="(nothing)"):
            if expected != actual:
                found[seed] = f"  C#:  {expected}\n  C++: {actual}"
                break
    return found


def report(roslyn: Traces, ours: Traces) -> bool:
    needs_exceptions = {seed for seed, lines in ours.items() if lines == [f"{seed} needs exceptions"]}
    found = {seed: text for seed, text in differences(roslyn, ours).items() if seed not in needs_exceptions}
    for seed, text in found.items():
        print(f"seed {seed} differs; `generate.py cpp --seeds {seed}` prints it:\n{text}")
    compared = [lines for seed, lines in roslyn.items() if seed not in needs_exceptions]
    print(f"{len(compared)} programs, {sum(map(len, compared))} traces, {len(found)} programs differ"
          + (f"; {len(needs_exceptions)} more need exceptions" if needs_exceptions else ""))
    return bool(compared) and not found


def live(options: argparse.Namespace) -> bool:
    seeds = range(options.first, options.first + options.count)
    natural = options.command == "natural"
    roslyn = parse(roslyn_output(seeds, natural))
    ours: Traces = {}
    files = [seeds[at:at + PROGRAMS_PER_FILE] for at in range(0, len(seeds), PROGRAMS_PER_FILE)]
    with ThreadPoolExecutor(options.jobs) as pool:
        for output in pool.map(lambda each: our_output(each, natural=natural), files):
            ours.update(parse(output))
            print(f"compiled and ran {len(ours)} of {len(seeds)}", file=sys.stderr)
    return report(roslyn, ours)


def replay(options: argparse.Namespace) -> bool:
    return report(parse(RECORDED.read_text()), parse(run(options.program, timeout=SECONDS_TO_RUN)))


def record(options: argparse.Namespace) -> bool:
    RECORDED.write_text(roslyn_output([*parse(RECORDED.read_text()), *options.seed]))
    return True


def broken(options: argparse.Namespace) -> bool:
    for fault in FAULTS:
        fault.broken_text(INCLUDE)  # even one that is not tried must still apply
    recorded = parse(RECORDED.read_text())
    roslyn = dict(list(recorded.items())[:options.programs])
    faults = FAULTS[:options.faults]
    noticed = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for fault, output in zip(faults, pool.map(lambda each: our_output(list(roslyn), each), faults)):
            found = differences(roslyn, parse(output))
            noticed += bool(found)
            print(f"{fault.name}: " + (f"noticed, in seeds {list(found)}" if found else "NOT NOTICED"))
    print(f"{noticed} of {len(faults)} faults noticed")
    return noticed == len(faults)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--jobs", type=positive, default=1)
    commands = parser.add_subparsers(required=True, dest="command")

    for name, count, purpose in (("live", 2000, "compile and run both languages"),
                                 ("natural", 500, "the same with C++ that is written as in C#, after --fix")):
        command = commands.add_parser(name, help=purpose)
        command.add_argument("--first", type=int, default=0, help="the first seed (default 0)")
        command.add_argument("--count", type=positive, default=count, help=f"how many programs (default {count})")
    command = commands.add_parser("broken", help="break the headers on purpose, and expect recorded.txt to differ")
    command.add_argument("--faults", type=positive, help="try only so many faults")
    command.add_argument("--programs", type=positive, help="on only so many programs")
    command = commands.add_parser("record", help="write recorded.txt again from Roslyn")
    command.add_argument("seed", type=int, nargs="*", help="seeds to add")
    command = commands.add_parser("replay", help="compare a built program of the recorded seeds with recorded.txt")
    command.add_argument("program")

    options = parser.parse_args()
    try:
        actions = {"live": live, "natural": live, "broken": broken, "record": record, "replay": replay}
        passed = actions[options.command](options)
    except subprocess.CalledProcessError as error:
        sys.exit("\n".join([*error.output.splitlines()[-5:], f"{error.cmd[0]} failed with status {error.returncode}"]))
    except (subprocess.TimeoutExpired, FileNotFoundError) as error:
        sys.exit(str(error))
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
