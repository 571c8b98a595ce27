// What the classes that movenext-lower writes need from the library. Such a class takes the place of a machine's
// fields and body, and the ordinary engine drives it, so it works wherever the original does.
#ifndef MOVENEXT_DETAIL_LOWERED_HPP
#define MOVENEXT_DETAIL_LOWERED_HPP

#include <movenext/yield_from.hpp>

namespace movenext {
namespace detail {
namespace lowered {

using detail::Bare;
using detail::move;
using detail::Origin;
using detail::Slot;
using Field = FieldEntry;

// An exception that waits while a finally block runs: Catch(), RethrowIfPending().
using Thrown = Failure;

// The fields of the names that C++ cannot keep in a plain member.

template <class T>
using Local = LocalField<T>;
template <class T>
using Ref = RefField<Unreferenced<T>>;
template <class Items>
using Array = ArrayField<Bare<Items>>;

template <class T>
Ref<T> Refer(T& target) {
    return {detail::AddressOf(target)};
}
template <class Items>
Array<Items> MoveArray(Items& items) {
    return Listed<Items>::Take(items);
}

// `current`, for a type whose copies could be told apart: a value goes straight to the enumerator.
template <class T>
struct Current {
    Current() = default;
    Current(const Current&) = default;
    // NOLINTBEGIN(*-unconventional-assign-operator)
    void operator=(const volatile Current&) = delete;  // takes no temporary, so that `current = {}` means a T
    void operator=(const T& value) { suspends = output->Put(value); }
    void operator=(T&& value) { suspends = output->Put(static_cast<T&&>(value)); }
    // NOLINTEND(*-unconventional-assign-operator)

    Output<T>* output = nullptr;
    bool suspends = false;
};

template <class T>
struct Current<T&> {
    void operator=(T& value) { suspends = output->Put(value); }  // NOLINT(*-unconventional-assign-operator)

    Output<T&>* output = nullptr;
    bool suspends = false;
};

// The sequence that the engine is to run to its end before it calls MoveNext() again.
template <class T>
struct Inner {
    Inner() = default;
    Inner(const Inner& /*unstarted*/) noexcept {}
    Inner& operator=(const Inner&) = delete;

    Enumerator<T> sequence;
};

template <class... Each, class T, class Source>
void Delegate(Inner<T>& inner, Source&& source, bool literal = false) {
    inner.sequence = Child<T, Features<Each...>, Source>::From(static_cast<Source&&>(source), literal);
    if (Access::Inside(inner.sequence).Get()->state == kRunning) Fatal(Cause::Running);
}

// The object of a using, and the state of a foreach.

template <class T>
At Room(Slot<T>& slot) {
    if (slot.Full()) Refuse(Cause::SlotInUse);
    return slot.Place();
}

template <class Declared, class Source>
void Walk(Slot<Foreach<Declared>>& slot, Source&& source, bool literal = false) {
    ::new (lowered::Room(slot)) Foreach<Declared>(static_cast<Source&&>(source), literal);
    slot.Filled();
}

// Disposes the object if it is an enumerator, and destroys it.
template <class T>
void Close(Slot<T>& slot) {
    MOVENEXT_DETAIL_TRY {
        DisposeIfAble(slot.Get(), Rank<1>());
    } MOVENEXT_DETAIL_CATCH_ALL {
        Thrown thrown;
        thrown.Catch();
        slot.Clear();
        thrown.RethrowIfPending();
    }
    slot.Clear();
}

// A slot in the allocator's memory, for a type that has no name where the fields are declared.
struct AnySlot {
    AnySlot() = default;
    AnySlot(const AnySlot& /*unstarted*/) noexcept {}
    AnySlot& operator=(const AnySlot&) = delete;
    ~AnySlot() {
        if (slot != nullptr) destroy(slot);
    }

