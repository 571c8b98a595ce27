"""Code bytes and compile time per coroutine: what a file of many costs beyond a file of one."""
import resource
from pathlib import Path
from string import Template

from timing import output_of

MANY = 50
REPEATS = 3

BODY = Template("""
$result Sequence$n(unsigned count, unsigned seed) {
    unsigned i = 0;
    $begin
    for (i = 0; i < count; ++i) {
        $give((i ^ seed) + $n);
        if (i % 4 == 0) $give(seed);
        $give(i);
    }
    $end
}
""")

# For each side: its header, and its words in BODY.
SIDES = {
    "enumerator": ("movenext/iterators.hpp", {"result": "movenext::Enumerator<unsigned>", "give": "CO_YIELD",
                                              "begin": "CO_BEGIN(unsigned, count, seed, i)", "end": "CO_END"}),
    "native": ("rivals/generator.hpp", {"result": "bench::Native", "give": "co_yield", "begin": "", "end": ""}),
}


def children_milliseconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (usage.ru_utime + usage.ru_stime)


def compile_file(command: list[str], source: Path) -> tuple[int, float]:
    """The bytes of code and data in the object file, and the least CPU time in milliseconds."""
    product = str(source.with_suffix(".o"))
    times = []
    for _ in range(REPEATS):
        start = children_milliseconds()
        output_of(*command, "-c", str(source), "-o", product)
        times.append(children_milliseconds() - start)
    text, data = output_of("size", product).splitlines()[1].split()[:2]
    return int(text) + int(data), min(times)


def measure(compiler: str, includes: list[Path], scratch: Path) -> dict[str, float]:
    command = [compiler, "-std=c++20", "-O2", *(f"-I{folder}" for folder in includes)]
    figures: dict[str, float] = {}
    for side, (header, words) in SIDES.items():
        costs = []
        for count in (1, 1 + MANY):
            source = scratch / f"{side}-{count}.cpp"
            source.write_text(f"#include <{header}>\n" + "".join(BODY.substitute(words, n=n) for n in range(count)))
            costs.append(compile_file(command, source))
        (one_bytes, one_time), (many_bytes, many_time) = costs
        figures[f"code/{side}"] = (many_bytes - one_bytes) / MANY
        figures[f"compile/{side}"] = (many_time - one_time) / MANY
        figures[f"first-compile/{side}"] = one_time
    return figures
