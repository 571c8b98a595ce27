// What a Resumable stores beside its state. AVR has only one byte for that, so each function has two forms.
#ifndef MOVENEXT_RESUMABLE_NOTES_HPP
#define MOVENEXT_RESUMABLE_NOTES_HPP

#include <movenext/resumable/program_uses.hpp>
#include <movenext/resumable/state.hpp>

namespace movenext {
namespace detail {

#ifdef __AVR__

// The unwinders used so far. A Resumable holds an index into this list, from 1.
struct ListedUnwinder {
    ListedUnwinder* next;
    StepCore::Unwinder unwinder;
};
// Weak, so that all files share the list, and in its own section, so that the linker can remove it.
// NOLINTNEXTLINE(misc-definitions-in-headers)
ListedUnwinder* first_unwinder __attribute__((weak, section(".bss.movenext_unwinders")));

MOVENEXT_DETAIL_INLINE void ListUnwinder(StepCore& core, ListedUnwinder& entry, StepCore::Unwinder unwinder) {
    entry.unwinder = unwinder;
    uint8_t index = 1;
    ListedUnwinder** link = &first_unwinder;
    for (; *link != nullptr && *link != &entry; link = &(*link)->next) ++index;
    if (index > kUnwinderIndex) Fatal(Cause::ClassLimit);
    *link = &entry;
    ChangeFlags(core.flags, kUnwinderIndex, index);
}

template <class Unwinder>
MOVENEXT_DETAIL_INLINE ListedUnwinder& EntryFor(Unwinder /*unwinder*/) {
    static ListedUnwinder entry;  // empty at first, or it would keep an unused unwinder in the program
    return entry;
}

// On AVR, EndStep stores the unwinder, which is less code.
MOVENEXT_DETAIL_INLINE void NoteUnwinder(StepCore& /*core*/, StepCore::Unwinder /*unwinder*/) {}

MOVENEXT_DETAIL_INLINE void CallUnwinder(StepCore& core, uint8_t label) {
    if ((core.flags & kUnwinderIndex) == 0) return;
    const ListedUnwinder* entry = first_unwinder;
    for (uint8_t index = core.flags & kUnwinderIndex; --index != 0;) entry = entry->next;
    entry->unwinder(core, label);
}

// False if another body is suspended in this object.
template <long Line, class Unwinder>
MOVENEXT_DETAIL_INLINE bool NoteBody(StepCore& core, Unwinder unwinder) {
    const StepFlags before = core.flags;
    ListUnwinder(core, EntryFor(unwinder), Unwinder::Get());
    return before == core.flags || !IsSuspended(core.state);
}

// With no outer label, the body's switch counts down from the state.
constexpr bool kKeepsOuterLabel = false;
MOVENEXT_DETAIL_INLINE StepState OuterLabel(const StepCore& core) { return core.state; }
MOVENEXT_DETAIL_INLINE void NoteOuterLabel(StepCore& /*core*/, int /*label*/) {}
MOVENEXT_DETAIL_INLINE void NoteNeedsStop(StepCore& /*core*/) {}
MOVENEXT_DETAIL_INLINE void ClearWaitFlags(StepCore& /*core*/) {}
MOVENEXT_DETAIL_INLINE bool OwnsCleanUp(const StepCore& /*core*/) { return false; }
MOVENEXT_DETAIL_INLINE void TakeOverCleanUp(const StepCore& /*copied*/) {}
template <bool InTry>
MOVENEXT_DETAIL_INLINE void NoteHandedOff(StepCore& /*core*/) {
    static_assert(!InTry, "on AVR, a CO_HAND_OFF cannot be inside a CO_TRY or a CO_LOCK");
}

#else

MOVENEXT_DETAIL_INLINE void NoteUnwinder(StepCore& core, StepCore::Unwinder unwinder) {
    if (unwinder != nullptr) core.unwinder = unwinder;
}
MOVENEXT_DETAIL_INLINE void CallUnwinder(StepCore& core, uint8_t label) {
    if (core.unwinder != nullptr) core.unwinder(core, label);
}

// A body is known by its line, since its address may differ between shared libraries.
template <long Line, class Unwinder>
MOVENEXT_DETAIL_INLINE bool NoteBody(StepCore& core, Unwinder /*unwinder*/) {
    if (!MOVENEXT_DETAIL_UNLIKELY(core.body != Line % 251)) return true;
    if (IsSuspended(core.state)) return false;
    core.body = Line % 251;
    return true;
}

constexpr bool kKeepsOuterLabel = true;
MOVENEXT_DETAIL_INLINE StepState OuterLabel(const StepCore& core) { return core.outer_label; }
MOVENEXT_DETAIL_INLINE void NoteOuterLabel(StepCore& core, int label) {
    core.outer_label = static_cast<StepState>(label);
}
MOVENEXT_DETAIL_INLINE void NoteNeedsStop(StepCore& core) { ChangeFlags(core.flags, 0, kNeedsStop); }
MOVENEXT_DETAIL_INLINE bool OwnsCleanUp(const StepCore& core) {
    return (core.flags & (kNeedsStop | kHandedOff)) == kNeedsStop;
}
MOVENEXT_DETAIL_INLINE void ClearWaitFlags(StepCore& core) { ChangeFlags(core.flags, kNeedsStop | kHandedOff, 0); }
MOVENEXT_DETAIL_INLINE void TakeOverCleanUp(const StepCore& copied) {
    if ((copied.flags & kHandedOff) == 0) return;
    copied.unwinder = nullptr;
    ChangeFlags(copied.flags, kNeedsStop, 0);
}
template <bool InTry>
MOVENEXT_DETAIL_INLINE void NoteHandedOff(StepCore& core) {
    if (InTry) ChangeFlags(core.flags, 0, kHandedOff);
}

#endif

}  // namespace detail
}  // namespace movenext

#endif
