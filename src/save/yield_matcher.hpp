// Finds a saved yield in a routine that has changed. docs/patching.md gives the rule.
#ifndef MOVENEXT_SAVE_YIELD_MATCHER_HPP
#define MOVENEXT_SAVE_YIELD_MATCHER_HPP

#include "outline.hpp"

namespace movenext {
namespace detail {

class YieldMatcher {
public:
    YieldMatcher(const Outline& old, const Outline& now);

    // The position in `now` of the yield at this position in `old`, or kNoMatch.
    size_t Identify(size_t position) const { return matches_[position]; }
    // Whether `now` has any yield with the same name or text as the old yield at this position.
    bool HasCandidate(size_t position) const { return !old_[position]->now.empty(); }

    // The old position of a yield that was on one side of this yield, and is now on the other; or kNoMatch.
    size_t FindReordered(size_t position) const;

    enum : size_t { kNoMatch = ~size_t{0} };

private:
    // The positions of the yields that look alike: by name if both versions have it, and otherwise by text.
    struct Candidates {
        bool IsUnique() const { return old.size() == 1 && now.size() == 1; }

        std::vector<size_t> old;
        std::vector<size_t> now;
    };
    struct Interval {
        size_t begin;
        size_t end;
    };

    void MatchBetweenLandmarks(const Candidates& candidates, size_t position, size_t new_count);
    void MatchWithin(const Candidates& candidates, Interval old, Interval now);

    std::map<std::string, Candidates> by_key_;
    std::vector<const Candidates*> old_;
    std::vector<size_t> landmarks_;  // the old positions of the yields that are unique in both versions
    std::vector<size_t> matches_;
    std::vector<bool> tried_;
};

}  // namespace detail
}  // namespace movenext

#endif
