// The cursors of the steps that keep no elements, and so allocate nothing. cursor.hpp says what a cursor is.
#ifndef MOVENEXT_QUERY_LAZY_HPP
#define MOVENEXT_QUERY_LAZY_HPP

#include <movenext/query/cursor.hpp>
#include <utility>

namespace movenext {
namespace detail {

// A value, since a reference that a function returns may be to its argument.
template <class Function, class... Steps>
using ValueFrom = typename decay<decltype(declval<Function&>()(declval<ElementOfStep<Steps>&>()...))>::type;

template <class Source, class Predicate>
struct WhereCursor : ChainedCursor<Source, Predicate> {
    using ChainedCursor<Source, Predicate>::ChainedCursor;
    using Element = ElementOfStep<Source>;

    template <class Sink>
    MOVENEXT_DETAIL_INLINE bool Run(Sink sink) {
        return this->source.Run([&](Element element) MOVENEXT_DETAIL_INLINE_BODY {
            return !this->argument(element) || sink(std::forward<Element>(element));
        });
    }
};

template <class Source, class Selector>
struct SelectCursor : ChainedCursor<Source, Selector> {
    using ChainedCursor<Source, Selector>::ChainedCursor;
    using Element = ValueFrom<Selector, Source>&&;

    template <class Sink>
    MOVENEXT_DETAIL_INLINE bool Run(Sink sink) {
        return this->source.Run([&](ElementOfStep<Source> element) MOVENEXT_DETAIL_INLINE_BODY {
            return sink(static_cast<Bare<Element>>(this->argument(element)));
        });
    }
};

// Never steps its source past the last element that it gives.
template <class Source, class Count>
struct TakeCursor : ChainedCursor<Source, Count> {
    using ChainedCursor<Source, Count>::ChainedCursor;
    using Element = ElementOfStep<Source>;

    template <class Sink>
    MOVENEXT_DETAIL_INLINE bool Run(Sink sink) {
        bool stopped = false;
        const auto take = [&](Element element) MOVENEXT_DETAIL_INLINE_BODY {
            --left;
            stopped = !sink(std::forward<Element>(element));
            return !stopped && left != 0;
        };
        if (left != 0) this->source.Run(take);
        if (!stopped) this->Dispose();
        return stopped;
    }

    Count left = this->argument;
};

template <class Source, class Predicate>
struct TakeWhileCursor : ChainedCursor<Source, Predicate> {
    using ChainedCursor<Source, Predicate>::ChainedCursor;
    using Element = ElementOfStep<Source>;

    template <class Sink>
    MOVENEXT_DETAIL_INLINE bool Run(Sink sink) {
        bool stopped = false;
        this->source.Run([&](Element element) MOVENEXT_DETAIL_INLINE_BODY {
            if (!this->argument(element)) return false;
            stopped = !sink(std::forward<Element>(element));
            return !stopped;
        });
        if (!stopped) this->Dispose();
        return stopped;
    }
};

template <class Source, class Count>
struct SkipCursor : ChainedCursor<Source, Count> {
    using ChainedCursor<Source, Count>::ChainedCursor;
    using Element = ElementOfStep<Source>;

    template <class Sink>
    MOVENEXT_DETAIL_INLINE bool Run(Sink sink) {
        const auto skip = [this](Element /*skipped*/) MOVENEXT_DETAIL_INLINE_BODY { return --left != 0; };
        return (left == 0 || this->source.Run(skip)) && this->source.Run(sink);
    }

    Count left = this->argument;
};

template <class Source, class Predicate>
struct SkipWhileCursor : ChainedCursor<Source, Predicate> {
    using ChainedCursor<Source, Predicate>::ChainedCursor;
    using Element = ElementOfStep<Source>;

    template <class Sink>
    MOVENEXT_DETAIL_INLINE bool Run(Sink sink) {
        bool stopped = false;
        const auto skip = [&](Element element) MOVENEXT_DETAIL_INLINE_BODY {
            if (this->argument(element)) return true;
            stopped = !sink(std::forward<Element>(element));
            return false;
        };
        return (!Exchange(skips, false) || this->source.Run(skip)) && (stopped || this->source.Run(sink));
    }

