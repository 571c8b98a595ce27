// What the classes that movenext-lower writes need from the library. Such a class takes the place of a machine's
// fields and body, and the ordinary engine drives it, so it works wherever the original does. A clone or a load
// fills in the fields that movenext_list() names, which come first; the others keep nothing across a yield.
#ifndef MOVENEXT_LOWERED_SUPPORT_HPP
#define MOVENEXT_LOWERED_SUPPORT_HPP

#include <movenext/sequences/yield_from.hpp>

namespace movenext {
namespace detail {
namespace lowered {

using detail::Bare;
using detail::HashOf;
using detail::move;
using detail::Origin;
using detail::Slot;
using Field = FieldEntry;

// An exception that waits while a finally block runs: Catch(), RethrowIfPending().
using Thrown = PendingException;

// The fields of the names that C++ cannot keep in a plain member.

template <class T>
using Local = LocalField<T>;
template <class Pointer>
using This = ThisField<Unreferenced<decltype(*declval<Pointer>())>>;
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

// `current`, for a type whose copies are observable: an assigned value goes straight to the enumerator.
template <class T>
struct Current {
    Current() = default;
    Current(const Current&) = default;
    // NOLINTBEGIN(*-unconventional-assign-operator)
    void operator=(const volatile Current&) = delete;  // takes no temporary, so that `current = {}` means a T
    void operator=(const T& value) { output->Put(value); }
    void operator=(T&& value) { output->Put(static_cast<T&&>(value)); }
    // NOLINTEND(*-unconventional-assign-operator)

    detail::Current<T>* output = nullptr;
};

template <class T>
struct Current<T&> {
    void operator=(T& value) { output->Put(value); }  // NOLINT(*-unconventional-assign-operator)

    detail::Current<T&>* output = nullptr;
};

// The sequence that the engine is to run to its end before it calls MoveNext() again.
template <class T>
struct Inner {
    Node<T>* sequence = nullptr;
};

template <class... Each, class T, class Source>
void Delegate(Inner<T>& inner, Source&& source, bool literal = false) {
    inner.sequence = NewChild<T, Features<Each...>>(Evaluated(static_cast<Source&&>(source)), literal);
}
template <class... Each, class T, class Element, size_t N>
void Delegate(Inner<T>& inner, Element (&&list)[N]) {
    inner.sequence = NewChild<T, Features<Each...>>(MaybeEvaluated<Element[N]>(&list), false);
}

// The object of a using, and the state of a foreach.

template <class T>
At Room(Slot<T>& slot) {
    if (slot.Full()) Refuse(Cause::SlotInUse);
    return slot.Address();
}

// `Source` has a default for a braced list, whose type is not deduced.
template <class Declared, class Source = Declared>
void Walk(Slot<Foreach<Declared>>& slot, Source&& source, bool literal = false) {
    ::new (lowered::Room(slot)) Foreach<Declared>(static_cast<Source&&>(source), literal);
    slot.Filled();
}

// On the way back to a yield in a loop. If its container has changed, the error waits in `thrown` for that yield.
template <class T>
bool Resume(Slot<T>& slot, bool in_region, bool disposing, Thrown* thrown = nullptr) {
    MOVENEXT_DETAIL_TRY {
        const bool goes_on = !disposing && (thrown == nullptr || !thrown->Pending());
        if (goes_on && slot.Get().ElementMayBeGone() && !slot.Get().FollowChange(in_region))
            Refuse(Cause::CollectionChanged);
    } MOVENEXT_DETAIL_CATCH_ALL {
        thrown->Catch();
    }
    return true;
}

template <class T>
void Close(Slot<T>& slot) {
    Thrown(detail::Close(slot, {})).RethrowIfPending();
}

// A slot in the allocator's memory, for a type that has no name where the fields are declared.
template <class... Each>
struct AnySlot {
    AnySlot() = default;
    AnySlot(const AnySlot& /*unstarted*/) noexcept {}
    AnySlot& operator=(const AnySlot&) = delete;
    ~AnySlot() {
        if (scope != nullptr) destroy(scope);
    }

