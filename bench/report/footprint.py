"""Code bytes and compile time per coroutine: what a file of many costs beyond a file of one."""
import resource
from itertools import product
from pathlib import Path
from string import Template

from timing import output_of

MANY = 50
REPEATS = 3

PLAIN = """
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
"""

# What both sides of IN_REGIONS use. A native coroutine has a destructor where ours has a finally block.
DECLARATIONS = """
#include <vector>
extern std::vector<unsigned> numbers;
void Finish(unsigned count) noexcept;
struct CleanUp { ~CleanUp() { Finish(count); } unsigned count; };
struct Key { explicit Key(unsigned seed); ~Key(); unsigned seed; };
"""

IN_REGIONS = """
$result Sequence$n(unsigned count, unsigned seed) {
    unsigned i = 0;
    $begin
    $try
        $using
            $foreach {
                $give((number ^ key.seed) + $n);
                if (++i % 4 == 0) $give(i);
            }
        $end_using
    $finally
    $end
}
"""

# The end of each figure's name, what comes first in the file, and the body.
BODIES = (("", "", Template(PLAIN)), ("-in-regions", DECLARATIONS, Template(IN_REGIONS)))

# For each side: its header, and its words in the bodies.
SIDES = {
    "enumerator": ("movenext/iterators.hpp", {
        "result": "movenext::Enumerator<unsigned>", "give": "CO_YIELD",
        "begin": "CO_BEGIN(unsigned, count, seed, i)", "end": "CO_END",
        "try": "CO_TRY {", "finally": "} CO_FINALLY { Finish(count); } CO_END_TRY",
        "using": "CO_USING(Key, key, seed) {", "end_using": "} CO_END_USING",
        "foreach": "CO_FOREACH(number, numbers)"}),
    "native": ("rivals/generator.hpp", {
        "result": "bench::Native", "give": "co_yield", "begin": "", "end": "",
        "try": "{ const CleanUp clean_up{count};", "finally": "}",
        "using": "{ const Key key(seed);", "end_using": "}",
        "foreach": "for (const unsigned number : numbers)"}),
}


def children_milliseconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (usage.ru_utime + usage.ru_stime)


def compile_file(command: list[str], source: Path) -> tuple[int, float]:
    """The bytes of code and data in the object file, and the least CPU time in milliseconds."""
    output = str(source.with_suffix(".o"))
    times = []
    for _ in range(REPEATS):
        start = children_milliseconds()
        output_of(*command, "-c", str(source), "-o", output)
        times.append(children_milliseconds() - start)
    text, data = output_of("size", output).splitlines()[1].split()[:2]
    return int(text) + int(data), min(times)


def measure(compiler: str, includes: list[Path], scratch: Path) -> dict[str, float]:
    command = [compiler, "-std=c++20", "-O2", *(f"-I{folder}" for folder in includes)]
    figures: dict[str, float] = {}
    for (side, (header, words)), (kind, declarations, body) in product(SIDES.items(), BODIES):
        costs = []
        for count in (1, 1 + MANY):
            source = scratch / f"{side}{kind}-{count}.cpp"
            bodies = "".join(body.substitute(words, n=n) for n in range(count))
            source.write_text(f"#include <{header}>\n{declarations}{bodies}")
            costs.append(compile_file(command, source))
        (one_bytes, one_time), (many_bytes, many_time) = costs
        figures[f"code{kind}/{side}"] = (many_bytes - one_bytes) / MANY
        figures[f"compile{kind}/{side}"] = (many_time - one_time) / MANY
        figures[f"first-compile{kind}/{side}"] = one_time
    return figures
