// Yield: what a routine tells the scheduler at each CO_YIELD.
#ifndef MOVENEXT_SCHEDULER_YIELD_HPP
#define MOVENEXT_SCHEDULER_YIELD_HPP

#include <movenext/machine/helper_feature.hpp>
#include <movenext/regions/foreach.hpp>
#include <movenext/scheduler/request.hpp>
#include <movenext/scheduler/thread.hpp>
#include <movenext/sequences/enumerable.hpp>

// <windows.h> defines this as nothing, for programs of the 16-bit era.
#undef Yield

namespace movenext {

// Made from nullptr, from any wait, from a Coroutine, or from a Routine or other enumerator. Move-only.
class MOVENEXT_DETAIL_DEBUGGABLE Yield {
public:
    MOVENEXT_DETAIL_INLINE Yield() = default;
    MOVENEXT_DETAIL_INLINE Yield(decltype(nullptr) /*next_frame*/) {}

    template <class Awaited, detail::Require<!detail::is_same<detail::Bare<Awaited>, Yield>::value> = 0,
              class = decltype(AsRequest(detail::declval<Awaited>(), detail::AsYield()))>
    MOVENEXT_DETAIL_INLINE Yield(Awaited&& awaited)
        : inside_(AsRequest(static_cast<Awaited&&>(awaited), detail::AsYield())) {}

    MOVENEXT_DETAIL_INLINE Yield(Yield&&) noexcept = default;
    MOVENEXT_DETAIL_INLINE Yield& operator=(Yield&&) noexcept = default;
    MOVENEXT_DETAIL_INLINE ~Yield() = default;

private:
    friend struct detail::Access;
    detail::Request inside_;
};

namespace detail {

#if !MOVENEXT_FREESTANDING
template <class T>
void VisitTiesOfNode(void* node, TieVisitor& visitor) {
    detail::VisitTies(*static_cast<Node<T>*>(node), visitor);
}

// For a routine that the running body is about to yield. RefersToLocal if the routine is tied to that body's stack.
Cause CheckYieldedTies(void* routine, void (*visit)(void* routine, TieVisitor& visitor));
// Ties the running coroutine to the owners that a child of its CO_YIELD_FROM refers to. Refuses the child if such an
// owner is gone.
void NoteDelegate(void* child, const void* parent, void (*visit)(void* child, TieVisitor& visitor));

struct RoutinePlace {
    Origin origin;
    uint32_t line;  // of its latest yield, or 0
    const void* head;
};

void NoteFailedChild(const RoutinePlace& child, const PendingException& exception) noexcept;
#endif

template <>
struct YieldTraits<Yield> {
    static constexpr bool kIsRoutine = true;

    MOVENEXT_DETAIL_INLINE static void SetLine(Current<Yield>* current, uint32_t line) {
#if MOVENEXT_FREESTANDING
        (void)current, (void)line;
#else
        Access::Inside(current->value).SetLine(line);
#endif
    }

    static Request& RequestIn(Yield& yield) { return Access::Inside(yield); }

    // `machine` is the Head of a Routine or a Task.
    template <class T>
    MOVENEXT_DETAIL_INLINE static bool Has(Head<T>* machine, RoutineFlag flag) {
        return YieldTraits<T>::RequestIn(machine->current.value).Has(flag);
    }
    template <class T>
    MOVENEXT_DETAIL_INLINE static void Set(Head<T>* machine, RoutineFlag flag, bool on) {
        YieldTraits<T>::RequestIn(machine->current.value).Set(flag, on);
    }

    // Tells the error handler that a wait in a finally block was cut short, and of the exceptions that were in flight.
    static void ReportCutShort(const char* name, PendingException* in_flight, size_t count);

#if MOVENEXT_FREESTANDING
    // Called by whatever needs runner/stopping.cpp, so that other firmware does not link it.
    static void EnableStopping();
    static void NoteChild(const void* /*child*/, const void* /*parent*/) {}
    static void NoteMade(const void* /*machine*/) {}
    static void NoteHeldEnumerator() {}
    static void NoteFailed(const void* /*child*/, const PendingException& /*exception*/) {}
#else
    // An exception has ended a child of a CO_YIELD_FROM.
    template <class T>
    static void NoteFailed(Node<T>* child, const PendingException& exception) {
        NoteFailedChild(PlaceOf(*child), exception);
    }

