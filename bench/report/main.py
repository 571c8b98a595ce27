"""Measures the programs that `./dev bench` built, prints the tables, and writes the JSON and the chart."""
import argparse
import json
import os
import platform
import re
import sys
import time
from dataclasses import asdict
from pathlib import Path

import chart
import footprint
import pages
import rows
import tables
import timing
from results import BenchError, Results, Toolchain, ratio

ROOT = Path(__file__).resolve().parents[2]
PASSES = 3  # each in a new process, since a process's addresses can favour one case throughout
PATIENCE = 4  # seconds, after which a kind of work gets no further pass

HEADINGS = {
    "steps": "A step in each form: MoveNext's time over the rival's, as median (quartiles)",
    "iterators": "Iterators",
    "growth": "The scheduler, from a thousand coroutines to a million",
    "unoptimised": "At -O0",
    "sizes": "Memory, code and compile time",
    "targets": "Targets",
    "headline": "In short: under 1 is faster or smaller than C++20 coroutines",
}


def progress(message: str) -> None:
    print(f"bench: {message}", file=sys.stderr, flush=True)


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    cores = os.cpu_count() or 1
    name = f"{model[1] if model else 'a processor'} ({platform.machine()}, {cores} cores, {platform.system()})"
    return name + (" while other programs kept it busy" if os.getloadavg()[1] > cores else "")


def measure_toolchain(compiler: str, optimised: str, unoptimised: str, options: argparse.Namespace,
                      jobs: dict[str, timing.Job]) -> Toolchain:
    family = "clang" if "clang" in timing.output_of(compiler, "--version") else "g++"
    version = timing.output_of(compiler, "-dumpfullversion", "-dumpversion").strip()
    toolchain = Toolchain(f"{family} {version.split('.')[0]}", f"{family} {version}")

    progress(f"{toolchain.name}: checking that the rivals agree")
    timing.output_of(optimised, "--check")
    every = timing.work_in(optimised)
    for index, work in enumerate(every, 1):
        progress(f"{toolchain.name}: [{index}/{len(every)}] {work}")
        start = time.monotonic()
        for _ in range(PASSES):
            samples, jobs[work] = timing.time_cpp(optimised, work)
            for case, times in samples.items():
                toolchain.samples.setdefault(case, []).extend(times)
            if time.monotonic() - start > PATIENCE:
                break
    for case, (whole, part) in rows.DIFFERENCES.items():
        toolchain.samples[case] = [a - b for a, b in zip(toolchain.samples[whole], toolchain.samples[part])]
    for work in every:
        if any(row.ours.startswith(f"{rows.DEBUG}{work}/") for row in rows.UNOPTIMISED + rows.STEPS):
            progress(f"{toolchain.name}: {work} at -O0")
            samples, _job = timing.time_cpp(unoptimised, work)
            toolchain.samples.update({rows.DEBUG + case: times for case, times in samples.items()})

    progress(f"{toolchain.name}: memory, code size and compile time")
    toolchain.sizes = json.loads(timing.output_of(optimised, "--sizes"))
    toolchain.sizes |= footprint.measure(compiler, [ROOT / "include", ROOT / "bench", *options.include], options.output)
    return toolchain


def add_csharp(results: Results, command: list[str], jobs: dict[str, timing.Job]) -> None:
    offer = json.loads(timing.output_of(*command))
    results.runtimes.append(offer["runtime"])
    rounds = max(map(len, results.toolchains[0].samples.values()))
    for work in offer["work"]:
        progress(f"C#: {work}")
        times = timing.time_csharp(command, work, jobs[work], rounds)
        for toolchain in results.toolchains:
            toolchain.samples[f"{work}/csharp"] = times


def as_json(results: Results) -> str:
    compared = [{**asdict(row), "toolchain": toolchain.name, **asdict(measured)}
                for row in rows.TIMED
                for toolchain in results.toolchains
                if (measured := ratio(toolchain.samples, row.ours, row.rivals))]
    return json.dumps({"ratios": compared, **asdict(results)}, indent=1) + "\n"


def publish(results: Results, output: Path, docs: bool) -> None:
    sections = tables.sections(results)
    drawing = chart.draw(results)
    for path, text in {output / "results.json": as_json(results), output / "chart.svg": drawing}.items():
        write(path, text)
    if docs:
        for page in (ROOT / "docs/benchmarks.md", ROOT / "README.md"):
            write(page, pages.refreshed(page.read_text(encoding="utf-8"), sections))
        write(ROOT / "docs/benchmarks.svg", drawing)

    for name, heading in HEADINGS.items():
        print(f"\n{heading}\n\n{sections[name]}")
    print(f"\n{sections['setting']}", flush=True)


def write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8")
    progress(f"wrote {path}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--compiler", nargs=3, action="append", required=True, metavar=("CXX", "AT_O2", "AT_O0"))
    parser.add_argument("--include", type=Path, action="append", default=[], help="a further folder of headers")
    parser.add_argument("--csharp", nargs=2, metavar=("DOTNET", "DLL"))
    parser.add_argument("--docs", action="store_true", help="also rewrite the figures in docs/ and README.md")
    options = parser.parse_args()

    jobs: dict[str, timing.Job] = {}
    results = Results("", [])
    for compiler, optimised, unoptimised in options.compiler:
        results.toolchains.append(measure_toolchain(compiler, optimised, unoptimised, options, jobs))
    if options.csharp:
        add_csharp(results, options.csharp, jobs)
    results.machine = describe_machine()  # last, so that the load is that of the run
    publish(results, options.output, options.docs)


if __name__ == "__main__":
    try:
        main()
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")
