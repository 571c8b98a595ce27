#include <iostream>
#include <movenext/movenext.hpp>
using namespace movenext;

Routine Download() {
    CO_BEGIN(Yield)
    CO_TRY {
        CO_YIELD(WaitForSeconds(5));
        std::cout << "done\n";
    } CO_FINALLY {
        std::cout << "closed\n";
    } CO_END_TRY
    CO_END
}

Routine Load() {
    CO_BEGIN(Yield)
    CO_TRY {
        CO_YIELD(WithTimeout(Download(), 1));
    } CO_CATCH(const Error&) {
        CO_YIELD(WaitForSeconds(0.5));
    } CO_END_TRY
    CO_END
}

int main() {
    Scheduler scheduler;
    scheduler.StartCoroutine(Load());
    for (int i = 0; i < 8; ++i) {
        scheduler.Tick(0.25);
    }
}
