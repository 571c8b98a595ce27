// Enumerable<T>: a sequence that can be walked many times.
#ifndef MOVENEXT_SEQUENCES_ENUMERABLE_HPP
#define MOVENEXT_SEQUENCES_ENUMERABLE_HPP

#include <movenext/regions/walk.hpp>
#include <movenext/sequences/enumerator.hpp>

namespace movenext {
namespace detail {

// An enumerator over a sequence that it borrows or keeps. It can be copied until it starts.
template <class Source>
struct LazyPass {
    bool MoveNext() {
        if (!walk.Full()) walk.Emplace(static_cast<Source&&>(kept.Get()), false);
        return walk.Get().MoveNext();
    }
    decltype(declval<Foreach<Source>&>().Current()) Current() { return walk.Get().Current(); }
    void Dispose() {
        if (walk.Full()) DisposeIfAble(walk.Get(), Rank<1>());
    }

    OwnedOrBorrowed<Source> kept;
    Slot<Foreach<Source>> walk;
};

template <class Source>
LazyPass<Source> PassOver(Source&& source) {
    return {OwnedOrBorrowed<Source>(static_cast<Source&&>(source), Rank<0>()), {}};
}

template <class Source>
struct MayBeStringLiteral : false_type {};
template <class C, size_t N>
struct MayBeStringLiteral<const C (&)[N]>
    : BoolConstant<is_same<C, char>::value || is_same<C, wchar_t>::value || is_same<C, char16_t>::value ||
                   is_same<C, char32_t>::value || is_same<C, Bare<decltype(*u8"")>>::value> {};

// True for a collection whose elements convert to T, unless it has its own conversion to Enumerable<T>.
template <class Source, class T, class = decltype(declval<Source>().operator Enumerable<T>())>
false_type IsCollectionOf(Rank<2>);
template <class Source, class T, class = ElementOf<Source>, Require<!is_array<Bare<Source>>::value> = 0>
false_type IsCollectionOf(Rank<1>);
template <class Source, class T, class Walk = decltype(ChooseWalk<Source&>(Rank<5>())),
          Require<!IsEnumerable<Bare<Source>>::value && !is_base_of<Enumerable<T>, Bare<Source>>::value &&
                  !IsTemporaryList<Source>::value && !MayBeStringLiteral<Source>::value> = 0,
          class Element = decltype(declval<Walk>()->Read())&>
is_convertible<Element, T> IsCollectionOf(Rank<0>);

template <class P>
MOVENEXT_DETAIL_INLINE void RequireUnstarted(const Machine<P>& machine) {
    if (machine.State() != kUnstarted) Refuse(machine.State() == kMovedFrom ? Cause::Empty : Cause::CopiedAfterStart);
}
template <class Handwritten>
MOVENEXT_DETAIL_INLINE void RequireUnstarted(const Handwritten& /*unknown*/) {}

}  // namespace detail

// Holds a machine that never starts; each pass runs a copy of it.
template <class T>
class MOVENEXT_DETAIL_NODISCARD Enumerable {
public:
    // The type of an element, without const or a reference.
    using value_type = detail::Bare<T>;
    // An input iterator, which steps the sequence as it moves.
    using iterator = detail::PassIterator<T>;

    Enumerable() = default;

    // From an unstarted machine, or from a hand-written enumerator that can be copied.
    template <class Source, detail::Enumerates<Source, T> = 0,
              class = decltype(detail::declval<detail::Bare<Source>&>().MoveNext())>
    Enumerable(Source&& source)
        : inside_((detail::RequireUnstarted(source),
                   detail::NewNode<detail::NodeFor<T, Source, detail::OnHeap>>(static_cast<Source&&>(source)))),
          copy_(Copy<detail::Bare<Source>>) {}

    // From a sequence whose elements convert, such as one of references.
    template <class Other, detail::Require<!detail::is_same<Other, T>::value> = 0,
              detail::Require<detail::is_convertible<Other, T>::value> = 0>
    Enumerable(Enumerable<Other> other) : Enumerable(detail::PassOver(detail::move(other))) {}

    // From a container or an array. A named one is borrowed, and a temporary is kept.
    template <class Source, detail::Require<decltype(detail::IsCollectionOf<Source, T>(detail::Rank<2>()))::value> = 0>
    Enumerable(Source&& source) : Enumerable(detail::PassOver(static_cast<Source&&>(source))) {}
#if MOVENEXT_DETAIL_GCC_BEFORE(8)
    // In `return local;` these compilers would borrow the local, unless a constructor takes only temporaries.
    template <class Source, detail::Require<decltype(detail::IsCollectionOf<Source, T>(detail::Rank<2>()))::value &&
                                            !detail::MayBeStringLiteral<const Source&>::value> = 0>
    Enumerable(const Source&& source)
        : Enumerable(detail::PassOver(
              static_cast<detail::If<detail::is_array<Source>::value, const Source&&, Source>>(source))) {}
#endif

    Enumerable(const Enumerable& other) : inside_(other.CopyOfMachine()), copy_(other.copy_) {}
    Enumerable(Enumerable&&) noexcept = default;
    Enumerable& operator=(Enumerable other) noexcept {
        inside_ = detail::move(other.inside_);
        copy_ = other.copy_;
        return *this;
    }

    // Begins a new pass, with its own copy of the listed values.
    Enumerator<T> GetEnumerator() const& { return Enumerator<T>(CopyOfMachine()); }
    // A temporary has no later pass, so it gives up the machine itself.
    Enumerator<T> GetEnumerator() && { return Enumerator<T>(detail::move(inside_)); }

    // Begins a new pass, for a range-for, which disposes the pass when it is left.
    iterator begin() const { return iterator(detail::SharedCursor<T>(GetEnumerator())); }
    // The iterator that any other equals once the sequence has ended.
    iterator end() const { return iterator(); }

    // False when default-built, moved from, or out of memory.
    explicit operator bool() const noexcept { return !inside_.IsEmpty(); }

private:
    template <class Source>
    static detail::Node<T>* Copy(const detail::Node<T>* original) {
        static_assert(detail::is_copy_constructible<Source>::value,
                      "each pass over an Enumerable copies the listed names, and one of them is move-only: "
                      "return an Enumerator<T>, or build it with CO_LOCAL");
        using AnyNode = detail::NodeFor<T, Source, detail::OnHeap>;
        return detail::New<AnyNode>(*static_cast<const AnyNode*>(original));
    }

    detail::OwnedNode<T> CopyOfMachine() const {
        if (!inside_.IsEmpty()) return detail::OwnedNode<T>(copy_(inside_.Get()));
        return inside_.WhyEmpty() == Cause::Empty ? detail::OwnedNode<T>() : detail::OwnedNode<T>(nullptr);
    }

    friend struct detail::Access;
    detail::OwnedNode<T> inside_;
    detail::Node<T>* (*copy_)(const detail::Node<T>* original) = nullptr;
};

template <>
class Enumerable<void> : public detail::VoidSequence {
    using VoidSequence::VoidSequence;
};

namespace detail {

template <class T>
struct Ties<Enumerable<T>> : TiesOfNode<Enumerable<T>, T> {};

}  // namespace detail
}  // namespace movenext

#endif
