// Which coroutines cannot go on unless something is resumed, rescaled or stopped.
#ifndef MOVENEXT_INSPECT_STUCK_WAITS_HPP
#define MOVENEXT_INSPECT_STUCK_WAITS_HPP

#include <movenext/scheduler/core.hpp>

#if !MOVENEXT_FREESTANDING

#include <string>
#include <unordered_map>
#include <vector>

namespace movenext {
namespace detail {

// An event, a channel or a condition is taken to be able to end a wait at any time.
class StuckWaits {
public:
    explicit StuckWaits(Core& core);

    // Why the coroutine cannot go on, or empty if it can.
    std::string Why(const Record& record) const;

private:
    struct Entry {
        size_t lacks = 0;  // how many more of the coroutines that it waits for must be able to end
        const char* own_reason = nullptr;
        const Record* held_by = nullptr;  // an awaited coroutine that is stuck outside any cycle
        std::vector<const Record*> waiters;
    };

    void Add(const Record& record);

    std::unordered_map<const Record*, Entry> entries_;
};

}  // namespace detail
}  // namespace movenext

#endif

#endif