    bool skips = true;
};

// The step that reads a source. For a query, that is its last step.
template <class Source>
MOVENEXT_DETAIL_INLINE auto QueryStep(Source&& query, Rank<1> /*query*/) -> typename Bare<Source>::LastStep {
    return static_cast<Source&&>(query).Step();
}

template <class Source>
MOVENEXT_DETAIL_INLINE SourceStep<Source> QueryStep(Source&& source, Rank<0> /*other*/) {
    return {Operand<Source>(static_cast<Source&&>(source)), false};
}

template <class Source>
using StepFor = decltype(detail::QueryStep(declval<Source>(), Rank<1>()));

template <class Source, class Selector>
struct SelectManyCursor : ChainedCursor<Source, Selector> {
    using ChainedCursor<Source, Selector>::ChainedCursor;
    using Inner = StepFor<decltype(declval<Selector&>()(declval<ElementOfStep<Source>&>()))>;
    using Element = ElementOfStep<Inner>;

    template <class Sink>
    MOVENEXT_DETAIL_INLINE bool Run(Sink sink) {
        if (is_inside && inner.Get().Run(sink)) return true;
        return this->source.Run([&](ElementOfStep<Source> element) MOVENEXT_DETAIL_INLINE_BODY {
            inner.Clear();
            outer.Put(static_cast<ElementOfStep<Source>>(element));  // the inner sequence may refer to it
            step.Emplace(detail::QueryStep(this->argument(outer.Get()), Rank<1>()));
            inner.Emplace(step.Get());
            is_inside = inner.Get().Run(sink);
            return !is_inside;
        });
    }

    MOVENEXT_DETAIL_INLINE void Dispose() {
        detail::DisposeAfter(this->source, [this]() MOVENEXT_DETAIL_INLINE_BODY {
            if (inner.Full()) inner.Get().Dispose();
        });
    }

    void VisitTies(TieVisitor& visitor) {
        if (inner.Full()) inner.Get().VisitTies(visitor);
        this->source.VisitTies(visitor);
    }

    KeptElement<ElementOfStep<Source>> outer;
    Slot<Inner> step;
    Slot<typename Inner::Cursor> inner;
    bool is_inside = false;
};

// The second sequence is opened when the first has ended.
template <class First, class Second>
struct ConcatCursor : ChainedCursor<First, Second> {
    using ChainedCursor<First, Second>::ChainedCursor;
    using Common = decltype(true ? declval<ElementOfStep<First>>() : declval<ElementOfStep<Second>>());
    using Value = If<is_lvalue_reference<Common>::value, Common, Bare<Common>>;
    using Element = Value&&;

    template <class Sink>
    MOVENEXT_DETAIL_INLINE bool Run(Sink sink) {
        if (!second.Full()) {
            if (RunPart(this->source, sink)) return true;
            second.Emplace(this->argument);
        }
        return RunPart(second.Get(), sink);
    }

    template <class Cursor, class Sink>
    MOVENEXT_DETAIL_INLINE static bool RunPart(Cursor& part, Sink& sink) {
        return part.Run([&](typename Cursor::Element element) MOVENEXT_DETAIL_INLINE_BODY {
            return sink(static_cast<Value>(std::forward<typename Cursor::Element>(element)));
        });
    }

    MOVENEXT_DETAIL_INLINE void Dispose() { second.Full() ? second.Get().Dispose() : this->source.Dispose(); }
    void VisitTies(TieVisitor& visitor) {
        second.Full() ? second.Get().VisitTies(visitor) : this->source.VisitTies(visitor);
    }

    Slot<typename Second::Cursor> second;
};

template <class Second, class Selector>
struct Zipped {
    Second second;
    Selector selector;
};

template <class First, class Argument>
struct ZipCursor : ChainedCursor<First, Argument> {
    using ChainedCursor<First, Argument>::ChainedCursor;
    using Second = decltype(Argument::second);
    using Element = ValueFrom<decltype(Argument::selector), First, Second>&&;

    template <class Sink>
    MOVENEXT_DETAIL_INLINE bool Run(Sink sink) {
        bool stopped = false;
        this->source.Run([&](ElementOfStep<First> element) MOVENEXT_DETAIL_INLINE_BODY {
            if (!second.MoveNext()) return false;
            stopped = !sink(static_cast<Bare<Element>>(this->argument.selector(element, second.Current())));
            return !stopped;
        });
        if (!stopped) Dispose();
        return stopped;
    }

    MOVENEXT_DETAIL_INLINE void Dispose() {
        detail::DisposeAfter(this->source, [this]() MOVENEXT_DETAIL_INLINE_BODY { second.Dispose(); });
    }

    void VisitTies(TieVisitor& visitor) { second.VisitTies(visitor), this->source.VisitTies(visitor); }

    QueryPass<Second&> second{this->argument.second};
};

}  // namespace detail
}  // namespace movenext

#endif
