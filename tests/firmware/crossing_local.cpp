// With CROSS, this must not compile even under -fpermissive -w: `local` would be garbage after the yield.
#include <movenext/iterators.hpp>

movenext::InplaceEnumerator<int, 32> Twice(int value) {
    CO_BEGIN(int, value)
#ifdef CROSS
    int local = value;
    CO_YIELD(local);
    value = local;
#endif
    CO_YIELD(value);
    CO_END
}
