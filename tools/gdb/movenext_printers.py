"""gdb's view of MoveNext: pretty-printers, and a `next` that passes over the library.

    (gdb) source movenext_printers.py
    (gdb) print numbers
    $1 = Fibonacci state=1 current=3 {count=6, i=3, previous=3, current=5}
"""
import re
from typing import Any, Callable, Optional

import gdb  # type: ignore
import gdb.printing  # type: ignore

Value = Any
FINISHED, MOVED_FROM = -1, -3
OUT_OF_MEMORY = 1  # in place of a node's address
# In a symbol: the fields, a lowered class, or the body's lambda in either of clang's spellings.
OUR_LOCALS = (r"::(?:MoveNextFields|\w+::movenext_origin|"
              r"(?:\{lambda|\$_\d+::operator\S*?)\(movenext::detail::Mark<)")


def class_of(value: Value) -> str:
    """The name of the class or the class template, if it is one of ours."""
    found = re.match(r"movenext::(?:detail::)?(?:lowered::)?(\w+)(<.*>)?$", value.type.strip_typedefs().tag or "")
    return found.group(1) if found else ""


def pointer_to(value: Value, pointer_type: Any, offset: int = 0) -> Value:
    """By way of a number, since gdb 13 crashes when a cast searches the bases of a class that has clang's lambda."""
    if value.address is None:
        raise RuntimeError("it is not in memory")
    return gdb.Value(int(value.address) + offset).cast(pointer_type)


