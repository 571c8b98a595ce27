// Taking a routine on, or saying why not.
#include <movenext/detail/scheduler/core.hpp>

namespace movenext {
namespace detail {

Coroutine Core::Admit(Group& group, OwnedNode<Yield>& routine, bool with_annex) {
    if (closing) return RefusedHandle(Cause::NoScheduler);
    if (!group.active || group.closed) return RefusedHandle(Cause::OwnerInactive);
    if (routine.IsEmpty()) return RefusedHandle(routine.WhyEmpty());
    if (runaway || call_depth >= call_limit) {
        runaway = call_depth > 1;
        return RefusedHandle(Cause::StartsTooDeep);
    }
    Record* record = NewRecord(store);
    if (record == nullptr) return RefusedHandle(Cause::OutOfMemory);
    record->context = &group;
    if (with_annex && record->MakeAnnex() == nullptr) {
        record->store = store;
        Release(*record);
        return RefusedHandle(Cause::OutOfMemory);
    }
    record->top = routine.Release();
    group.Add(*record);
    return HandleTo(*record);
}

Coroutine Core::Start(Group& group, OwnedNode<Yield> routine, const char* name) {
    Coroutine handle = Admit(group, routine, name != nullptr);
    if (Record* record = RecordOf(handle)) {
        if (name != nullptr) record->FindAnnex()->name = name;
        Launch(*record);
    } else if (!closing) {
        const Pin keeps_the_name(group);
        if (name == nullptr) name = routine.IsEmpty() ? "StartCoroutine" : OriginOf(*routine.Get()).name;
        Trouble trouble;
        trouble.cause = handle.Why();
        Report(name, trouble);
    }
    return handle;
}

}  // namespace detail
}  // namespace movenext
