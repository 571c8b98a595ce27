// Every cause of an error, with its message. Add at the end: firmware logs hold the numbers.
#ifndef MOVENEXT_DETAIL_CAUSES_HPP
#define MOVENEXT_DETAIL_CAUSES_HPP

// clang-format off
#define MOVENEXT_DETAIL_CAUSES(X) \
    X(None, "no error") \
    X(OutOfMemory, "out of memory: the allocator had no room for a coroutine") \
    X(AllocatorInUse, "SetAllocator was called while memory from the present allocator is still in use") \
    X(BadFree, "a BufferAllocator was given back a block that it has not handed out: freed twice, or with the wrong size") \
    X(Empty, "the enumerator is empty: it was moved from, or never given a machine") \
    X(Running, "the machine is running: its own body cannot step, dispose, move or clone it") \
    X(DestroyedWhileRunning, "a machine was destroyed while its body was running") \
    X(NoCurrent, "Current() has no value: call MoveNext() first, and read a reference before the end") \
    X(ResetUnsupported, "Reset() is not supported by this enumerator: call its function again, or return an Enumerable") \
    X(MovedAfterStart, "a started machine may point into itself and cannot be moved: move it before the first MoveNext(), or keep it in an Enumerator") \
    X(CopiedAfterStart, "a started machine is copied only by Clone()") \
    X(StrayJump, "break or continue outside a loop: end a coroutine with CO_BREAK") \
    X(JumpOutOfFinally, "break or continue cannot leave a CO_FINALLY block") \
    X(GotoOutOfTry, "goto left a CO_TRY, which would skip its CO_FINALLY: use break, continue or CO_BREAK") \
    X(SlotInUse, "a CO_SLOT is still in use by an enclosing CO_USING_IN or CO_FOREACH_IN: list a second slot") \
    X(ThrowInDestructor, "a finally block threw while a destructor disposed its machine: call Dispose() first to catch it") \
    X(BadRange, "Range(start, count) needs a count of zero or more, and a last number that fits an int")
// clang-format on

#endif
