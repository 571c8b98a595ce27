#include <stdexcept>

#include "../heist.hpp"

Routine Thief() {
    int code = 0;
    CO_BEGIN(Yield, code)
    CO_YIELD(Crack().Into(code));
    CO_YIELD(loot.Send(code));
    CO_TRY {
        CO_YIELD(nullptr);
        throw std::runtime_error("tripped");
    } CO_CATCH(const std::exception&) {
        noise.Raise("crash");
        loot.Close();
    } CO_END_TRY
    CO_END
}
