// The calls that end a query. Each makes one pass, reads no more of it than it needs, and disposes it.
#ifndef MOVENEXT_QUERY_RESULTS_HPP
#define MOVENEXT_QUERY_RESULTS_HPP

#include <movenext/query/buffering.hpp>
#include <movenext/query/lazy.hpp>
#include <movenext/query/reductions.hpp>
#include <utility>

namespace movenext {
namespace detail {

template <class TheStep>
class QueryResults {
    using Cursor = typename TheStep::Cursor;
    using Element = ElementOfStep<TheStep>;
    using Value = Bare<Element>;

public:
    // Whether any element passes; with no predicate, whether there is any.
    template <class Predicate = AnyElement>
    MOVENEXT_DETAIL_INLINE bool Any(Predicate predicate = Predicate()) const {
        return Each([&](Element element) MOVENEXT_DETAIL_INLINE_BODY { return !predicate(element); });
    }

    // Whether no element fails.
    template <class Predicate>
    MOVENEXT_DETAIL_INLINE bool All(Predicate predicate) const {
        return !Each([&](Element element) MOVENEXT_DETAIL_INLINE_BODY { return !!predicate(element); });
    }

    // Whether any element is equal to `wanted`.
    template <class Wanted>
    MOVENEXT_DETAIL_INLINE bool Contains(const Wanted& wanted) const {
        return Each([&](Element element) MOVENEXT_DETAIL_INLINE_BODY { return !(element == wanted); });
    }

    // How many elements pass; with no predicate, how many there are.
    template <class Predicate = AnyElement>
    MOVENEXT_DETAIL_INLINE size_t Count(Predicate predicate = Predicate()) const {
        size_t count = 0;
        Each([&](Element element) MOVENEXT_DETAIL_INLINE_BODY { return count += predicate(element) ? 1U : 0U, true; });
        return count;
    }

    // A copy of the first element that passes. With none it is refused with NoElements.
    template <class Predicate = AnyElement>
    MOVENEXT_DETAIL_INLINE Value First(Predicate predicate = Predicate()) const {
        Slot<Value> found;
        return Find(predicate, found, false), Required(found);
    }

    // The same, but with none it is a value-initialised element, such as 0 or null.
    template <class Predicate = AnyElement>
    MOVENEXT_DETAIL_INLINE Value FirstOrDefault(Predicate predicate = Predicate()) const {
        Slot<Value> found;
        return Find(predicate, found, false), found.Full() ? Required(found) : Value();
    }

    // A copy of the last element that passes. With none it is refused with NoElements.
    template <class Predicate = AnyElement>
    MOVENEXT_DETAIL_INLINE Value Last(Predicate predicate = Predicate()) const {
        Slot<Value> found;
        return Find(predicate, found, true), Required(found);
    }

    // The same, but with none it is a value-initialised element.
    template <class Predicate = AnyElement>
    MOVENEXT_DETAIL_INLINE Value LastOrDefault(Predicate predicate = Predicate()) const {
        Slot<Value> found;
        return Find(predicate, found, true), found.Full() ? Required(found) : Value();
    }

    // The total of the elements, or of what the selector gives. An integer that overflows is refused with SumOverflows.
    template <class Selector = Identity, class Adder = Total<ValueFrom<Selector, TheStep>>>
    MOVENEXT_DETAIL_INLINE typename Adder::Result Sum(Selector selector = Selector()) const {
        Adder total;
        Each([&](Element element) MOVENEXT_DETAIL_INLINE_BODY { return total.Add(selector(element)), true; });
        return total.Get();
    }

    // The least of the elements, or of what the selector gives. With none it is refused with NoElements.
    template <class Selector = Identity, class T = ValueFrom<Selector, TheStep>>
    MOVENEXT_DETAIL_INLINE T Min(Selector selector = Selector()) const {
        return Reduce<T>(selector, [&](T& least, Element element) MOVENEXT_DETAIL_INLINE_BODY {
            const T& next = selector(element);
            if (detail::IsLess(next, static_cast<const T&>(least))) least = next;
        });
    }

