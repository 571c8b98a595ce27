"""What is compared with what, and the targets."""
from dataclasses import dataclass

DEBUG = "debug-"  # before the name of work that was compiled at -O0


@dataclass(frozen=True)
class Row:
    title: str
    against: str
    ours: str
    rivals: tuple[str, ...]  # the fastest counts
    target: float | None = None


def row(title: str, against: str, work: str, ours: str, *rivals: str, target: float | None = None) -> Row:
    return Row(title, against, f"{work}/{ours}", tuple(f"{work}/{rival}" for rival in rivals), target)


RIVALS = {
    "hand-loop": "hand loop",
    "hand-loop-buffer": "hand loop through a buffer",
    "hand-machine": "hand-written machine",
    "native": "C++20",
    "native-pooled": "C++20, pooled",
    "native-batches": "C++20 yielding arrays",
    "std-generator": "std::generator",
    "asio": "Boost.Asio",
    "fiber": "Boost.Context",
    "csharp": "C#",
}


def versus(title: str, work: str, ours: str, *rivals: str) -> list[Row]:
    return [row(title, RIVALS[rival], work, ours, rival) for rival in rivals]


LOOPS = ("native-loop", "native-loop-pooled")
SCHEDULERS = ("native-scheduler", "native-scheduler-pooled")

TARGETS = [
    row("Value, one yield", "hand loop", "value-one-yield", "machine", "hand-loop", target=1.1),
    row("Value, three yields, Fill", "hand loop", "value-three-yields", "machine-fill", "hand-loop", target=1.25),
    row("Enumerator, MoveNext", "C++20", "erased-one-yield", "enumerator", "native", target=1.0),
    row("Enumerator, Fill", "C++20", "erased-one-yield", "enumerator-fill", "native", target=0.33),
    row("Create, take three, destroy", "C++20", "create", "enumerator", "native", target=0.5),
    row("Create, take three, destroy", "C++20, pooled", "create", "enumerator", "native-pooled", target=1.0),
    row("CO_YIELD_FROM at depth 1,000", "depth 1", "delegation", "depth-1000", "depth-1", target=1.5),
    row("Frame of 100,000", "bare C++20 loop", "frame-100000", "scheduler", *LOOPS, target=1.5),
    row("100,000 timers", "C++20 scheduler", "timers-100000", "scheduler", *SCHEDULERS, target=0.5),
    row("Game of 10,000 agents", "C++20 scheduler", "game", "scheduler", *SCHEDULERS, target=1.0),
    row("Idle frame", "C++20 scheduler", "idle", "sleepers-1000000", "native-sleepers-1000000", target=3),
    row("Idle frame, a million asleep", "a thousand", "idle", "sleepers-1000000", "sleepers-1000", target=2),
    row("Snapshot and restore of 1,000", "their frame", "rewind", "snapshot-restore", "frame", target=10),
]

STEPS = [
    *(row(title, "C++20", work, "enumerator", "native", target=target) for title, work, target in (
        ("In CO_TRY", "in-try", 1.3),
        ("In three CO_TRY", "in-three-tries", 1.3),
        ("In a CO_TRY of 24 yields", "in-try-of-24", 1.3),
        ("In a CO_TRY of 240 yields", "in-try-of-240", 1.3),
        ("In a CO_TRY inside a loop", "in-try-in-loop", 1.3),
        ("In CO_SWITCH", "in-switch", 1.1),
        ("In CO_USING", "in-using", 1.3),
        ("In CO_FOREACH over a vector", "in-foreach", 1.4),
        ("In two such loops", "in-two-foreach", 2.0),
        ("Over a string, with yields under ifs", "in-foreach-string", 1.4),
        ("In CO_FOREACH over a map", "in-foreach-map", 1.4),
        ("In CO_FOREACH over an Enumerator", "in-foreach-enumerator", 1.6))),
    row("In CO_YIELD_FROM", "C++20, pooled", "delegation", "depth-1", "native-depth-1", target=1.1),
    row("A tree walk", "C++20, pooled", "tree", "enumerator", "native-pooled", target=1.3),
    row("Value, three yields", "hand-written machine", "value-three-yields", "machine", "hand-machine", target=1.25),
    row("The same by reference", "hand-written machine", "value-three-yields", "machine-by-reference",
        "hand-machine-by-reference", target=1.25),
    row("Outside regions, at -O0", "C++20", DEBUG + "erased-one-yield", "enumerator", "native", target=1.0),
    *(row(f"In {region}, at -O0", "C++20", DEBUG + work, "enumerator", "native", target=2.2) for region, work in (
        ("CO_TRY", "in-try"), ("CO_SWITCH", "in-switch"), ("CO_USING", "in-using"), ("CO_FOREACH", "in-foreach"))),
]

