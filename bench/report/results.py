"""What a run measured, and the ratios drawn from it."""
import statistics
from dataclasses import dataclass, field

# Nanoseconds per item in each round, by "WORK/CASE".
Samples = dict[str, list[float]]


class BenchError(Exception):
    """The run cannot be trusted or cannot go on."""


@dataclass
class Toolchain:
    name: str
    version: str
    samples: Samples = field(default_factory=dict)
    sizes: dict[str, float] = field(default_factory=dict)


@dataclass
class Results:
    machine: str
    toolchains: list[Toolchain]
    runtimes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Ratio:
    low: float
    median: float
    high: float


def ratio(samples: Samples, ours: str, rivals: tuple[str, ...]) -> Ratio | None:
    """The quartiles of our time over the fastest rival's, round by round. None when a side was not run."""
    present = [samples[rival] for rival in rivals if rival in samples]
    if ours not in samples or not present:
        return None
    fastest = min(present, key=statistics.median)
    low, median, high = statistics.quantiles([mine / theirs for mine, theirs in zip(samples[ours], fastest)])
    return Ratio(low, median, high)