    // The greatest, likewise.
    template <class Selector = Identity, class T = ValueFrom<Selector, TheStep>>
    MOVENEXT_DETAIL_INLINE T Max(Selector selector = Selector()) const {
        return Reduce<T>(selector, [&](T& greatest, Element element) MOVENEXT_DETAIL_INLINE_BODY {
            const T& next = selector(element);
            if (detail::IsLess(static_cast<const T&>(greatest), next)) greatest = next;
        });
    }

    // Sets `seed = combine(seed, element)` for each element, and gives the result.
    template <class Seed, class Combine>
    MOVENEXT_DETAIL_INLINE Seed Aggregate(Seed seed, Combine combine) const {
        Each([&](Element element)
                 MOVENEXT_DETAIL_INLINE_BODY { return seed = combine(detail::move(seed), element), true; });
        return seed;
    }

    // The same with the first element as the seed. With none it is refused with NoElements.
    template <class Combine>
    MOVENEXT_DETAIL_INLINE Value Aggregate(Combine combine) const {
        Identity identity;
        return Reduce<Value>(identity, [&](Value& seed, Element element) MOVENEXT_DETAIL_INLINE_BODY {
            seed = combine(detail::move(seed), element);
        });
    }

#if !MOVENEXT_FREESTANDING
    // All the elements, at once.
    MOVENEXT_DETAIL_INLINE std::vector<Value> ToVector() const {
        std::vector<Value> all;
        const auto append = [&](Element element) MOVENEXT_DETAIL_INLINE_BODY {
            return all.push_back(std::forward<Element>(element)), true;
        };
        // The first block has room for several, which spares a short result most of its allocations.
        const auto begin = [&](Element element) MOVENEXT_DETAIL_INLINE_BODY {
            return all.reserve(1 + 127 / sizeof(Value)),
                   !append(std::forward<Element>(element));  // NOLINT(bugprone-sizeof-*)
        };
        Pass([&](Cursor& cursor) MOVENEXT_DETAIL_INLINE_BODY { return cursor.Run(begin) && cursor.Run(append); });
        return all;
    }
#endif

protected:
    MOVENEXT_DETAIL_INLINE explicit QueryResults(TheStep&& step) : step_(detail::move(step)) {}

    mutable TheStep step_;  // a function in it may have state, which its passes share as they would a C# closure

private:
    template <class Read>
    MOVENEXT_DETAIL_INLINE bool Pass(Read read) const {
        Cursor cursor(step_);
        bool result = false;
        detail::DisposeAfter(cursor, [&]() MOVENEXT_DETAIL_INLINE_BODY { result = read(cursor); });
        return result;
    }

    // True if the sink stopped the pass.
    template <class Sink>
    MOVENEXT_DETAIL_INLINE bool Each(Sink sink) const {
        return Pass([&](Cursor& cursor) MOVENEXT_DETAIL_INLINE_BODY { return cursor.Run(sink); });
    }

    template <class Predicate>
    MOVENEXT_DETAIL_INLINE void Find(Predicate& predicate, Slot<Value>& found, bool last) const {
        Each([&](Element element) MOVENEXT_DETAIL_INLINE_BODY {
            return !predicate(element) || (found.Emplace(std::forward<Element>(element)), last);
        });
    }

    // The first element has a run of its own, so that the loop over the others tests nothing more.
    template <class T, class Selector, class Combine>
    MOVENEXT_DETAIL_INLINE T Reduce(Selector& selector, Combine combine) const {
        Slot<T> result;
        Pass([&](Cursor& cursor) MOVENEXT_DETAIL_INLINE_BODY {
            return cursor.Run([&](Element element) MOVENEXT_DETAIL_INLINE_BODY {
                return result.Emplace(selector(element)), false;
            }) && cursor.Run([&](Element element) MOVENEXT_DETAIL_INLINE_BODY {
                return combine(result.Get(), std::forward<Element>(element)), true;
            });
        });
        return Required(result);
    }

    template <class T>
    MOVENEXT_DETAIL_INLINE static T Required(Slot<T>& found) {
        if (!found.Full()) Refuse(Cause::NoElements);
        return detail::move(found.Get());
    }
};

}  // namespace detail
}  // namespace movenext

#endif
