// C#'s two interfaces, for enumerators and collections that are written by hand.
#ifndef MOVENEXT_SEQUENCES_INTERFACES_HPP
#define MOVENEXT_SEQUENCES_INTERFACES_HPP

#include <movenext/sequences/enumerator.hpp>

namespace movenext {

// The base of a hand-written enumerator. It converts to an Enumerator, and CO_FOREACH walks it.
template <class T>
class IEnumerator {
public:
    // Goes to the next element. False if there is none.
    virtual bool MoveNext() = 0;
    // The element that MoveNext() has reached.
    virtual T Current() const = 0;
    // Goes back to before the first element. Unless it is overridden, it is refused with ResetUnsupported.
    virtual void Reset() { detail::Refuse(Cause::ResetUnsupported); }
    // Called when the reader has finished, early or not.
    virtual void Dispose() {}

    // As C#'s foreach does, a range-for calls Dispose() when it is left.
    detail::PassIterator<T> begin() { return detail::PassIterator<T>(detail::SharedCursor<T>(Enumerator<T>(this))); }
    // The iterator that any other equals once the sequence has ended.
    detail::PassIterator<T> end() { return {}; }

    IEnumerator() = default;
    IEnumerator(const IEnumerator&) = default;
    IEnumerator& operator=(const IEnumerator&) = default;

    // A virtual destructor links the heap, which firmware may not have.
#if MOVENEXT_FREESTANDING
protected:
    ~IEnumerator() = default;
#else
    virtual ~IEnumerator() = default;
#endif
};

// Gives range-for to a class with GetEnumerator().
template <class T>
class IEnumerable {
public:
    // Begins a new pass.
    virtual Enumerator<T> GetEnumerator() const = 0;

    // Begins a new pass, for a range-for.
    detail::PassIterator<T> begin() const { return detail::PassIterator<T>(detail::SharedCursor<T>(GetEnumerator())); }
    // The iterator that any other equals once the sequence has ended.
    detail::PassIterator<T> end() const { return {}; }

    IEnumerable() = default;
    IEnumerable(const IEnumerable&) = default;
    IEnumerable& operator=(const IEnumerable&) = default;

#if MOVENEXT_FREESTANDING
protected:
    ~IEnumerable() = default;
#else
    virtual ~IEnumerable() = default;
#endif
};

}  // namespace movenext

#endif
