// What the classes that movenext-lower writes need from the library. Such a class takes the place of a machine's
// fields and body, and the ordinary engine drives it, so it works wherever the original does. A clone or a load
// fills in the fields that movenext_list() names, which come first; the others keep nothing across a yield.
#ifndef MOVENEXT_LOWERED_SUPPORT_HPP
#define MOVENEXT_LOWERED_SUPPORT_HPP

#include <movenext/lowered/members.hpp>

namespace movenext {
namespace detail {
namespace lowered {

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
        // The class keeps its own regions, so the engine's note of an open try says only that they have not been
        // dropped, as a restore and the end of a snapshot do.
        const bool is_dropped = context.has_regions && Exchange<int16_t>(*context.open_try, 0) == 0;
        if (is_dropped && unwinding != nullptr && unwinding->reason.disposing) return context.Leave();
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
        if (context.has_regions) *context.open_try = 1;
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
}  // namespace detail
}  // namespace movenext

#endif
