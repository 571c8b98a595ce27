"""Ways to break the library on purpose. The comparison with Roslyn must notice each of them."""
import shutil
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Fault:
    name: str
    header: str
    right: str
    wrong: str

    def broken_text(self, include: Path) -> str:
        text = (include / "movenext" / self.header).read_text()
        if text.count(self.right) != 1:
            raise SystemExit(f"{self.header} no longer holds this text once, so update faults.py: {self.right}")
        return text.replace(self.right, self.wrong)

    def copy_headers(self, include: Path, to: Path) -> Path:
        shutil.copytree(include, to)
        (to / "movenext" / self.header).write_text(self.broken_text(include))
        return to


FAULTS = (
    Fault("CO_FINALLY does not run on Dispose", "regions/try.hpp", "MOVENEXT_DETAIL_NEXT_PART \\\n        {",
          "MOVENEXT_DETAIL_NEXT_PART if ((movenext_context.jumps & ::movenext::detail::kStopped) == 0) {"),
    Fault("CO_BREAK does nothing", "machine/macros.hpp", "#define CO_BREAK MOVENEXT_BREAK", "#define CO_BREAK (void)0"),
    Fault("a region swallows break", "regions/block.hpp", "Jump::Break) break;", "Jump::Break) {}"),
    Fault("a region turns continue into break", "regions/block.hpp",
          "Jump::Continue) continue;", "Jump::Continue) break;"),
    Fault("a finally block swallows the exception", "regions/unwinding.hpp",
          "reason.failure.TakeFrom(exceptions[--count]);", "exceptions[--count].Clear();"),
    Fault("the next CO_CATCH never has its turn", "regions/unwinding.hpp", "? clause + 1 : 1", "? 99 : 1"),
    Fault("CO_USING throws late what its destructor threw", "regions/using.hpp", "MOVENEXT_DETAIL_AFTER_REGION", ""),
    Fault("CO_FOREACH disposes its source twice", "regions/storage.hpp",
          "if (slot.Full()) DisposeIfAble(", "for (int i = 0; i < 2 && slot.Full(); ++i) DisposeIfAble("),
    Fault("CO_FOREACH goes on after break", "regions/foreach.hpp", "THEN_GOTO(after)", "THEN_GOTO(next)"),
    Fault("CO_FOREACH reads a literal's terminator", "regions/foreach.hpp", "*last == '\"'", "false"),
    Fault("CO_SWITCH never takes its default", "regions/switch.hpp", "case MOVENEXT_DETAIL_LABEL(0)",
          "case MOVENEXT_DETAIL_LABEL(::movenext::detail::kLastState)"),
    Fault("CO_YIELD_FROM drops its child", "sequences/yield_from.hpp",
          "return WithItsChildren(Access::Inside(child).Release());", "return nullptr;"),
)
