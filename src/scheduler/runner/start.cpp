// Starting a coroutine, or refusing to.
#include <movenext/scheduler/core.hpp>
#include <movenext/scheduler/step_observer.hpp>
#include "error_path.hpp"

namespace movenext {
namespace detail {

Coroutine Runner::Admit(Group& group, OwnedNode<Yield>& routine) {
    if (closing) return RefusedHandle(Cause::NoScheduler);
    if (!group.active || group.closed) return RefusedHandle(Cause::OwnerInactive);
    if (routine.IsEmpty()) return RefusedHandle(routine.WhyEmpty());
    if (refusing_starts_ || call_depth_ >= call_limit) {
        refusing_starts_ = call_depth_ > 1;
        return RefusedHandle(Cause::StartsTooDeep);
    }
    Record* record = NewRecord(store);
    if (record == nullptr) return RefusedHandle(Cause::OutOfMemory);
    record->context = &group;
    record->flags = group.initial_record_flags;
    const Cause refusal = NoteRoutine(*record, *routine.Get());
    if (refusal != Cause()) {
        record->store = store;
        Release(*record);
        return RefusedHandle(refusal);
    }
    record->top = routine.Release();
    group.Append(*record);
    ++group.alive;
    ++group.pins;
    return HandleTo(*record);
}

Coroutine Runner::AdmitWithExtras(Group& group, OwnedNode<Yield>& routine) {
    auto* const extras = New<RecordExtras>(group);
    if (extras == nullptr) return RefusedHandle(Cause::OutOfMemory);
    Coroutine handle = Admit(group, routine);
    Record* const record = RecordOf(handle);
    if (record != nullptr && !record->has_extras) {
        record->context = extras;
        record->has_extras = true;
    } else {
        Delete(extras);
    }
    return handle;
}

Coroutine Runner::Start(Group& group, OwnedNode<Yield>& routine, RoutineName* name,
                        bool transient MOVENEXT_DETAIL_UNUSED) {
    if (MOVENEXT_FREESTANDING) name = nullptr;
#if MOVENEXT_FREESTANDING
    constexpr uint64_t start_hook_serial = 0;  // NOLINT(readability-identifier-naming): a variable elsewhere
#else
    const uint64_t start_hook_serial = transient && group.core->InGame() ? group.core->owners.start_hook_serial : 0;
#endif
    Coroutine handle =
        name != nullptr || start_hook_serial != 0 ? AdmitWithExtras(group, routine) : Admit(group, routine);
    if (Record* record = RecordOf(handle)) {
        if (name != nullptr) name->Add(*record);
#if !MOVENEXT_FREESTANDING
        if (transient) {
            record->transient = has_had_transients = true;
            record->flags = static_cast<uint8_t>(record->flags | OwnerPausedFlag(*record));
            if (start_hook_serial != 0) record->FindExtras()->start_hook_serial = start_hook_serial;
        }
        record->top->place = call_ != nullptr ? NumberOfStarter(*group.core) : uint16_t{kStartedByHost};
        if (call_ == nullptr) NoteFrame(queues_.clock.frames, queues_.clock.game);  // the recorder may be new
#endif
        Launch(*record);
    } else if (!closing && Reports()) {
#if !MOVENEXT_FREESTANDING
        const Pin keep_name_alive(group);
#endif

        report_routine_.Get()(*this, routine.IsEmpty() ? nullptr : routine.Get(),
                              name != nullptr ? name->text : nullptr, PendingError(handle.Why()));
    }
    return handle;
}

}  // namespace detail
}  // namespace movenext