    template <class T>
    static RoutinePlace PlaceOf(Node<T>& node) {
        return {OriginOf(node), YieldTraits<T>::RequestIn(node.current.value).Line(), static_cast<Head<T>*>(&node)};
    }

    MOVENEXT_DETAIL_INLINE static void EnableStopping() {}

    // A CO_YIELD_FROM is about to take over this node.
    template <class T>
    static void NoteChild(OwnedNode<T>* child, const void* parent) {
        if (child->Get()->descriptor->visit_ties != nullptr) NoteDelegate(child->Get(), parent, VisitTiesOfNode<T>);
    }

    // A routine may be kept unstarted for longer than an owner that it refers to, so it notes when it was made.
    template <class T>
    MOVENEXT_DETAIL_INLINE static void NoteMade(Head<T>* machine) {
        if (machine->state == kUnstarted)
            YieldTraits<T>::RequestIn(machine->current.value).SetStamp(SharedRuntime().last_serial + 1);
    }
    template <class T>
    MOVENEXT_DETAIL_INLINE static uint64_t MadeAt(Head<T>* machine) {
        return machine->state == kUnstarted ? YieldTraits<T>::RequestIn(machine->current.value).Stamp() : 0;
    }

    // The running routine yields while it holds an enumerator, which may refer to other owners than before.
    static void NoteHeldEnumerator();
#endif

    using Advice = void;
    template <class Yielded>
    static void Advise() {
        static_assert(Never<Yielded>::value,
                      "a routine yields nullptr, a wait, a Coroutine or a Routine: for a delay, yield "
                      "WaitForSeconds(n); for a std::future, include <movenext/future.hpp>");
    }
};

}  // namespace detail

// What a coroutine for the scheduler returns. Calling the function runs nothing: start the routine, or yield it.
using Routine = Enumerator<Yield>;

namespace detail {

// Takes over one reference. Null means that there was no memory.
inline Yield YieldOwning(Wait* wait) {
    Yield yield;
    Access::Inside(yield) = Request::Owning(wait);
    return yield;
}

inline Request Nested(Routine routine) {
    OwnedNode<Yield>& node = Access::Inside(routine);
    if (node.IsEmpty()) return {Kind::Failed, node.WhyEmpty()};
#if !MOVENEXT_FREESTANDING
    const bool has_ties = node.Get()->descriptor->visit_ties != nullptr;
    const Cause refusal = has_ties ? CheckYieldedTies(node.Get(), VisitTiesOfNode<Yield>) : Cause();
    if (refusal != Cause()) return {Kind::Failed, refusal};
#endif
    return {Kind::Child, node.Release()};
}

struct FramePerElementAdvice {
    static const char* Text() {
        return "a routine has yielded an enumerator of values: walk that with a foreach that yields nullptr";
    }
};

template <class Source>
Routine FramePerElement(OwnedOrBorrowed<Source> kept) {
    using Walk = Foreach<Unreferenced<Source>&>;
    MOVENEXT_BEGIN_WITH(AdviceFeature<FramePerElementAdvice>, Yield, kept, MOVENEXT_SLOT(Walk, walk))
    MOVENEXT_FOREACH_IN(walk, element, kept.Get()) MOVENEXT_YIELD(nullptr);
    MOVENEXT_END
}

// A variable is borrowed and a temporary is kept, as a reference would do in C#.
template <class Source>
Routine AsRoutine(Source&& source, false_type /*yields_waits*/) {
    return FramePerElement(OwnedOrBorrowed<Source>(static_cast<Source&&>(source), Rank<0>()));
}
template <class Source>
Routine AsRoutine(Source&& source, true_type /*yields_waits*/) {
    return static_cast<Source&&>(source);
}
template <class Source>
Routine AsRoutine(Source& source, true_type /*yields_waits*/) {
    static_assert(!is_same<Bare<Source>, Routine>::value, "yielding a Routine takes it over: pass it with std::move");
    return detail::AddressOf(detail::Pointee(source, Rank<1>()));
}

template <class Source, class Element = ElementOf<Unreferenced<Source>>>
Request AsRequest(Source&& source, AsYield /*tag*/) {
    return Nested(AsRoutine(static_cast<Source&&>(source), is_same<Bare<Element>, Yield>()));
}

template <class T>
Request AsRequest(Enumerable<T> sequence, AsYield tag) {
    return AsRequest(detail::move(sequence).GetEnumerator(), tag);
}

}  // namespace detail
}  // namespace movenext

#endif
