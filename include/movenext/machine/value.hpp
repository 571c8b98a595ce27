// What the macros return: a coroutine as a plain value, with no heap and no indirect call.
#ifndef MOVENEXT_MACHINE_VALUE_HPP
#define MOVENEXT_MACHINE_VALUE_HPP

#include <movenext/machine/driver.hpp>
#include <movenext/machine/fill.hpp>
#include <movenext/machine/iterator.hpp>

namespace movenext {
namespace detail {

// Defined in clone.hpp. The compiler prints this name when Clone() is called without that.
template <class Enumerator>
struct Include_movenext_clone_hpp;

// A user cannot name this type: hold a machine with `auto`.
template <class P>
class MOVENEXT_DETAIL_NODISCARD MOVENEXT_DETAIL_DEBUGGABLE Machine : public FillsBuffers<Machine<P>, typename P::T> {
    using T = typename P::T;
    using Inside = Engine<Head<T>, P>;
    struct FieldsAreMoveOnly;
    using Copied = If<IsCopyConstructible<typename P::Fields>::value, Machine, FieldsAreMoveOnly>;

public:
    // The type of an element, without const or a reference.
    using value_type = Bare<T>;
    // An input iterator, which steps the sequence as it moves.
    using iterator = Iterator<T, BorrowingCursor<T, Inside>>;

    // `build(address)` constructs the fields in place, so that a large one is not copied again on the stack.
    template <class Build>
    MOVENEXT_DETAIL_INLINE Machine(Build& build, Rank<1> /*unstarted*/) {
        if (Inside::kHasFields) build(At{&inside_.GetFields()});
        inside_.state = kUnstarted;
    }
    explicit Machine(Rank<0> /*finished*/) {}

    // NOLINTBEGIN(*-noexcept-move-*, *-unconventional-assign-operator): these refuse a started machine
    MOVENEXT_DETAIL_INLINE Machine(Machine&& other) { inside_.MoveFrom(other.inside_); }
    Machine(const Copied& other) { inside_.CopyFrom(other.inside_); }

    Machine& operator=(Machine&& other) {
        if (this == &other) return *this;
        RequireMovable(other.inside_.state, Inside::kRelocatable);
        Dispose();
        detail::Current<T> first;
        inside_.current.MoveFrom(first);
        inside_.MoveFrom(other.inside_);
        return *this;
    }
    Machine& operator=(const Copied& other) { return *this = Machine(other); }
    // NOLINTEND(*-noexcept-move-*, *-unconventional-assign-operator)

    MOVENEXT_DETAIL_INLINE ~Machine() { static_cast<typename Inside::Ending&>(inside_).TearDown(); }

    // Runs the body to its next yield. False once the body has ended. An exception from the body comes out here.
    bool MoveNext() { return inside_.MoveNext(); }
    // The value that was last yielded.
    MOVENEXT_DETAIL_INLINE T& Current() { return inside_.current.Get(); }
    MOVENEXT_DETAIL_INLINE const T& Current() const { return const_cast<Machine*>(this)->Current(); }
    // 0 before the start, n while suspended at the n-th yield, and otherwise negative.
    MOVENEXT_DETAIL_INLINE int State() const { return PublicState(inside_.state); }
    // Refused with ResetUnsupported, as in C#. For a second pass, return an Enumerable.
    [[noreturn]] void Reset() { Refuse(Cause::ResetUnsupported); }

    // Runs the pending finally blocks and destroys the fields. It throws what a finally block throws.
    void Dispose() {
        ResumeReason reason(kDispose);
        if (inside_.state != kMovedFrom) Inside::Driver::Unwind(inside_, reason);
        reason.failure.RethrowIfPending();
    }

    // An independent copy, at the same yield: see clone.hpp.
    Machine Clone() const { return {*this, Rank<0>()}; }
    Machine(const Machine& other, Rank<0> /*clone*/) {
        Include_movenext_clone_hpp<Machine>::Into(inside_, const_cast<Inside&>(other.inside_));
    }

    // Moves up to `room` elements into `buffer` and returns how many. Call it until it returns 0: if the body
    // throws, this returns what came before, and the next call throws.
    MOVENEXT_DETAIL_INLINE size_t Fill(value_type* MOVENEXT_DETAIL_RESTRICT buffer, size_t room) {
        return FillFromEngine<T>(inside_, buffer, room);
    }
    using FillsBuffers<Machine, T>::Fill;

    // For a range-for. It goes on from the next element, and not from the start.
    MOVENEXT_DETAIL_INLINE iterator begin() { return iterator({&inside_}); }
    // The iterator that any other equals once the sequence has ended.
    MOVENEXT_DETAIL_INLINE iterator end() { return iterator(); }

private:
    friend struct Access;
    Inside inside_;
};

#if !MOVENEXT_FREESTANDING
template <class P>
struct Ties<Machine<P>> {
    using Inside = Engine<Head<typename P::T>, P>;
    static constexpr bool kHasReference = false;
    static constexpr bool kHasEnumerator = P::kAllocates || TiesOfFields<FieldTypes<typename P::Fields>>::kAny;
    static void Visit(Machine<P>& machine, TieVisitor& visitor) {
        Inside& engine = Access::Inside(machine);
        if (engine.state < 0) return;
        const HeldEnumeratorScope scope(visitor, {&engine, Dispose});
        engine.VisitTies(visitor);
        detail::VisitChain(engine.Chain(), visitor);
    }
    static void Dispose(void* engine, ResumeReason& reason) {
        Inside::Driver::Unwind(*static_cast<Inside*>(engine), reason);
    }
};
#endif

// The left side of the `<<` in CO_BEGIN. It is an operator so that the body need not be a macro's argument.
template <class T, class Fields, class TheFeatures, class Build>
struct Begin {
    template <class Outer, class Body = decltype(declval<Outer&>()({}, {}, {}, {}, {})),
              size_t Marks = MarksOf<Outer, Body>::value>
    MOVENEXT_DETAIL_INLINE Machine<Program<T, Fields, Body, TheFeatures, Marks>> operator<<(Outer outer) const {
        outer({}, {}, {}, {}, {});  // does nothing, but without it g++ hides the body's variables from a debugger
        return {build, Rank<1>()};
    }

    Build& build;
};

// Current<void> has reported the mistake, so this builds no machine that would report it again.
template <class Fields, class TheFeatures, class Build>
struct Begin<void, Fields, TheFeatures, Build> {
    template <class Outer>
    Rank<0> operator<<(Outer /*outer*/) const {
        return {};
    }

    Build& build;
};

template <class T, class Fields, class TheFeatures, class Build>
MOVENEXT_DETAIL_INLINE Begin<T, Fields, TheFeatures, Build> BeginWith(Build&& build) {
    return {build};
}

}  // namespace detail
}  // namespace movenext

#endif
