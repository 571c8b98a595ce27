"""Runs seeded random LINQ chains on .NET, and writes each with its trace to queries.inc, for query_test.cpp."""
import random
from pathlib import Path

from compare import run_csharp

HERE = Path(__file__).parent
STEPS = ["Where(IsOdd)", "Select(Half)", "Select(FailAt4)", "SelectMany(Inner)", "Take(#)", "Skip(#)",
         "TakeWhile(IsSmall)", "SkipWhile(IsSmall)", "Select(Mod3).Distinct()", "OrderBy(Half)",
         "OrderByDescending(Mod3)", "OrderBy(Mod3).ThenByDescending(Same)", "GroupBy(Half).Select(Digits)",
         "Chunk(2).Select(Digits)", 'Concat(Source("b", #))', 'Zip(Source("c", #), Mix)']
ENDS = ["ToVector()", "First()", "First(IsOdd)", "FirstOrDefault()", "Last()", "Last(IsOdd)", "LastOrDefault(IsSmall)",
        "Any()", "Any(IsOdd)", "All(IsSmall)", "Count()", "Count(IsOdd)", "Sum()", "Sum(Half)", "Min()", "Max(Half)",
        "Aggregate(Mix)", "Aggregate(1, Mix)", "Contains(4)", "Loop(1)", "Loop(2)", "Loop(9)"]


def chains() -> list[list[str]]:
    """Each end on an empty source, and each step in chains that are read whole and in part."""
    dice = random.Random(1)
    made = [['Source("a", 0)', end] for end in ENDS if "Loop" not in end]
    for index, step in enumerate(STEPS * 4):
        steps = [step] + dice.sample(STEPS, index // len(STEPS) % 3)
        dice.shuffle(steps)
        end = "Loop(9)" if index < len(STEPS) else ENDS[index % len(ENDS)]
        calls = [f'Source("a", {dice.randint(3, 7)})', *steps, end]
        made.append([call.replace("#", str(dice.randint(0, 4))) for call in calls])
    return made


def spelled(calls: list[str], dot: str) -> str:
    *steps, end = calls
    return f"Loop({dot.join(steps)}, {end[5:]}" if end.startswith("Loop") else dot.join(calls)


def main() -> None:
    runs = "".join(f"Run(() => {spelled(calls, '.Hide().').replace('ToVector', 'ToList')});\n" for calls in chains())
    program = (HERE / "Queries.cs").read_text() + f"static partial class Queries {{ static void Main() {{\n{runs}}} }}"
    traces = run_csharp(program).splitlines()
    lines = [f'AS_IN_DOTNET({spelled(calls, ".")},\n             "{trace}");\n'
             for calls, trace in zip(chains(), traces, strict=True)]
    (HERE / "queries.inc").write_text("// Recorded on .NET 10 by `./dev conformance queries`.\n" + "".join(lines))


if __name__ == "__main__":
    main()
