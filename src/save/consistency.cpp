// The checks that a loaded coroutine's wait, place and queue agree.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_EXCEPTIONS

#include "consistency.hpp"

namespace movenext {
namespace detail {
namespace {

void CheckListener(const Wait& wait) {
    if (wait.Type() != WaitType::Event) return;
    const auto& listener = static_cast<const Listener&>(wait);
    if (listener.stage == Listener::Stage::Woken && listener.count == 0) RefuseDamaged("a waiter is woken by no raise");
}

}  // namespace

void DropStrayWaits(Json& saved, const CoroutineImage& image, bool is_part) {
    const bool lost = (image.flags & Record::kLost) != 0;
    const bool waits = !lost && image.place == Place::Elsewhere;
    const bool woken = !lost && image.place == Place::Woken;
    const std::pair<const char*, bool> allowed[] = {{"frames", !lost && image.place == Place::Polled},
                                                    {"race", lost || waits || woken || image.place == Place::NextFrame},
                                                    {"join", waits || woken},
                                                    {"event", lost || waits || woken},
                                                    {"receive", waits || woken},
                                                    {"send", waits || woken},
                                                    {"destruction", waits},
                                                    {"beat", lost || (is_part && IsTimer(image.place))},
                                                    {"fails", woken}};
    for (const auto& key : allowed) {
        Json* const stray = key.second ? nullptr : Find(saved, key.first);
        if (stray == nullptr) continue;
        const Document dropped(std::move(*stray));
        saved.erase(key.first);
    }
}

void CheckRace(Race& race, const CoroutineImage& waiter, const std::vector<const CoroutineImage*>& parts,
               const Installation& installation) {
    NotNull(waiter.record->MakeExtras());
    if (race.kind == RaceKind::Timeout && race.Size() != 2) RefuseDamaged("a timeout does not have two parts");
    auto part = parts.begin();
    for (const Branch& branch : race) {
        if (branch.coroutine.IsDone()) continue;
        const uint8_t flags = (*part++)->flags;
        const bool has_lost = race.over && &branch != race.deciding_branch;
        const bool cleans_up = (flags & (Record::kStopping | Record::kInCleanUp)) != 0;
        if ((flags & Record::kLost) != 0 ? !has_lost : has_lost && !cleans_up)
            RefuseDamaged("a branch does not belong to its race");
    }
    for (OfferedWait& held : race.held) {
        CheckListener(held);
        const auto is_reserved = [&held](const std::pair<ChannelWait*, ChannelWait::Stage>& each) {
            return each.first == &held && each.second == ChannelWait::Stage::Reserved;
        };
        if (held.Type() == WaitType::Send &&
            std::none_of(installation.stages.rbegin(), installation.stages.rend(), is_reserved))
            RefuseDamaged("a race holds a send that has no room");
    }
}

bool CheckWait(const CoroutineImage& image, Request& request, WaitContext context) {
    const bool queued = context.queued;
    const bool paused = (image.flags & (Record::kPaused | Record::kOwnerPaused)) != 0;
    if (request.GetWait() != nullptr) CheckListener(*request.GetWait());
    const auto* const join = request.FindWait<JoinWait>();
    const bool joins = join != nullptr && !join->target.IsDone();
    if (joins) NotNull(RecordOf(join->target)->MakeExtras());
    if ((image.flags & Record::kLost) != 0) return image.place == Place::Woken && (queued || context.is_part);
    // An ending coroutine is in no queue, whatever its place, until the parts of its race have cleaned up.
    if ((image.flags & Record::kEnding) != 0)
        return (image.flags & Record::kStopping) != 0 && context.has_parts && request.FindWait<Race>()->over && !queued;
    switch (image.place) {
    case Place::GameTimer:
    case Place::RealTimer:
        if (request.GetKind() == Kind::NextFrame)
            request = Request(image.place == Place::GameTimer ? Kind::GameTimer : Kind::RealTimer, image.deadline);
        return !queued || (!paused && image.deadline <= 2 * kEndOfTime);
    case Place::Polled:
        return request.FindWait<FramesWait>() != nullptr && queued != paused;
    case Place::Elsewhere:
        if (const ChannelWait* const offer = ChannelWait::In(request))
            return !context.is_offered && offer->channel.handles != 0 &&
                   (offer->sends ? queued || paused : queued != paused);
        if (request.FindWait<Race>() != nullptr) return context.has_parts && !queued;
        return queued && (joins || request.FindWait<Listener>() != nullptr || request.FindWait<Lifetime>() != nullptr);
    default:
        return image.place != Place::Async && image.place != Place::Pending && !context.has_parts && !joins &&
               queued != paused;
    }
}

}  // namespace detail
}  // namespace movenext

#endif
