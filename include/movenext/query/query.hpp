// From(source).Where(f).Select(g): chained queries in the manner of LINQ. docs/queries.md is their manual.
#ifndef MOVENEXT_QUERY_QUERY_HPP
#define MOVENEXT_QUERY_QUERY_HPP

#include <movenext/query/results.hpp>

namespace movenext {
namespace detail {

// A negative count is none.
template <class Number>
MOVENEXT_DETAIL_INLINE size_t CountOf(Number count) {
    return count > 0 ? static_cast<size_t>(count) : 0;
}

}  // namespace detail

// A sequence that is described, and runs anew each time that it is read. Hold it with `auto`, or convert it to an
// Enumerable. Each call that adds a step copies a named query, and moves a temporary.
template <class TheStep>
class MOVENEXT_DETAIL_NODISCARD Query : public detail::QueryResults<TheStep> {
    using detail::QueryResults<TheStep>::step_;

    template <template <class, class> class Cursor, class Argument>
    using Next = Query<detail::ChainedStep<Cursor, TheStep, Argument>>;
#if !MOVENEXT_FREESTANDING
    template <class Ordered, class Selector, bool Descending>
    using Reordered = Query<typename detail::Ordered<Ordered>::template Then<Selector, Descending>>;
#endif

public:
    // The type of an element, without const or a reference.
    using value_type = detail::Bare<detail::ElementOfStep<TheStep>>;
    // An input iterator, which steps the sequence as it moves.
    using iterator = detail::QueryIterator<TheStep>;

    MOVENEXT_DETAIL_INLINE Query(TheStep&& step) : detail::QueryResults<TheStep>(detail::move(step)) {}

    // The elements that pass.
    template <class Predicate>
    MOVENEXT_DETAIL_INLINE Next<detail::WhereCursor, Predicate> Where(Predicate predicate) && {
        return {{detail::move(step_), detail::move(predicate)}};
    }
    template <class Predicate>
    MOVENEXT_DETAIL_INLINE Next<detail::WhereCursor, Predicate> Where(Predicate predicate) const& {
        return {{step_, detail::move(predicate)}};
    }

    // What the selector returns for each element, by value.
    template <class Selector>
    MOVENEXT_DETAIL_INLINE Next<detail::SelectCursor, Selector> Select(Selector selector) && {
        return {{detail::move(step_), detail::move(selector)}};
    }
    template <class Selector>
    MOVENEXT_DETAIL_INLINE Next<detail::SelectCursor, Selector> Select(Selector selector) const& {
        return {{step_, detail::move(selector)}};
    }

    // The elements of the sequence that the selector returns for each element.
    template <class Selector>
    MOVENEXT_DETAIL_INLINE Next<detail::SelectManyCursor, Selector> SelectMany(Selector selector) && {
        return {{detail::move(step_), detail::move(selector)}};
    }
    template <class Selector>
    MOVENEXT_DETAIL_INLINE Next<detail::SelectManyCursor, Selector> SelectMany(Selector selector) const& {
        return {{step_, detail::move(selector)}};
    }

    // The first `count` elements. The source is stepped no further.
    template <class Number>
    MOVENEXT_DETAIL_INLINE Next<detail::TakeCursor, detail::size_t> Take(Number count) && {
        return {{detail::move(step_), detail::CountOf(count)}};
    }
    template <class Number>
    MOVENEXT_DETAIL_INLINE Next<detail::TakeCursor, detail::size_t> Take(Number count) const& {
        return {{step_, detail::CountOf(count)}};
    }

    // All but the first `count` elements.
    template <class Number>
    MOVENEXT_DETAIL_INLINE Next<detail::SkipCursor, detail::size_t> Skip(Number count) && {
        return {{detail::move(step_), detail::CountOf(count)}};
    }
    template <class Number>
    MOVENEXT_DETAIL_INLINE Next<detail::SkipCursor, detail::size_t> Skip(Number count) const& {
        return {{step_, detail::CountOf(count)}};
    }

