// The program frees machines, and the library takes blocks of the same sizes for waits that the program then reads.
#include <array>
#include <movenext/movenext.hpp>

namespace {

using namespace movenext;

template <size_t Words>
void FreeMachines() {
    Routine (*const make)(std::array<void*, Words>) = [](std::array<void*, Words> words) -> Routine {
        CO_BEGIN(Yield, words)
        CO_YIELD(nullptr);
        CO_END
    };
    const Routine freed[] = {make({}), make({}), make({})};
    FreeMachines<Words - 1>();
}
template <>
void FreeMachines<0>() {}

Routine Race(Event& event) {
    CO_BEGIN(Yield, CO_REF(event))
    CO_TRY {
        CO_YIELD(WhenAny(event, WaitForSeconds(1)));
    } CO_CATCH(...) {  // g++ with ASan must not warn of this shape
        CO_YIELD(nullptr);
        throw;
    } CO_END_TRY
    CO_END
}

}  // namespace

int main() {
    Scheduler scheduler;
    Event event;
    FreeMachines<40>();
    const Coroutine waiter = scheduler.StartCoroutine(Race(event));
    event.Raise();
    scheduler.Tick(0.02);
    return waiter.Status() == CoroutineStatus::Completed ? 0 : 1;
}
