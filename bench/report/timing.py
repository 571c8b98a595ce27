"""Runs the benchmark programs and gathers their samples."""
import json
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from results import BenchError, Samples

TRIES = 3


@dataclass(frozen=True)
class Job:
    """What a kind of work was asked, and the answer on which its C++ cases agreed."""
    count: int
    seed: int
    items: float
    checksum: int


def output_of(*command: str) -> str:
    try:
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        raise BenchError(str(error)) from error


def work_in(program: str) -> list[str]:
    names = output_of(program, "--benchmark_list_tests").split()
    return list(dict.fromkeys(name.split("/")[0] for name in names))


def digest(benchmarks: list[dict[str, Any]]) -> tuple[Samples, Job]:
    """Of one kind of work. A case whose time does not follow its input was optimised away, and is refused."""
    largest = max(benchmarks, key=lambda sample: float(sample["count"]))
    full: Samples = defaultdict(list)
    quarter: Samples = defaultdict(list)
    for sample in benchmarks:
        case = "/".join(sample["name"].split("/")[:2])
        (full if sample["count"] == largest["count"] else quarter)[case].append(sample["cpu_time"] / largest["items"])
    for case, times in full.items():
        if statistics.median(times) < 1.5 * min(quarter[case]):
            raise BenchError(f"{case} takes no longer on four times the input, so it does not do the work")
    return dict(full), Job(int(largest["count"]), int(largest["seed"]), largest["items"], int(largest["label"]))


def believed(run: Callable[[], list[dict[str, Any]]]) -> tuple[Samples, Job]:
    """A burst of noise on the short samples looks like a case that was optimised away, but does not repeat."""
    for _ in range(TRIES - 1):
        benchmarks = run()
        with suppress(BenchError):
            return digest(benchmarks)
    return digest(run())


def time_cpp(program: str, work: str) -> tuple[Samples, Job]:
    command = (program, "--benchmark_format=json", f"--benchmark_filter=^{work}/")
    return believed(lambda: list(json.loads(output_of(*command))["benchmarks"]))


def time_csharp(command: list[str], work: str, job: Job, rounds: int) -> list[float]:
    report = json.loads(output_of(*command, work, str(job.count), str(job.seed), str(rounds)))
    if report["checksum"] != job.checksum:
        raise BenchError(f"{work}: C# gives {report['checksum']} and C++ gives {job.checksum}")
    return [time / job.items for time in report["times"]]
