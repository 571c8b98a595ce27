// The Behaviours that a load creates, until it is known to succeed.
#ifndef MOVENEXT_SAVE_POPULATION_HPP
#define MOVENEXT_SAVE_POPULATION_HPP

#include "state_list.hpp"

namespace movenext {
namespace detail {

// Their constructors and destructors run on copies of the listed variables, so a count that they keep does not move.
class ProvisionalBehaviours {
public:
    explicit ProvisionalBehaviours(StateList& state) : state_(state) {
        state.core.owners.suppress_notifications = true;
    }
    ProvisionalBehaviours(const ProvisionalBehaviours&) = delete;
    ProvisionalBehaviours& operator=(const ProvisionalBehaviours&) = delete;
    // Destroys them, unless Commit() has been called.
    ~ProvisionalBehaviours();

    // Creates those of the ids that name an added class, and adds them to the list.
    void Create(Scheduler& scheduler, const Json& ids);
    void Commit() { first_serial_ = 0, state_.core.owners.suppress_notifications = false; }

private:
    StateList& state_;
    Journal copies_;
    uint64_t first_serial_ = 0;
};

}  // namespace detail
}  // namespace movenext

#endif
