// The scheduler assumes that its records are consistent, so a load checks here each rule that a file could break.
#ifndef MOVENEXT_SAVE_CONSISTENCY_HPP
#define MOVENEXT_SAVE_CONSISTENCY_HPP

#include <movenext/save/json.hpp>
#include "../snapshot/installation.hpp"

namespace movenext {
namespace detail {

// What a save says of a coroutine, apart from its wait.
struct WaitContext {
    bool queued;
    bool is_part;     // it is a branch of a race
    bool has_parts;   // it waits for a race that has live branches
    bool is_offered;  // its channel has reserved something for it, or has finished with it
};

// Removes from `saved` each wait that a coroutine in this Place cannot have.
void DropStrayWaits(Json& saved, const CoroutineImage& image, bool is_part);
// `parts` are the coroutines of the branches that have not ended, in order.
void CheckRace(Race& race, const CoroutineImage& waiter, const std::vector<const CoroutineImage*>& parts,
               const Installation& installation);
// False if the wait, the place and the queue disagree. This also gives the wait what the scheduler will expect of it.
bool CheckWait(const CoroutineImage& image, Request& request, WaitContext context);

}  // namespace detail
}  // namespace movenext

#endif