QUERIES = [
    row(title, "hand loop", f"query-{work}", "query", "hand-loop", target=1.2) for title, work in (
        ("Where, Select, Sum", "sum"), ("Where, Select, Take, ToVector", "take"), ("Where, Select, range-for", "loop"),
        ("SelectMany, Max", "many"), ("Skip, Select, FirstOrDefault", "first"), ("Zip, Count", "zip"))
]

# For the README: what someone who is choosing a library would ask, whoever wins.
HEADLINE = [
    row("A generator that its reader can inline", "", "value-one-yield", "machine", "native"),
    row("A generator from another file", "", "erased-three-yields", "enumerator", "native"),
    row("The same, yielding inside a foreach", "", "in-foreach", "enumerator", "native"),
    row("Creating one, and taking three elements", "", "create", "enumerator", "native"),
    row("Walking a tree by recursion", "", "tree", "enumerator", "native", "native-pooled"),
    row("A pipeline of type-erased generators", "", "pipeline", "enumerator", "native"),
    row("A game of 10,000 agents", "", "game", "scheduler", *SCHEDULERS),
    row("100,000 coroutines that run every frame", "", "frame-100000", "scheduler", *SCHEDULERS),
    row("100,000 coroutines on timers", "", "timers-100000", "scheduler", *SCHEDULERS),
]
HEADLINE_SIZES = [
    ("Code for each coroutine", "code/enumerator", "code/native"),
    ("Compile time for each coroutine", "compile/enumerator", "compile/native"),
    ("Code for one with a try, a foreach and a using", "code-in-regions/enumerator", "code-in-regions/native"),
    ("Compile time for that one", "compile-in-regions/enumerator", "compile-in-regions/native"),
    ("Compile time of a file with only a plain one", "first-compile/enumerator", "first-compile/native"),
]

# Cases that are not timed by themselves: the first less the second, round by round.
DIFFERENCES = {"rewind/snapshot-restore": ("rewind/snapshot-restore-frame", "rewind/frame")}

STEPPERS = ("hand-machine", "std-generator", "asio", "csharp")

