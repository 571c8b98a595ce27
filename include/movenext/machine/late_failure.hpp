// An exception that a Fill() has put off, so that it could first return the count of what it had stored.
//
// A machine has no room for one, so it waits in a list of the process. The machine has finished, and its state is
// the key: a number below kMovedFrom.
#ifndef MOVENEXT_MACHINE_LATE_FAILURE_HPP
#define MOVENEXT_MACHINE_LATE_FAILURE_HPP

#include <movenext/support/error.hpp>

#define MOVENEXT_DETAIL_LATE_FAILURES (MOVENEXT_DETAIL_EXCEPTIONS && !MOVENEXT_FREESTANDING)

#if MOVENEXT_DETAIL_LATE_FAILURES

namespace movenext {
namespace detail {

enum : int { kFirstLateFailure = -4, kLateFailureKeys = 32000 };

struct LateFailure {
    LateFailure* next;
    int key;
    std::exception_ptr exception;
};

// Locks the list, and finds the link that holds a key, or the last.
class LateFailures {
public:
    LateFailures() {
        while (++list_.users != 1) --list_.users;
    }
    LateFailures(const LateFailures&) = delete;
    LateFailures& operator=(const LateFailures&) = delete;
    ~LateFailures() { --list_.users; }

    LateFailure*& Find(int key) {
        LateFailure** link = &list_.first;
        while (*link != nullptr && (*link)->key != key) link = &(*link)->next;
        return *link;
    }

private:
    struct Shared {
        AtomicCount users;
        LateFailure* first;
    };

    Shared& list_ = SharedRuntime().of_machines.As<Shared>();
};

// Inside a handler. Returns the machine's new state, which is `otherwise` if the exception cannot be kept.
MOVENEXT_DETAIL_COLD inline int16_t PutOffFailure(int16_t otherwise) noexcept {
    const int key = kFirstLateFailure - static_cast<int>(++SharedRuntime().last_serial % kLateFailureKeys);
    LateFailures all;
    LateFailure*& link = all.Find(key);
    if (link != nullptr) return otherwise;
    link = new (std::nothrow) LateFailure{nullptr, key, std::current_exception()};
    return link != nullptr ? static_cast<int16_t>(key) : otherwise;
}

// Does nothing if it has been thrown already.
MOVENEXT_DETAIL_COLD inline void ThrowLateFailure(int key) {
    LateFailure* found = nullptr;
    {
        LateFailures all;
        LateFailure*& link = all.Find(key);
        if (link == nullptr) return;
        found = Exchange(link, link->next);
    }
    const std::exception_ptr exception = found->exception;
    delete found;
    std::rethrow_exception(exception);
}

// For a machine that is destroyed. Unless another exception is on its way, this one would be lost in silence.
MOVENEXT_DETAIL_COLD inline void DropLateFailure(int key) noexcept {
#ifdef __cpp_lib_uncaught_exceptions
    const bool unwinding = std::uncaught_exceptions() != 0;
#else
    const bool unwinding = std::uncaught_exception();
#endif
    try {
        ThrowLateFailure(key);
    } catch (...) {
        if (!unwinding) Fatal(Cause::FailureNeverRead);
    }
}

}  // namespace detail
}  // namespace movenext

#endif

#endif