    // The elements before the first that fails.
    template <class Predicate>
    MOVENEXT_DETAIL_INLINE Next<detail::TakeWhileCursor, Predicate> TakeWhile(Predicate predicate) && {
        return {{detail::move(step_), detail::move(predicate)}};
    }
    template <class Predicate>
    MOVENEXT_DETAIL_INLINE Next<detail::TakeWhileCursor, Predicate> TakeWhile(Predicate predicate) const& {
        return {{step_, detail::move(predicate)}};
    }

    // The elements from the first that fails.
    template <class Predicate>
    MOVENEXT_DETAIL_INLINE Next<detail::SkipWhileCursor, Predicate> SkipWhile(Predicate predicate) && {
        return {{detail::move(step_), detail::move(predicate)}};
    }
    template <class Predicate>
    MOVENEXT_DETAIL_INLINE Next<detail::SkipWhileCursor, Predicate> SkipWhile(Predicate predicate) const& {
        return {{step_, detail::move(predicate)}};
    }

    // These elements and then those of `second`, as their common type.
    template <class Second>
    MOVENEXT_DETAIL_INLINE Next<detail::ConcatCursor, detail::StepFor<Second>> Concat(Second&& second) && {
        return {{detail::move(step_), detail::QueryStep(static_cast<Second&&>(second), detail::Rank<1>())}};
    }
    template <class Second>
    MOVENEXT_DETAIL_INLINE Next<detail::ConcatCursor, detail::StepFor<Second>> Concat(Second&& second) const& {
        return {{step_, detail::QueryStep(static_cast<Second&&>(second), detail::Rank<1>())}};
    }

    // What the selector makes of each element and the next of `second`, until either ends.
    template <class Second, class Selector>
    MOVENEXT_DETAIL_INLINE Next<detail::ZipCursor, detail::Zipped<detail::StepFor<Second>, Selector>> Zip(
        Second&& second, Selector selector) && {
        return {{detail::move(step_),
                 {detail::QueryStep(static_cast<Second&&>(second), detail::Rank<1>()), detail::move(selector)}}};
    }
    template <class Second, class Selector>
    MOVENEXT_DETAIL_INLINE Next<detail::ZipCursor, detail::Zipped<detail::StepFor<Second>, Selector>> Zip(
        Second&& second, Selector selector) const& {
        return {{step_, {detail::QueryStep(static_cast<Second&&>(second), detail::Rank<1>()), detail::move(selector)}}};
    }

#if !MOVENEXT_FREESTANDING
    // The first of each set of equal elements, or of those whose keys are equal. A key needs std::hash or operator<.
    template <class Selector = detail::Identity>
    MOVENEXT_DETAIL_INLINE Next<detail::DistinctCursor, Selector> Distinct(Selector key = Selector()) && {
        return {{detail::move(step_), detail::move(key)}};
    }
    template <class Selector = detail::Identity>
    MOVENEXT_DETAIL_INLINE Next<detail::DistinctCursor, Selector> Distinct(Selector key = Selector()) const& {
        return {{step_, detail::move(key)}};
    }

    // A Grouping for each key, in the order in which the keys first come. It reads the whole source at its first step.
    template <class Selector>
    MOVENEXT_DETAIL_INLINE Next<detail::GroupByCursor, Selector> GroupBy(Selector key) && {
        return {{detail::move(step_), detail::move(key)}};
    }
    template <class Selector>
    MOVENEXT_DETAIL_INLINE Next<detail::GroupByCursor, Selector> GroupBy(Selector key) const& {
        return {{step_, detail::move(key)}};
    }

    // Vectors of `size` elements, and a last one with the rest. A size below 1 is refused with BadRange.
    template <class Number>
    MOVENEXT_DETAIL_INLINE Next<detail::ChunkCursor, detail::size_t> Chunk(Number size) && {
        return {{detail::move(step_), detail::ChunkSize(size)}};
    }
    template <class Number>
    MOVENEXT_DETAIL_INLINE Next<detail::ChunkCursor, detail::size_t> Chunk(Number size) const& {
        return {{step_, detail::ChunkSize(size)}};
    }