    HeapScope* scope = nullptr;
    void (*destroy)(HeapScope* scope) = nullptr;
};

template <class T, class... Each>
Slot<T>& SlotFor(AnySlot<Each...>& any) {
    if (any.scope == nullptr) any.scope = ScopeNode<T>::template Make<Features<Each...>, false>(nullptr);
    any.destroy = ScopeNode<T>::Destroy;
    return static_cast<ScopeNode<T>*>(any.scope)->slot;
}

// `resuming ? Unevaluated() : Evaluated(source)` has the source's type either way.
using detail::Evaluated;
using detail::Unevaluated;

template <class Source, class... Each>
Slot<Foreach<Source>>& Walk(AnySlot<Each...>& any, MaybeEvaluated<Source> source, bool literal = false) {
    Slot<Foreach<Source>>& slot = SlotFor<Foreach<Source>>(any);
    if (source.source != nullptr) lowered::Walk(slot, static_cast<Source&&>(*source.source), literal);
    return slot;
}

template <class Source, class... Each, class T = typename decay<Source>::type>
Slot<T>& Hold(AnySlot<Each...>& any, MaybeEvaluated<Source> value) {
    Slot<T>& slot = SlotFor<T>(any);
    if (value.source != nullptr) slot.Emplace(static_cast<Source&&>(*value.source));
    return slot;
}

// What a class tells the engine about itself.

template <class... Fields>
using Types = TypeList<void, Bare<Fields>...>*;

inline nullptr_t List(Field* /*next*/) { return nullptr; }
template <class First, class... Rest>
nullptr_t List(Field* next, const char* name, First& field, Rest&... rest) {
    *next = {name, detail::RawAddressOf(field)};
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

// From a class that waits in a catch or finally block.
struct Handler {
    bool in_finally;
    bool in_catch;
    bool& disposing;
};
template <class Class>
using HasHandler = decltype(declval<Class&>().movenext_handler());

// Which of the engine's parts the class needs.
enum Needs : size_t { kPlain = 0, kRegions = kHasTry, kHiddenFields = kHasTry | kDelegates };

// What the macros tell a save about a yield, or at state 0 about a CO_LOCAL. The outermost region comes first.
template <int Try, int... Regions>
struct Scope : BodyScope {
    enum : int { kTry = Try, kDepth = sizeof...(Regions) };
};
template <int Try, int... Regions>
int RegionIn(const Scope<Try, Regions...>* /*scope*/, int depth) {
    const int numbers[] = {Regions..., 0};
    return numbers[depth];
}
template <class Class, int State, class TheScope, int Line, class Text, class... Each>
void Note() {
    Sites<Features<Each...>>::Note(static_cast<Site<Class, State, TheScope, Line, Text>*>(nullptr));
}

template <class Class, int Number, uint32_t SlotName, class... Each>
void NoteSlot() {
    Sites<Features<Each...>>::Note(static_cast<SlotSite<Class, Number, SlotName>*>(nullptr));
}

template <class Class, int Number, uint32_t Index, class Name, class... Each>
void NoteRegion() {
    Sites<Features<Each...>>::Note(static_cast<FieldRegionSite<Class, Number, Index, Name>*>(nullptr));
}

// The body of a lowered machine. It calls the class, where the macros would have a lambda.
struct Body {
    template <class T, class Class>
    BodyResult operator()(Head<T>& head, Class& machine, ResumeContext& context) const {
        const auto controls = machine.movenext_controls();
        Unwinding* const unwinding = context.has_regions ? context.unwinding : nullptr;
        if (unwinding != nullptr && unwinding->from == kUnstarted) return context.Leave();
        const BoolConstant<Has<HasHandler, Class>::value> waits_in_handlers = {};
        if (unwinding == nullptr) controls.state = context.label;
        if (unwinding != nullptr && !(waits_in_handlers.value && controls.state > 0)) controls.state = unwinding->from;
        Connect(controls.current, head);
        Thrown none;
        Thrown& thrown = controls.thrown != nullptr ? *controls.thrown : none;
        if (unwinding != nullptr) thrown.TakeFrom(unwinding->reason.failure);
        none.RethrowIfPending();
        if (!Step(machine, context, unwinding != nullptr && unwinding->reason.disposing, waits_in_handlers)) {
            thrown.RethrowIfPending();
            return context.Leave();
        }
        context.child = controls.inner != nullptr ? Exchange<Node<T>*>(controls.inner->sequence, nullptr) : nullptr;
        if (context.child == nullptr) Publish(controls.current, head);
        head.state = static_cast<int16_t>(controls.state);
        YieldTraits<T>::SetLine(&head.current, static_cast<uint32_t>(Class::movenext_line(controls.state)));
        return BodyResult(context.child != nullptr ? Outcome::Delegated : Outcome::Yielded);
    }

private:
    template <class Class>
    static bool Step(Class& machine, ResumeContext& /*context*/, bool disposing, false_type /*waits_in_handlers*/) {
        return disposing ? (machine.Dispose(), false) : machine.MoveNext();
    }
    template <class Class>
    static bool Step(Class& machine, ResumeContext& context, bool disposing, true_type /*waits_in_handlers*/) {
        if ((context.jumps & kStopped) != 0) machine.movenext_handler().disposing = true;
        if (!(disposing ? machine.Dispose() : machine.MoveNext())) return false;
        const Handler now = machine.movenext_handler();
        context.yielded_in = now.in_finally ? Block::Finally : now.in_catch ? Block::Catch : Block::Body;
        return true;
    }

    template <class T>
    static void Connect(Current<T>& current, Head<T>& head) {
        current.output = &head.current;
    }
    template <class T>
    static void Connect(T& /*current*/, Head<T>& /*head*/) {}

    template <class T>
    static void Publish(Current<T>& /*current*/, Head<T>& /*head*/) {}
    template <class T>
    static void Publish(T& current, Head<T>& head) {
        head.current.Put(static_cast<T&&>(current));
    }
};

// Moves the class into a machine.
template <Needs What = kPlain, class... Each, class Class,
          class T = typename decltype(declval<Class&>().movenext_controls())::Yielded>
Machine<Program<T, Class, Body, Features<Each...>,
                size_t{What} | (Has<HasHandler, Class>::value ? size_t{kWaitsInHandler} : 0)>>
Wrap(Class& machine) {
    const auto build = [&machine](At address) { ::new (address) Class(static_cast<Class&&>(machine)); };
    return {build, Rank<1>()};
}

}  // namespace lowered

#if !MOVENEXT_FREESTANDING
template <class... Each>
struct Ties<lowered::AnySlot<Each...>> {
    static constexpr bool kHasReference = false, kHasEnumerator = true;
    static void Visit(lowered::AnySlot<Each...>& any, TieVisitor& visitor) {
        if (any.scope != nullptr && any.scope->functions->visit_ties != nullptr)
            any.scope->functions->visit_ties(any.scope, visitor);
    }
};
#endif

// Defined by clone.hpp, and used only where that is included.
template <class T, class>
struct Copier;

template <class... Each, class Void>
struct Copier<lowered::AnySlot<Each...>, Void> {
    using Any = lowered::AnySlot<Each...>;

    enum : int { kFlaw = 0 };
    static constexpr bool kValue = true;

    static const Any& First(Any& original) { return original; }
    template <class TheCloner>
    static void Complete(Any& copy, Any& original, TheCloner& cloner) {
        copy.destroy = original.destroy;
        if (original.scope != nullptr) cloner.CloneScope(original.scope, copy.scope, nullptr);
    }
};

}  // namespace detail
}  // namespace movenext

#endif
