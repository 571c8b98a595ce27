// The input iterator behind every range-for.
#ifndef MOVENEXT_MACHINE_ITERATOR_HPP
#define MOVENEXT_MACHINE_ITERATOR_HPP

#include <movenext/machine/state.hpp>

namespace movenext {
namespace detail {

// Set in both objects by a copy, and carried over by a move.
// NOLINTBEGIN(*-copy-constructor-mutates-argument): the original must know that it has a copy
struct CopyFlag {
    MOVENEXT_DETAIL_INLINE CopyFlag() = default;
    MOVENEXT_DETAIL_INLINE CopyFlag(CopyFlag&&) noexcept = default;
    CopyFlag(const CopyFlag& other) noexcept : ever(true) { other.ever = true; }
    CopyFlag& operator=(CopyFlag&&) noexcept = default;
    CopyFlag& operator=(const CopyFlag& other) noexcept {  // NOLINT(*-self-assignment): that is a copy too
        ever = other.ever = true;
        return *this;
    }

    mutable bool ever = false;
};
// NOLINTEND(*-copy-constructor-mutates-argument)

// `++` only notes that a step is pending, and the next `*` or comparison takes the step, so n elements cost n steps.
// Copies of an iterator share one machine, which counts their steps, so a stale copy is refused. A Cursor has IsNull(),
// GetHead() and MoveNext().
template <class T, class Cursor>
class Iterator {
public:
    using iterator_category = input_iterator_tag;
    using value_type = Bare<T>;
    using difference_type = ptrdiff_t;
    using pointer = Unreferenced<T>*;
    using reference = T&;

    // What `*it++` reads: the element is still in place, since the step is not yet taken.
    struct Previous {
        reference operator*() const { return *element; }
        pointer element;
    };

    Iterator() = default;
    MOVENEXT_DETAIL_INLINE explicit Iterator(Cursor cursor)
        : cursor_(static_cast<Cursor&&>(cursor)), place_(cursor_.GetHead().place) {}

    MOVENEXT_DETAIL_INLINE reference operator*() const {
        if (MOVENEXT_DETAIL_UNLIKELY(!TakePendingStep())) Refuse(Cause::NoCurrent);
        return cursor_.GetHead().current.Get();
    }
    pointer operator->() const { return detail::AddressOf(**this); }

    MOVENEXT_DETAIL_INLINE Iterator& operator++() {
        // A loop inside this iterator's loop may have read on with an iterator of its own.
        if (!copied_.ever && stage_ == Stage::AtElement) place_ = cursor_.GetHead().place;
        TakePendingStep();
        stage_ = Stage::StepPending;
        return *this;
    }
    Previous operator++(int) {
        const Previous previous = {operator->()};
        ++*this;
        return previous;
    }

    MOVENEXT_DETAIL_INLINE bool operator==(const Iterator& other) const { return AtEnd() == other.AtEnd(); }
    MOVENEXT_DETAIL_INLINE bool operator!=(const Iterator& other) const { return AtEnd() != other.AtEnd(); }

private:
    using Place = decltype(Head<T>::place);
    enum class Stage : uintptr_t { StepPending, AtElement, AtEnd };  // a word, or clang packs it with the place

    // False at the end. Every step stores one value in the machine and in the iterator, so that an optimiser can drop
    // the comparisons from a loop that has only one iterator.
    MOVENEXT_DETAIL_INLINE bool TakePendingStep() const {
        Head<T>& head = cursor_.GetHead();
        if (MOVENEXT_DETAIL_UNLIKELY(head.place != place_)) {
            // A copy may have taken the very step that is pending.
            if (stage_ != Stage::StepPending || head.place != static_cast<Place>(place_ + 1))
                Refuse(Cause::IteratorLeftBehind);
            place_ = head.place;
            stage_ = head.state > 0 || head.state == kRunning ? Stage::AtElement : Stage::AtEnd;
        } else if (stage_ == Stage::StepPending) {
            stage_ = Stage::AtEnd;  // if the step throws
            head.place = ++place_;
            if (cursor_.MoveNext()) stage_ = Stage::AtElement;
        }
        return stage_ == Stage::AtElement;
    }

    MOVENEXT_DETAIL_INLINE bool AtEnd() const { return cursor_.IsNull() || !TakePendingStep(); }

    Cursor cursor_ = Cursor();
    CopyFlag copied_;
    mutable Place place_ = 0;
    mutable Stage stage_ = Stage::StepPending;
};

// Walks an enumerator that someone else owns.
template <class T, class Source>
struct BorrowingCursor {
    MOVENEXT_DETAIL_INLINE bool IsNull() const { return source == nullptr; }
    MOVENEXT_DETAIL_INLINE Head<T>& GetHead() const { return *source; }
    MOVENEXT_DETAIL_INLINE bool MoveNext() const { return source->MoveNext(); }

    Source* source;
};

}  // namespace detail
}  // namespace movenext

#endif
