#pragma once
#include <movenext/movenext.hpp>
using namespace movenext;

inline Task<int> Crack() {
    CO_BEGIN(Returns<int>)
    CO_YIELD(WaitForSeconds(0.5));
    CO_YIELD(Return(1234));
    CO_END
}

extern ValueEvent<std::string> noise;
extern Channel<int> loot;
Routine Thief();
Routine Guard(AsyncResult<int> call);
