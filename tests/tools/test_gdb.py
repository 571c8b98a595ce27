"""The printers, and stepping through a body, in a real gdb."""
import re
from pathlib import Path

import pytest
from harness import LIBRARY, ROOT, SAMPLES, STRICT, build, line_of, run

SOURCE = SAMPLES / "debuggee.cc"
TEXT = SOURCE.read_text()

pytestmark = pytest.mark.xdist_group("gdb")


@pytest.fixture(scope="module", params=["g++", "clang++-19"])
def program(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    return build(SOURCE, tmp_path_factory.mktemp("gdb") / "debuggee", "-g", *STRICT, *LIBRARY, compiler=request.param)


def debug(program: Path, comment: str, *commands: str) -> str:
    """Runs to the line that has the comment, and gives what the commands print."""
    first = [f"source {ROOT}/tools/gdb/movenext_printers.py", f"tbreak {SOURCE.name}:{line_of(TEXT, '// ' + comment)}",
             "run", r"echo ====\n"]
    arguments = [word for command in (*first, *commands) for word in ("-ex", command)]
    return run("gdb", "-nx", "-batch", "-iex", "set debuginfod enabled off", *arguments, program).split("====\n")[1]


def words_of(line: str) -> str:
    return line.split("// ")[-1].strip()


def lines_stepped(program: Path, first: str, last: str) -> list[str]:
    """Where `next` stops between the lines with these comments: the comment of each, or else its text."""
    script = program.with_name("steps.py")
    script.write_text(f"""
for _ in range(50):
    gdb.execute("next")
    place = gdb.selected_frame().find_sal()
    print("at", place.symtab.fullname(), place.line)
    if place.line in {[number for number, line in enumerate(TEXT.splitlines(), 1) if words_of(line) == last]}:
        break
""")
    stops = re.findall(r"^at (.*) (\d+)$", debug(program, first, f"source {script}"), re.M)
    return [words_of(Path(file).read_text().splitlines()[int(line) - 1]) for file, line in stops]


def test_each_kind_of_machine_prints_as_one_line(program: Path) -> None:
    assert [line for line in debug(program, "ready", "info locals").splitlines() if not line.startswith("noise")] == [
        "sequence = Fibonacci state=0 current=0 {count=6, i=0, previous=1, current=1}",
        "numbers = Fibonacci state=1 current=3 {count=6, i=3, previous=3, current=5}",
        "value = operator() state=1 current=5 {last=4}",
        "guard = {seconds = 2.5}",
        "routine = Rest state=1 current=WaitForSeconds(2.5) {}",
        "target = 7",
        "inplace = Kinds state=1 current=7 {target=7, pair={3, 4}, state=9, twice=14, spare=<empty>}",
        "ended = Regions state=-1",
        "by_hand = IEnumerator state=1 current=2",
        'awaited = WhenAny(Event "noise", WaitForSeconds(2))',
        "empty = <empty>"]


def test_a_machine_that_is_not_yet_built_is_no_error(program: Path) -> None:
    printed = debug(program, "ready", "set var numbers.inside_.node_ = 64", "print numbers")
    assert printed.startswith("$1 = <unreadable, perhaps not yet built")


def test_next_goes_from_line_to_line_and_from_a_yield_to_the_caller(program: Path) -> None:
    assert lines_stepped(program, "sum", "caller") == ["shift", "store", "loop", "yield", "caller"]


def test_the_users_own_hooks_of_next_still_run(program: Path) -> None:
    script = program.with_name("hooks.gdb")
    script.write_text(f"""
define hook-next
  if 1
    echo before\\n
  end
  python
if True:
    print("in Python")
  end
end
define hookpost-next
  echo after\\n
end
source {ROOT}/tools/gdb/movenext_printers.py
source {ROOT}/tools/gdb/movenext_printers.py
""")
    printed = debug(program, "yield", f"source {script}", "next").splitlines()
    assert [line for line in printed if line in ("before", "in Python", "after")] == ["before", "in Python", "after"]
    assert words_of(printed[-2]) == "caller"


def test_next_stops_in_regions_only_at_the_users_lines(program: Path) -> None:
    stops = lines_stepped(program, "first", "last")
    body = [words_of(line) for line in TEXT.splitlines()[line_of(TEXT, "// first"):line_of(TEXT, "// last")]]
    assert [stop for stop in stops if stop not in body] == []
    assert [stop for stop in stops if stop.islower()] == [
        "in try", "in foreach", "in using", "in switch", "in finally", "last"]