def part(value: Value, field: Any) -> Value:
    return pointer_to(value, field.type.pointer(), field.bitpos // 8).dereference()


def base(value: Value, name: str) -> Optional[Value]:
    """A base class, found by name: the body and the fields may have members that are spelled like the library's."""
    if class_of(value) == name:
        return value
    for field in value.type.strip_typedefs().fields():
        found = base(part(value, field), name) if field.is_base_class else None
        if found is not None:
            return found
    return None


def members(value: Value) -> dict[str, Value]:
    fields = value.type.strip_typedefs().fields()
    return {each.name or "": part(value, each) for each in fields if not each.is_base_class and hasattr(each, "bitpos")}


def ask_the_program(request: Value) -> Optional[str]:
    """The library's own description. A core file cannot give it, and a linker may have dropped the function."""
    try:
        with gdb.with_parameter("unwindonsignal", True):
            call = f"((const char* (*)(void*)) movenext_describe_request)((void*) {int(request.address)})"
            return str(gdb.parse_and_eval(call).string(errors="replace"))
    except (gdb.error, TypeError):
        return None


def text_of_yield(request: Value) -> str:
    kind = str(request["kind_"]).rpartition(":")[2]
    payload = int(request["payload_"]["high"]) << 32 | int(request["payload_"]["low"])
    if kind in ("GameTimer", "RealTimer"):
        return f"{'WaitForSeconds' if kind == 'GameTimer' else 'WaitForSecondsRealtime'}({payload / 1e9:.10g})"
    if kind in ("OwnedWait", "BorrowedWait", "Child"):
        # Only a real wait or routine begins with the address of one of the library's tables.
        table = symbol_at(int(gdb.Value(payload).cast(gdb.lookup_type("char").pointer().pointer()).dereference()))
        wait = re.match(r"vtable for movenext::detail::(\w+)", table)
        return ("movenext::" in table and ask_the_program(request)) or (wait.group(1) if wait else "a routine")
    return {"NextFrame": "nullptr", "FixedUpdate": "WaitForFixedUpdate()", "EndOfFrame": "WaitForEndOfFrame()",
            "Nesting": "a routine"}.get(kind, "a failure")


def text_of(value: Value) -> str:
    """Without the wrappers in which a machine keeps its names."""
    wrapper = class_of(value)
    if wrapper == "RefField":
        return text_of(value["target"].dereference())
    if wrapper == "ScalarLocal":
        return text_of(value["value"])
    if wrapper == "ArrayField":
        return text_of(value["items"])
    if wrapper == "Slot":
        return text_of(value["storage_"]["value"]) if value["full_"] else "<empty>"
    if wrapper == "Foreach":
        return "<walking>"
    return str(value.format_string(pretty_structs=False))


def function_around(symbol: str) -> str:
    """'Patrol' from 'game::Guard::Patrol<int>(int) const::MoveNextFields...', as __func__ has it."""
    scope = symbol.replace("operator()", "operator_call").replace("(anonymous namespace)", "")
    scope = re.split(OUR_LOCALS, scope)[0]
    shorter = None
    while shorter != scope:
        shorter, scope = scope, re.sub(r"<[^<>]*>|\([^()]*\)|\[[^][]*\]", "", scope)
    words = [word for word in re.findall(r"\w+", scope) if word not in ("const", "volatile", "mutable")]
    name: str = words[-1] if words else "machine"
    return "operator()" if name == "operator_call" or scope.endswith("::") else name


def name_from_type(engine: Value) -> str:
    """g++ spells a local class with its function. clang does not, but it gives the line of the body's lambda."""
    tag = engine.type.strip_typedefs().tag
    if "::MoveNextFields" in tag:
        return function_around(tag.partition("::MoveNextFields")[0].rpartition("Program<")[2])
    place = re.search(r"\(lambda at (.*?):(\d+):\d+\)", tag)
    try:
        lines = gdb.decode_line(f"'{place.group(1)}':{place.group(2)}")[1] if place else None
    except gdb.error:
        lines = None
    for symbol in sorted((symbol_at(line.pc) for line in lines or ()), key=len):
        if re.search(OUR_LOCALS, symbol):
            return function_around(symbol)
    return "machine"


def symbol_at(address: int) -> str:
    return str(gdb.execute(f"info symbol {address}", to_string=True))


def describe(name: str, machine: Value) -> str:
    head = base(machine, "Head")
    if head is None:
        return name
    state = int(head["state"])
    state = FINISHED if state < MOVED_FROM else state  # its exception waits for the next Fill
    text = f"{name} state={state}"
    if state in (FINISHED, MOVED_FROM):
        return text
    current = head["current"]["value"]
    if head.type.template_argument(0).code == gdb.TYPE_CODE_REF:
        current = current.dereference() if current else None
    if current is not None and text_of(current) != "<empty>":
        text += f" current={text_of(current)}"
    storage = base(machine, "FieldStorage")
    if storage is None:
        return text
    stored = members(storage)
    stored = members(stored[""]) if "" in stored else stored  # in an unnamed union, unless they are trivial
    fields = members(stored["fields"]) if "fields" in stored else {}
    shown = ((each, value) for each, value in fields.items() if each != "movenext_this")
    return text + " {" + ", ".join(f"{each}={text_of(value)}" for each, value in shown) + "}"


def offset_of_head(machine_type: Any) -> Optional[int]:
    machine_type = machine_type.strip_typedefs()
    if (machine_type.tag or "").startswith("movenext::detail::Head<"):
        return 0
    for field in machine_type.fields():
        inside = offset_of_head(field.type) if field.is_base_class else None
        if inside is not None:
            return int(field.bitpos) // 8 + inside
    return None


def describe_node(address: Value) -> str:
    """A node's layout is that of `self` in the function that steps it, once their Heads are laid over each other."""
    node = address.dereference()
    descriptor = node["descriptor"].dereference()
    origin = symbol_at(int(descriptor["origin"]))
    name = function_around(origin) if "movenext_origin" in origin else "IEnumerator"
    block = gdb.block_for_pc(int(descriptor["resume_as_child" if descriptor["delegates"] else "resume"]))
    while block is not None and block.superblock is not None and not block.superblock.is_static:
        block = block.superblock
    for symbol in block or ():
        if symbol.name == "self":
            shift = (offset_of_head(node.type) or 0) - (offset_of_head(symbol.type.strip_typedefs().target()) or 0)
            return describe(name, pointer_to(node, symbol.type, shift).dereference())
    return describe(name, node)


def describe_owner(value: Value) -> str:
    node = value["inside_"]["node_"]
    return {0: "<empty>", OUT_OF_MEMORY: "<out of memory>"}.get(int(node)) or describe_node(node)


def describe_inplace(value: Value) -> str:
    link = value["inside_"]["link_"]
    return describe_node(pointer_to(link, link["parent"].type)) if link["descriptor"] else "<empty>"


DESCRIBERS: dict[str, Callable[[Value], str]] = {
    "Machine": lambda value: describe(name_from_type(value["inside_"]), value["inside_"]),
    "Enumerator": describe_owner,
    "Enumerable": describe_owner,
    "InplaceEnumerator": describe_inplace,
    "Yield": lambda value: text_of_yield(value["inside_"]),
}


class Printer:
    def __init__(self, value: Value) -> None:
        self.value = value

    def to_string(self) -> str:
        try:
            return DESCRIBERS[class_of(self.value)](self.value)
        except (gdb.error, RuntimeError) as error:
            return f"<unreadable, perhaps not yet built: {error}>"


class Lookup:
    name = "movenext"
    enabled = True

    def __call__(self, value: Value) -> Optional[Printer]:
        return Printer(value) if class_of(value) in DESCRIBERS else None


def add_to_hook(hook: str, command: str) -> None:
    """A command has one hook, so the user's is defined again with ours at its start."""
    try:
        shown = gdb.execute(f"show user {hook}", to_string=True).splitlines()[1:]
    except gdb.error:
        shown = []
    lines = [line for line in shown if line.strip() != command]
    with gdb.with_parameter("confirm", False):
        gdb.execute("\n".join([f"define {hook}", command, *lines, "end"]))


class Stepper:
    """g++ cannot hide a function from gdb, so a `next` over a yield would stop all along the way to the caller."""

    def __init__(self) -> None:
        self.from_a_body = False
        self.interrupted = False
        gdb.events.stop.connect(self.stopped)
        for hook, method in (("hook-next", "before"), ("hookpost-next", "after")):
            add_to_hook(hook, f"python movenext_stepper.{method}()")

    def stopped(self, event: Any) -> None:
        self.interrupted = isinstance(event, (gdb.BreakpointEvent, gdb.SignalEvent))

    def before(self) -> None:
        try:
            gdb.newest_frame().read_var("movenext_context")
            self.from_a_body = True
        except (ValueError, RuntimeError):
            self.from_a_body = False

    def in_the_library(self) -> bool:
        if self.interrupted or gdb.selected_thread() is None:
            return False
        return (gdb.newest_frame().name() or "").startswith("movenext::")

    def after(self) -> None:
        if not (self.from_a_body and self.in_the_library()):
            return
        while self.in_the_library():
            gdb.execute("with suppress-cli-notifications on -- finish", to_string=True)
        if gdb.selected_thread() is not None:
            gdb.execute("frame")


gdb.printing.register_pretty_printer(None, Lookup(), replace=True)
movenext_stepper = Stepper()
