// Destroying machines without running their finally blocks, as for copies that have never run.
#ifndef MOVENEXT_REGIONS_SKIP_FINALLY_HPP
#define MOVENEXT_REGIONS_SKIP_FINALLY_HPP

#include <movenext/support/allocator.hpp>

namespace movenext {
namespace detail {

#if !MOVENEXT_FREESTANDING

MOVENEXT_DETAIL_INLINE bool& SkipsFinallyBlocks(ThreadState& thread = ThisThread()) {
    return thread.of_machines.As<bool>();
}

// While this lives, it decides whether the machines that its thread destroys skip their finally blocks.
class SkipFinallyBlocks {
public:
    explicit SkipFinallyBlocks(bool skip = true, ThreadState& thread = ThisThread())
        : skips_(SkipsFinallyBlocks(thread)), before_(Exchange(skips_, skip)) {}
    SkipFinallyBlocks(const SkipFinallyBlocks&) = delete;
    SkipFinallyBlocks& operator=(const SkipFinallyBlocks&) = delete;
    ~SkipFinallyBlocks() { skips_ = before_; }

private:
    bool& skips_;
    const bool before_;
};

#endif

}  // namespace detail
}  // namespace movenext

#endif