    // Copies of the elements, by rising key. Equal ones keep their order. It reads the whole source at its first step.
    template <class Selector = detail::Identity>
    MOVENEXT_DETAIL_INLINE Next<detail::OrderByCursor, detail::Order<detail::NoOrder, Selector, false>> OrderBy(
        Selector key = Selector()) && {
        return {{detail::move(step_), {{}, detail::move(key)}}};
    }
    template <class Selector = detail::Identity>
    MOVENEXT_DETAIL_INLINE Next<detail::OrderByCursor, detail::Order<detail::NoOrder, Selector, false>> OrderBy(
        Selector key = Selector()) const& {
        return {{step_, {{}, detail::move(key)}}};
    }

    // The same by falling key.
    template <class Selector = detail::Identity>
    MOVENEXT_DETAIL_INLINE Next<detail::OrderByCursor, detail::Order<detail::NoOrder, Selector, true>>
    OrderByDescending(Selector key = Selector()) && {
        return {{detail::move(step_), {{}, detail::move(key)}}};
    }
    template <class Selector = detail::Identity>
    MOVENEXT_DETAIL_INLINE Next<detail::OrderByCursor, detail::Order<detail::NoOrder, Selector, true>>
    OrderByDescending(Selector key = Selector()) const& {
        return {{step_, {{}, detail::move(key)}}};
    }

    // After an OrderBy or a ThenBy: orders the elements that are equal so far, by rising key.
    template <class Selector, class Ordered = TheStep>
    Reordered<Ordered, Selector, false> ThenBy(Selector key) && {
        return {{detail::move(step_.source), {detail::move(step_.argument), detail::move(key)}}};
    }
    template <class Selector, class Ordered = TheStep>
    Reordered<Ordered, Selector, false> ThenBy(Selector key) const& {
        return {{step_.source, {step_.argument, detail::move(key)}}};
    }

    // The same by falling key.
    template <class Selector, class Ordered = TheStep>
    Reordered<Ordered, Selector, true> ThenByDescending(Selector key) && {
        return {{detail::move(step_.source), {detail::move(step_.argument), detail::move(key)}}};
    }
    template <class Selector, class Ordered = TheStep>
    Reordered<Ordered, Selector, true> ThenByDescending(Selector key) const& {
        return {{step_.source, {step_.argument, detail::move(key)}}};
    }
#endif

    // A new pass, with MoveNext(), Current() and Dispose(). That of a named query must not outlive it.
    MOVENEXT_DETAIL_INLINE detail::QueryPass<TheStep&> GetEnumerator() const& {
        return detail::QueryPass<TheStep&>(step_);
    }
    MOVENEXT_DETAIL_INLINE detail::QueryPass<TheStep> GetEnumerator() && {
        return detail::QueryPass<TheStep>(detail::move(step_));
    }

    // A new pass, for a range-for. An iterator can be copied only until it has been read.
    MOVENEXT_DETAIL_INLINE iterator begin() const { return {step_, false}; }
    // The iterator that any other equals once the sequence has ended.
    MOVENEXT_DETAIL_INLINE iterator end() const { return {step_, true}; }

    // For another query that takes this one as a source.
    using LastStep = TheStep;
    // For the library: the chain itself.
    MOVENEXT_DETAIL_INLINE TheStep Step() const& { return step_; }
    MOVENEXT_DETAIL_INLINE TheStep Step() && { return detail::move(step_); }
};

// Begins a query over anything that CO_FOREACH walks. A named container is borrowed; a temporary and an Enumerable are
// kept; an enumerator is taken over, so pass it with std::move.
template <class Source>
MOVENEXT_DETAIL_INLINE Query<detail::StepFor<Source>> From(Source&& source) {
    return detail::QueryStep(static_cast<Source&&>(source), detail::Rank<1>());
}

}  // namespace movenext

#endif
