"""--graph shows each move that a machine can make, and none that its control flow rules out."""
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import build, generate, in_full, lower, run, write

SHAPES = """
    using namespace movenext;
    bool Maybe();
    Enumerator<int> Loop() { CO_BEGIN(int) while (Maybe()) CO_YIELD(1); CO_YIELD(2); CO_END }
    Enumerator<int> Endless() { CO_BEGIN(int) for (;;) { CO_YIELD(1); if (Maybe()) continue; CO_YIELD(2); } CO_END }
    Enumerator<int> Once() { CO_BEGIN(int) do CO_YIELD(1); while (false); CO_BREAK; CO_YIELD(2); CO_END }
    Enumerator<int> Goto() { CO_BEGIN(int) goto b; a: CO_YIELD(1); CO_BREAK; b: CO_YIELD(2); goto a; CO_END }
    Enumerator<int> Switch(int n) {
        CO_BEGIN(int, n)
        CO_SWITCH(n) { CO_CASE(0): CO_YIELD(2); CO_CASE(1): CO_YIELD(3); break; CO_DEFAULT: CO_YIELD(4); }
        CO_END
    }
    Enumerator<int> Caught() {
        CO_BEGIN(int)
        CO_TRY { CO_YIELD(2); Maybe(); CO_BREAK; } CO_CATCH(...) {} CO_END_TRY
        CO_YIELD(3);
        throw 1;
        CO_END
    }
    Enumerator<int> From() { CO_BEGIN(int) CO_YIELD_FROM(Loop()); CO_FOREACH(n, Loop()) CO_YIELD(n); CO_END }
"""
MOVES = {  # `~` is a move that takes an exception
    "Loop": "0>1 0>2 1>1 1>2 2>end",
    "Endless": "0>1 1>1 1>2 2>1",
    "Once": "0>1 1>end 2>end",
    "Goto": "0>2 1>end 2>1",
    "Switch": "0>2 0>3 0>4 2>3 3>end 4>end",
    "Caught": "0>2 0~3 2>end 2~3 3~end",
    "From": "0>end 0>1 0>3 1>end 1>1 1>3 3>end 3>3",
}


def moves_in(graph: str, title: str, move: str) -> dict[str, str]:
    parts = re.split(title, graph)[1:]
    return {name: " ".join(f"{start}{'~' if '.' in arrow or dashed else '>'}{end}"
                           for start, arrow, end, dashed in re.findall(move, text))
            for name, text in zip(parts[::2], parts[1::2])}


def moves_in_graphviz(graph: str) -> dict[str, str]:
    return moves_in(graph, r'\n +label="(\w+), line', r"m\d+_(\w+) (->) m\d+_(\w+)( \[style=dashed)?")


def test_the_moves_follow_the_control_flow_in_both_formats(tmp_path: Path) -> None:
    source = write(tmp_path / "a.cpp", SHAPES)
    assert moves_in_graphviz(lower("--graph", source)) == MOVES
    mermaid = lower("--graph=mermaid", source)
    assert mermaid.startswith("flowchart TD\n")
    assert moves_in(mermaid, r'subgraph m\d+ \["(\w+), line', r"m\d+_(\w+) (-\.?->) m\d+_(\w+)()") == MOVES


def test_source_text_stays_text(tmp_path: Path) -> None:
    operand = r'"<b>é&lt;\"]; \\N `x` #35;"'
    source = write(tmp_path / "a.cpp",
                   f"movenext::Enumerator<const char*> F() {{ CO_BEGIN(const char*) CO_YIELD({operand}); CO_END }}")
    picture = ElementTree.fromstring(run("dot", "-Tsvg", given=lower("--graph", source)))
    assert f"yield {operand}" in [text.text for text in picture.iter("{http://www.w3.org/2000/svg}text")]

    [label] = re.findall(r'm1_1\("state 1, line 2<br>([^"<>&`\\]*)"\)\n', lower("--graph=mermaid", source))
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == f"yield {operand}"


@pytest.mark.parametrize("first, count", [(500, 4), *[in_full(first, 25) for first in range(510, 610, 25)]])
def test_every_move_of_a_real_run_is_in_the_graph(first: int, count: int, tmp_path: Path) -> None:
    source, trace = generate(tmp_path, first, count), tmp_path / "run.trace"
    run(build(source, tmp_path / "programs", "-include", "movenext/record_all.hpp"), env={"MOVENEXT_TRACE": str(trace)})
    drawn = moves_in_graphviz(lower("--graph", source))
    graphs = {name: moves.replace("~", ">").split() for name, moves in drawn.items()}

    states: dict[int, int] = {}
    made = set()
    for step in map(json.loads, trace.read_text().splitlines()[1:]):
        if step.get("name") in graphs and step["state"] > 0:  # Dispose() can end a machine anywhere
            made.add((step["name"], f"{states[step['machine']]}>{step['state']}"))
        states[step.get("machine")] = step.get("state")
    assert len(made) > count
    assert [(name, move) for name, move in sorted(made) if move not in graphs[name]] == []
