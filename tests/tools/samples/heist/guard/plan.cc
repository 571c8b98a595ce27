#include "../heist.hpp"

static Routine Sleep() {
    CO_BEGIN(Yield)
    CO_TRY {
        CO_YIELD(WaitForSeconds(60));
    } CO_FINALLY {
    } CO_END_TRY
    CO_END
}

Routine Guard(AsyncResult<int> call) {
    CO_BEGIN(Yield, call)
    CO_YIELD(WhenAny(Sleep(), noise));
    CO_YIELD(WaitForSeconds(1));
    call.Complete(911);
    CO_END
}
