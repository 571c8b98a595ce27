// Lets a wait learn that an object which it has borrowed has been destroyed.
#ifndef MOVENEXT_SCHEDULER_WATCHED_HPP
#define MOVENEXT_SCHEDULER_WATCHED_HPP

#include <movenext/scheduler/list.hpp>

namespace movenext {
namespace detail {

// A member of the object. A copy of the object has no watchers, and assignment keeps those that it had.
class Watched {
public:
    Watched() = default;
    Watched(const Watched& /*other*/) noexcept {}
    Watched& operator=(const Watched& /*other*/) noexcept { return *this; }  // NOLINT(*-self-assignment)
    ~Watched() {
        while (watchers_.Linked()) watchers_.next->Unlink();
    }

private:
    friend class Watcher;
    mutable ListLink watchers_;
};

class Watcher {
public:
    Watcher() = default;
    ~Watcher() { link_.Unlink(); }

    void Watch(const Watched& object) {
        link_.Unlink();
        link_.LinkBefore(object.watchers_);
    }
    bool IsAlive() const { return link_.Linked(); }

private:
    ListLink link_;
};

}  // namespace detail
}  // namespace movenext

#endif
