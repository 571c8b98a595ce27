// How a query runs. A query is a chain of *steps*, which only describe it; each pass builds a *cursor* for each step.
//
// A cursor's Run(sink) hands elements to `sink` until that returns false. It is true if the sink stopped it, and may
// then be called again to go on. So a whole chain inlines into its source's loop, and can still be read one element at
// a time. `Element` is what the sink takes: an rvalue reference, or an lvalue that lasts until the next element.
#ifndef MOVENEXT_QUERY_CURSOR_HPP
#define MOVENEXT_QUERY_CURSOR_HPP

#include <movenext/sequences/enumerable.hpp>
#include <movenext/sequences/operand.hpp>
#include <utility>

namespace movenext {
namespace detail {

template <class Source>
struct SourceStep {
    using In = Operand<Source>;
    using Opened = decltype(declval<In&>().Open());
    // What can be read only once is taken by the first pass.
    using WalkSource = If<In::kIsMultiPass, Unreferenced<Opened>&, Bare<Opened>>;
    using Value = typename ElementsOf<WalkSource>::Element;
    static constexpr bool kOpensWithoutEffect = In::kIsMultiPass && !Has<Disposal, Foreach<WalkSource>>::value;

    class Cursor {
    public:
        using Element = Value&&;

        MOVENEXT_DETAIL_INLINE explicit Cursor(SourceStep& step) : walk_(step.Open(), false) {}

        template <class Sink>
        MOVENEXT_DETAIL_INLINE bool Run(Sink sink) {
            while (walk_.MoveNext()) {
                if (!sink(static_cast<If<ElementsOf<WalkSource>::Choice::kMoves, Element, Value>>(walk_.Current())))
                    return true;
            }
            Dispose();
            return false;
        }

        MOVENEXT_DETAIL_INLINE void Dispose() {
            if (Has<Disposal, Foreach<WalkSource>>::value && !Exchange(disposed_, true))
                DisposeIfAble(walk_, Rank<1>());
        }

        void VisitTies(TieVisitor& visitor) { Ties<Foreach<WalkSource>>::Visit(walk_, visitor); }

    private:
        Foreach<WalkSource> walk_;
        bool disposed_ = false;
    };

    MOVENEXT_DETAIL_INLINE WalkSource&& Open() {
        if (!In::kIsMultiPass && Exchange(was_read, true))
            Refuse(Cause::Empty, "a query over an enumerator is read once");
        Opened opened = in.Open();
        return static_cast<WalkSource&&>(opened);
    }

    In in;
    bool was_read;
};

// A step after the first: the step before it, and the argument of its call.
template <template <class, class> class CursorOf, class Source, class Argument>
struct ChainedStep {
    using Cursor = CursorOf<Source, Argument>;
    static constexpr bool kOpensWithoutEffect = Source::kOpensWithoutEffect;
    Source source;
    Argument argument;
};

template <class Step>
using ElementOfStep = typename Step::Cursor::Element;

// The base of a ChainedStep's cursor.
template <class Source, class Argument>
struct ChainedCursor {
    template <class Step>
    MOVENEXT_DETAIL_INLINE explicit ChainedCursor(Step& step) : source(step.source), argument(step.argument) {}
    MOVENEXT_DETAIL_INLINE void Dispose() { source.Dispose(); }
    void VisitTies(TieVisitor& visitor) { source.VisitTies(visitor); }

    typename Source::Cursor source;
    Argument& argument;
};

// Disposes the cursor however `action` ends. An exception from Dispose() replaces one in flight, as with C#'s `using`.
template <class Cursor, class Action>
MOVENEXT_DETAIL_INLINE void DisposeAfter(Cursor& cursor, Action action) {
    MOVENEXT_DETAIL_TRY {
        action();
    } MOVENEXT_DETAIL_CATCH_ALL {
        cursor.Dispose();
        MOVENEXT_DETAIL_RETHROW;
    }
    cursor.Dispose();
}

// Keeps an element after its sink has returned.
template <class Element>
struct KeptElement {
    MOVENEXT_DETAIL_INLINE void Put(Element element) { slot.Emplace(std::forward<Element>(element)); }
    MOVENEXT_DETAIL_INLINE Bare<Element>& Get() { return slot.Get(); }
    Slot<Bare<Element>> slot;
};

template <class T>
struct KeptElement<T&> {
    MOVENEXT_DETAIL_INLINE void Put(T& element) { target = detail::AddressOf(element); }
    MOVENEXT_DETAIL_INLINE T& Get() { return *target; }
    T* target = nullptr;
};

// One pass over a query, as an enumerator. `Step` is a reference if the query is borrowed. It moves until it starts.
template <class Step>
class QueryPass {
public:
    using Element = ElementOfStep<Unreferenced<Step>>;

    MOVENEXT_DETAIL_INLINE explicit QueryPass(Step&& step) : step_(static_cast<Step&&>(step)) {
        if (kOpensEagerly) cursor_.Emplace(step_);
    }
    // NOLINTNEXTLINE(*-noexcept-move-*): it refuses a started pass
    MOVENEXT_DETAIL_INLINE QueryPass(QueryPass&& other) : QueryPass(other.TakeStep()) {}

