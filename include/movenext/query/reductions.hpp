// The arithmetic of the calls that end a query.
#ifndef MOVENEXT_QUERY_REDUCTIONS_HPP
#define MOVENEXT_QUERY_REDUCTIONS_HPP

#include <movenext/support/error.hpp>
#include <movenext/support/meta.hpp>

namespace movenext {
namespace detail {

// As in .NET, NaN comes before every other number.
template <class T>
MOVENEXT_DETAIL_INLINE bool IsLess(const T& a, const T& b) {
    return a < b;
}
// NOLINTBEGIN(misc-redundant-expression): `b <= b` is false for NaN
MOVENEXT_DETAIL_INLINE bool IsLess(double a, double b) { return !(a >= b) && b <= b; }
MOVENEXT_DETAIL_INLINE bool IsLess(float a, float b) { return !(a >= b) && b <= b; }
// NOLINTEND(misc-redundant-expression)

struct Identity {
    template <class T>
    MOVENEXT_DETAIL_INLINE T& operator()(T& element) const {
        return element;  // NOLINT(bugprone-return-const-ref-from-parameter): it takes no temporary
    }
};

struct AnyElement {
    template <class T>
    MOVENEXT_DETAIL_INLINE bool operator()(const T& /*element*/) const {
        return true;
    }
};

template <class T>
using IsInteger = decltype(Require<is_arithmetic<T>::value>(), declval<T>() % 2);

// Adds up values. Floats are added as doubles, as in .NET.
template <class T, bool = Has<IsInteger, T>::value>
struct Total {
    using Result = T;
    using Wide = If<is_same<T, float>::value, double, T>;
    MOVENEXT_DETAIL_INLINE void Add(const T& value) { sum += static_cast<const Wide&>(value); }
    MOVENEXT_DETAIL_INLINE Result Get() { return static_cast<Result>(detail::move(sum)); }
    Wide sum = Wide();
};

// Integers are added in 64 bits, with the carries counted, so only a total that does not fit is refused.
template <class T>
struct Total<T, true> {
    using Result = decltype(T() + T());
    using Wide = If<(Result(-1) < 1), int64_t, uint64_t>;
    static_assert(sizeof(T) <= sizeof(Wide), "Sum adds integers of up to 64 bits: use Aggregate");

    MOVENEXT_DETAIL_INLINE void Add(Wide value) {
        if (sizeof(T) < sizeof(Wide)) return void(low += static_cast<uint64_t>(value));
#if MOVENEXT_DETAIL_GNU
        Wide sum = 0;
        if (MOVENEXT_DETAIL_UNLIKELY(__builtin_add_overflow(static_cast<Wide>(low), value, &sum)))
            carries += value > 0 ? 1 : -1;
#else
        const auto sum = static_cast<Wide>(low + static_cast<uint64_t>(value));
        if ((value > 0) != (sum > static_cast<Wide>(low))) carries += value > 0 ? 1 : -1;
#endif
        low = static_cast<uint64_t>(sum);
    }

    MOVENEXT_DETAIL_INLINE Result Get() const {
        const auto sum = static_cast<Wide>(low);
        if (carries != 0 || static_cast<Wide>(static_cast<Result>(sum)) != sum) Refuse(Cause::SumOverflows);
        return static_cast<Result>(sum);
    }

    uint64_t low = 0;
    int64_t carries = 0;
};

}  // namespace detail
}  // namespace movenext

#endif