ITERATORS = [
    *versus("Value, one yield", "value-one-yield", "machine", "native", *STEPPERS),
    *versus("Value, one yield, range-for", "value-one-yield", "machine-range-for", "hand-loop"),
    *versus("Value, three yields", "value-three-yields", "machine", "hand-loop", "native", *STEPPERS),
    *versus("Value, three yields, Fill", "value-three-yields", "machine-fill", "hand-loop-buffer", "native"),
    *versus("Enumerator, MoveNext", "erased-one-yield", "enumerator", *STEPPERS, "fiber"),
    *versus("Enumerator, range-for", "erased-one-yield", "enumerator-range-for", "native"),
    *versus("Enumerator, Fill", "erased-one-yield", "enumerator-fill", "native-batches"),
    *versus("Enumerator, Fill without Bulk", "erased-one-yield", "enumerator-fill-stepping", "native"),
    *versus("ToVector", "to-vector", "enumerator", "native"),
    *versus("Enumerator, three yields", "erased-three-yields", "enumerator", "native", *STEPPERS, "fiber"),
    *versus("Enumerator, three yields, Fill", "erased-three-yields", "enumerator-fill", "native"),
    *versus("Create, take three, destroy", "create", "enumerator", *STEPPERS, "fiber"),
    row("CO_YIELD_FROM at depth 1,000", "C++20, pooled", "delegation", "depth-1000", "native-depth-1000"),
    row("CO_YIELD_FROM at depth 1,000", "std::generator", "delegation", "depth-1000", "std-generator-depth-1000"),
    *versus("Tree walk", "tree", "enumerator", "hand-loop", "native", "std-generator", "fiber", "csharp"),
    *versus("Pipeline of values", "pipeline", "machine", "hand-loop", "native"),
    *versus("Pipeline of values, CO_FOREACH", "pipeline", "machine-foreach", "native"),
    *versus("Pipeline of Enumerators", "pipeline", "enumerator", "native", "std-generator", "csharp"),
    *versus("Pipeline of Enumerators, CO_FOREACH", "pipeline", "enumerator-foreach", "native"),
]

CROWDS = (1000, 10000, 100000, 1000000)

GROWTH = [
    *(row(f"Frame of {n:,}", "C++20 scheduler", f"frame-{n}", "scheduler", *SCHEDULERS) for n in CROWDS),
    *(row(f"Scattered frame of {n:,}", "C++20 scheduler", f"scattered-{n}", "scheduler", *SCHEDULERS)
      for n in CROWDS[:-1]),
    row("Frame of 100,000", "bare C++20 loop, malloc", "frame-100000", "scheduler", "native-loop"),
    row("100,000 machines in a vector", "bare C++20 loop", "frame-100000", "machine-loop", *LOOPS),
    *(row(f"{n:,} timers", "C++20 scheduler", f"timers-{n}", "scheduler", *SCHEDULERS) for n in CROWDS if n != 100000),
]

UNOPTIMISED = [
    *versus("Value, one yield", DEBUG + "value-one-yield", "machine", "hand-loop", "native"),
    *versus("Enumerator, MoveNext", DEBUG + "erased-one-yield", "enumerator", "hand-machine", "asio"),
    *versus("Enumerator, range-for", DEBUG + "erased-one-yield", "enumerator-range-for", "native", "std-generator"),
    *versus("Create, take three, destroy", DEBUG + "create", "enumerator", "native"),
    row("Frame of 10,000", "C++20 scheduler", DEBUG + "frame-10000", "scheduler", *SCHEDULERS),
    row("10,000 timers", "C++20 scheduler", DEBUG + "timers-10000", "scheduler", *SCHEDULERS),
]

TIMED = TARGETS + STEPS + ITERATORS + QUERIES + GROWTH + UNOPTIMISED

SLEEPER_TARGET = 128

# Title, our figure, and the C++20 one.
SIZES = [
    (f"Sleeping coroutine, bytes (target {SLEEPER_TARGET})", "sleeper/scheduler", "sleeper/native"),
    ("The same against pooled frames", "sleeper/scheduler", "sleeper/native-pooled"),
    ("Frame as a value, bytes", "frame/machine", "frame/native"),
    ("Frame in an Enumerator, bytes", "frame/enumerator", "frame/native"),
    ("Code per coroutine, bytes (target 1.25x)", "code/enumerator", "code/native"),
    ("Compile time per coroutine, ms (1.6x)", "compile/enumerator", "compile/native"),
    ("Compile time of a file with one, ms (5x)", "first-compile/enumerator", "first-compile/native"),
    ("Code with three regions, bytes (2.5x)", "code-in-regions/enumerator", "code-in-regions/native"),
    ("Compile time with three regions, ms (4x)", "compile-in-regions/enumerator", "compile-in-regions/native"),
]