    MOVENEXT_DETAIL_INLINE ~QueryPass() {
        MOVENEXT_DETAIL_TRY {
            Dispose();
        } MOVENEXT_DETAIL_CATCH_ALL {
            Fatal(Cause::ThrowInDestructor);
        }
    }

    MOVENEXT_DETAIL_INLINE bool MoveNext() {
        if (Exchange(stage_, Stage::Ended) == Stage::Ended) return false;
        if (!kOpensEagerly && !cursor_.Full()) cursor_.Emplace(step_);
        bool found = false;
        MOVENEXT_DETAIL_TRY {
            found = cursor_.Get().Run([this](Element element) MOVENEXT_DETAIL_INLINE_BODY {
                return current_.Put(std::forward<Element>(element)), false;
            });
        } MOVENEXT_DETAIL_CATCH_ALL {
            Dispose();
            MOVENEXT_DETAIL_RETHROW;
        }
        if (found) stage_ = Stage::AtElement;
        return found;
    }

    MOVENEXT_DETAIL_INLINE Unreferenced<Element>& Current() {
        if (MOVENEXT_DETAIL_UNLIKELY(stage_ != Stage::AtElement)) Refuse(Cause::NoCurrent);
        return current_.Get();
    }

    MOVENEXT_DETAIL_INLINE void Dispose() {
        stage_ = Stage::Ended;
        if (cursor_.Full()) cursor_.Get().Dispose();
    }

    // Gives the step to another pass, which could not go on from a started pass's position.
    MOVENEXT_DETAIL_INLINE Step&& TakeStep() {
        if (stage_ != Stage::Unstarted) {
            Refuse(Cause::CopiedAfterStart,
                   "an iterator of a query is not copied once it has been read: use First, or ToVector");
        }
        return static_cast<Step&&>(step_);
    }

    void VisitTies(TieVisitor& visitor) {
        if (stage_ == Stage::AtElement) cursor_.Get().VisitTies(visitor);
    }

private:
    enum class Stage : uint8_t { Unstarted, AtElement, Ended };
    // Opening in the constructor keeps a test out of the reader's loop.
    static constexpr bool kOpensEagerly = is_reference<Step>::value && Unreferenced<Step>::kOpensWithoutEffect;

    Step step_;
    Slot<typename Unreferenced<Step>::Cursor> cursor_;
    KeptElement<Element> current_;
    Stage stage_ = Stage::Unstarted;
};

#if !MOVENEXT_FREESTANDING
template <class Step>
struct Ties<QueryPass<Step>> {
    static constexpr bool kHasReference = false, kHasEnumerator = true;
    static void Visit(QueryPass<Step>& pass, TieVisitor& visitor) { pass.VisitTies(visitor); }
};
#endif

// An input iterator that holds its own pass, and so allocates nothing. As with any of our iterators, `++` leaves the
// step to the next `*` or comparison.
template <class Step>
class QueryIterator {
public:
    using value_type = Bare<ElementOfStep<Step>>;
    using reference = Unreferenced<ElementOfStep<Step>>&;
    using pointer = Unreferenced<reference>*;
    using difference_type = ptrdiff_t;
    using iterator_category = input_iterator_tag;

    MOVENEXT_DETAIL_INLINE QueryIterator(Step& step, bool is_end) : pass_(step), must_step_(!is_end) {}
    MOVENEXT_DETAIL_INLINE QueryIterator(const QueryIterator& other)
        : pass_(other.pass_.TakeStep()), must_step_(other.must_step_) {}
    QueryIterator& operator=(const QueryIterator&) = delete;

    MOVENEXT_DETAIL_INLINE reference operator*() const { return TakePendingStep(), pass_.Current(); }
    MOVENEXT_DETAIL_INLINE pointer operator->() const { return detail::AddressOf(**this); }
    MOVENEXT_DETAIL_INLINE QueryIterator& operator++() { return TakePendingStep(), must_step_ = true, *this; }
    // The element stays where it is until the next step, so `*iterator++` needs no copy of the pass.
    MOVENEXT_DETAIL_INLINE pointer operator++(int) {  // NOLINT(cert-dcl21-cpp)
        const pointer element = operator->();
        return ++*this, element;
    }
    MOVENEXT_DETAIL_INLINE bool operator==(const QueryIterator& other) const {
        return TakePendingStep() == other.TakePendingStep();
    }
    MOVENEXT_DETAIL_INLINE bool operator!=(const QueryIterator& other) const { return !(*this == other); }

private:
    // False at the end.
    MOVENEXT_DETAIL_INLINE bool TakePendingStep() const {
        if (Exchange(must_step_, false)) has_element_ = pass_.MoveNext();
        return has_element_;
    }

    mutable QueryPass<Step&> pass_;
    mutable bool must_step_;
    mutable bool has_element_ = false;
};

}  // namespace detail
}  // namespace movenext

#endif
