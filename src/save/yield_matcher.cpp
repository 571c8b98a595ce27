// Matches the yields of two versions of a routine. The yields that are unique in both are the landmarks.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include <algorithm>
#include "yield_matcher.hpp"

namespace movenext {
namespace detail {

YieldMatcher::YieldMatcher(const Outline& old, const Outline& now)
    : matches_(old.yields.size(), kNoMatch), tried_(old.yields.size()) {
    const auto key_of = [](const Outline::YieldSite& yield, const Outline& other) {
        return other.Named(yield.name) != nullptr ? "name " + yield.name : "text " + yield.text;
    };
    for (size_t i = 0; i < now.yields.size(); ++i) by_key_[key_of(now.yields[i], old)].now.push_back(i);
    for (size_t i = 0; i < old.yields.size(); ++i) {
        Candidates& candidates = by_key_[key_of(old.yields[i], now)];
        candidates.old.push_back(i);
        old_.push_back(&candidates);
    }
    for (size_t i = 0; i < old_.size(); ++i) {
        if (old_[i]->IsUnique()) landmarks_.push_back(i);
    }
    for (size_t i = 0; i < old_.size(); ++i) {
        if (now.Named(old.yields[i].name) != nullptr) {
            matches_[i] = old_[i]->now.front();
        } else if (!tried_[i]) {
            MatchBetweenLandmarks(*old_[i], i, now.yields.size());
        }
    }
}

size_t YieldMatcher::FindReordered(size_t position) const {
    for (const size_t other : landmarks_) {
        if (other != position && (other < position) != (old_[other]->now.front() < matches_[position])) return other;
    }
    return kNoMatch;
}

// A yield must still stand between the same two landmarks, or else steps have changed places.
void YieldMatcher::MatchBetweenLandmarks(const Candidates& candidates, size_t position, size_t new_count) {
    Interval old = {0, old_.size()};
    Interval now = {0, new_count};
    const auto from = std::lower_bound(landmarks_.begin(), landmarks_.end(), position);
    const auto after = std::upper_bound(from, landmarks_.end(), position);
    if (from != landmarks_.begin()) {
        old.begin = from[-1] + 1;
        now.begin = old_[from[-1]]->now.front() + 1;
    }
    if (after != landmarks_.end()) {
        old.end = *after;
        now.end = old_[*after]->now.front();
    }
    MatchWithin(candidates, old, now);
}

void YieldMatcher::MatchWithin(const Candidates& candidates, Interval old, Interval now) {
    const auto within = [](const std::vector<size_t>& all, Interval interval) {
        const auto first = std::lower_bound(all.begin(), all.end(), interval.begin);
        std::vector<size_t> inside(first, std::lower_bound(first, all.end(), interval.end));
        return inside;
    };
    const std::vector<size_t> before = within(candidates.old, old);
    const std::vector<size_t> after = within(candidates.now, now);
    for (const size_t position : before) tried_[position] = true;
    if (before.size() != after.size()) return;

    // If one gap between them has grown and another has shrunk, the yields may have stayed and their texts moved:
    // waits of 1 and 2 seconds may have been retuned to 2 and 3.
    bool grown = false;
    bool shrunk = false;
    for (size_t i = 0; i <= before.size(); ++i) {
        const size_t old_gap = (i < before.size() ? before[i] : old.end) - (i > 0 ? before[i - 1] + 1 : old.begin);
        const size_t new_gap = (i < after.size() ? after[i] : now.end) - (i > 0 ? after[i - 1] + 1 : now.begin);
        grown |= new_gap > old_gap;
        shrunk |= new_gap < old_gap;
    }
    if (grown && shrunk) return;
    for (size_t i = 0; i < before.size(); ++i) matches_[before[i]] = after[i];
}

}  // namespace detail
}  // namespace movenext

#endif