    void* slot = nullptr;
    void (*destroy)(void* slot) = nullptr;
};

template <class T>
Slot<T>& SlotFor(AnySlot& any) {
    if (any.slot == nullptr) {
        any.slot = New<Slot<T>>();
        if (any.slot == nullptr) Refuse(Cause::OutOfMemory);
        any.destroy = [](void* slot) { detail::Delete(static_cast<Slot<T>*>(slot)); };
    }
    return *static_cast<Slot<T>*>(any.slot);
}

// `resuming ? Unevaluated() : Evaluated(source)` has the source's type either way.
using detail::Evaluated;
using detail::Unevaluated;

template <class Source>
Slot<Foreach<Source>>& Walk(AnySlot& any, MaybeEvaluated<Source> source, bool literal = false) {
    Slot<Foreach<Source>>& slot = SlotFor<Foreach<Source>>(any);
    if (source.source != nullptr) lowered::Walk(slot, static_cast<Source&&>(*source.source), literal);
    return slot;
}

// What a class tells the engine about itself.

template <class... Fields>
using Types = TypeList<void, Bare<Fields>...>*;

inline nullptr_t List(Field* /*next*/) { return nullptr; }
template <class First, class... Rest>
nullptr_t List(Field* next, const char* name, First& field, Rest&... rest) {
    *next = {name, detail::PlaceOf(field)};
    return lowered::List(next + 1, rest...);
}

template <class T, class Stored = T>
struct Controls {
    using Yielded = T;

    Controls(int& its_state, Stored& its_current, Thrown* its_thrown = nullptr, Inner<T>* its_inner = nullptr)
        : state(its_state), current(its_current), thrown(its_thrown), inner(its_inner) {}

    int& state;
    Stored& current;
    Thrown* thrown;
    Inner<T>* inner;
};

enum Has { kPlain, kRegions, kHiddenFields };

// Stands where the macros have a lambda.
template <class T, Has>
struct Body {
    template <class Class>
    Step operator()(Frame<T>& frame, Class& machine) const {
        const auto controls = machine.movenext_controls();
        controls.state = frame.target;
        Connect(controls.current, frame);
        Thrown none;
        Thrown& thrown = controls.thrown != nullptr ? *controls.thrown : none;
        if (frame.entry != nullptr) thrown.TakeFrom(frame.entry->failure);
        none.RethrowIfPending();
        if (frame.entry != nullptr && frame.entry->disposing) {
            machine.Dispose();
            thrown.RethrowIfPending();
            return frame.Leave(0);
        }
        while (machine.MoveNext()) {
            const auto line = static_cast<uint32_t>(Class::movenext_line(controls.state));
            if (controls.inner != nullptr && controls.inner->sequence) {
                frame.child = Access::Inside(controls.inner->sequence).Release();
                return frame.Suspend(controls.state, line, Outcome::Delegated);
            }
            if (Publish(controls.current, frame)) return frame.Suspend(controls.state, line);
        }
        return frame.Leave(0);
    }

private:
    static void Connect(Current<T>& current, Frame<T>& frame) { current.output = &frame; }
    static void Connect(T& /*current*/, Frame<T>& /*frame*/) {}

    // False during a bulk read whose buffer has room.
    static bool Publish(Current<T>& current, Frame<T>& /*frame*/) { return current.suspends; }
    static bool Publish(T& current, Frame<T>& frame) { return frame.Put(static_cast<T&&>(current)); }
};

// Moves the class into a machine.
template <Has What = kPlain, class... Each, class Class,
          class T = typename decltype(declval<Class&>().movenext_controls())::Yielded>
Machine<Program<T, Class, Body<T, What>, Features<Each...>>> Wrap(Class& machine) {
    return {static_cast<Class&&>(machine), Body<T, What>()};
}

}  // namespace lowered

template <class T, lowered::Has What>
struct Needs<lowered::Body<T, What>> {
    static constexpr bool kHeap = What == lowered::kHiddenFields;
    static constexpr bool kRegions = What != lowered::kPlain;
};

}  // namespace detail
}  // namespace movenext

#endif
