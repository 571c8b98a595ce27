// The input iterator behind every range-for.
#ifndef MOVENEXT_MACHINE_ITERATOR_HPP
#define MOVENEXT_MACHINE_ITERATOR_HPP

#include <movenext/machine/state.hpp>

namespace movenext {
namespace detail {

// `++` only notes that a step is pending, and the next look at the element takes it, so that taking n elements runs
// n steps. The copies of an iterator share one machine, which counts their steps, so a copy that another has left
// behind is refused. A Cursor has IsNull(), GetHead() and MoveNext().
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
        : cursor_(static_cast<Cursor&&>(cursor)), place_(cursor_.GetHead().place) {
        // A step that an earlier iterator has left pending leads to this one's first element too.
        place_ = static_cast<Place>((place_ & ~unsigned{kPlaceFlags}) +
                                    ((place_ & kStepPending) != 0 ? 0U : unsigned{kPlaceStep}));
        cursor_.GetHead().place = static_cast<Place>(place_ | kStepPending);
    }

    MOVENEXT_DETAIL_INLINE reference operator*() const {
        if (MOVENEXT_DETAIL_UNLIKELY(!TakePendingStep())) Refuse(Cause::NoCurrent);
        return cursor_.GetHead().current.Get();
    }
    pointer operator->() const { return detail::AddressOf(**this); }

    MOVENEXT_DETAIL_INLINE Iterator& operator++() {
        TakePendingStep();
        place_ = static_cast<Place>(place_ + kPlaceStep);
        cursor_.GetHead().place = static_cast<Place>(place_ | kStepPending);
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

    // False at the end.
    MOVENEXT_DETAIL_INLINE bool TakePendingStep() const {
        Head<T>& head = cursor_.GetHead();
        if (head.place == static_cast<Place>(place_ | kStepPending)) {
            const bool more = cursor_.MoveNext();
            head.place = static_cast<Place>(more ? place_ : place_ | kAtEnd);
            return more;
        }
        if (head.place == place_) return true;
        if (head.place != (place_ | kAtEnd)) Refuse(Cause::IteratorLeftBehind);
        return false;
    }

    MOVENEXT_DETAIL_INLINE bool AtEnd() const {
        if (cursor_.IsNull()) return true;
        return cursor_.GetHead().place == place_ ? cursor_.GetHead().state < 0 && cursor_.GetHead().state != kRunning
                                                 : !TakePendingStep();
    }

    Cursor cursor_ = Cursor();
    Place place_ = 0;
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
