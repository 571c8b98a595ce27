// What each wait consists of. The keys are those of docs/save-format.md.
#include <movenext/support/config.hpp>

#if !MOVENEXT_FREESTANDING

#include <movenext/scheduler/waits/polled.hpp>
#include "archive.hpp"

namespace movenext {
namespace detail {
namespace {

using Referent = Archive::Referent;
using Stage = ChannelWait::Stage;

constexpr const char* kRaceNames[] = {"WhenAll", "WhenAny", "WithTimeout"};
constexpr const char* kStageNames[] = {"Waiting", "Reserved", "Held"};

// There is a function for each kind of wait, which returns true if the wait is of that kind. The function has then
// stored the wait, or put the loaded wait in `request`.
class WaitTransfer {
public:
    WaitTransfer(Archive& archive, Request& request, bool waits)
        : archive_(archive), request_(request), waits_(waits) {}

    // `holder` is the race that holds the wait, if any.
    void Run(const Race* holder, bool lost) {
        if (!archive_.IsLoading()) archive_.Simplify(request_);
        if (holder != nullptr) {
            (void)(HeldReceive(*holder) || Send() || Listen() || Beat());
        } else {
            (void)(Frames() || Compose(lost) || Join() || Listen() || Receive() || Send() || Destruction() || Beat() ||
                   Failure());
        }
    }

private:
    // Whether the wait is an AnyWait. `wait` is set to it when storing, and to null when loading.
    template <class AnyWait>
    bool Has(const char* key, AnyWait*& wait) {
        wait = archive_.IsLoading() ? nullptr : request_.FindWait<AnyWait>();
        return archive_.Has(key, wait != nullptr);
    }

    template <class AnyWait>
    bool Open(const char* key, AnyWait*& wait) {
        return Has(key, wait) && (archive_.Open(key), true);
    }

    bool Close() const { return archive_.Close(), true; }

    template <class AnyWait, class... Arguments>
    void Load(AnyWait*& wait, Arguments&&... arguments) {
        if (!archive_.IsLoading()) return;
        wait = NotNull(New<AnyWait>(static_cast<Arguments&&>(arguments)...));
        request_ = Request::Owning(wait);
    }

    template <class T>
    void Reference(const char* key, T*& target, Referent referent, bool even_if_null) {
        void* untyped = target;
        if (archive_.Has(key, even_if_null || target != nullptr)) archive_.Reference(key, untyped, referent);
        target = static_cast<T*>(untyped);
    }

    bool Failure() {
        const bool fails = request_.GetKind() == Kind::Failed;
        if (!archive_.Has("fails", fails)) return false;
        Cause cause = fails ? request_.As<Cause>() : Cause();
        archive_.Name("fails", cause, kCauseNames);
        request_ = Request(Kind::Failed, cause);
        return true;
    }

    bool Frames() {
        FramesWait* wait = nullptr;
        if (!Has("frames", wait)) return false;
        Load(wait, 1);
        archive_.Integer("frames", wait->left, 1, kNever);
        return true;
    }

    bool Join() {
        JoinWait* wait = nullptr;
        if (!Open("join", wait)) return false;
        Coroutine target = wait != nullptr ? wait->target : Coroutine();
        bool any_end = wait != nullptr && wait->ignores_failure;
        archive_.Handle("target", target);
        archive_.Boolean("any_end", any_end);
        Load(wait, target, any_end);
        return Close();
    }

    bool Destruction() {
        Lifetime* lifetime = nullptr;
        if (!Has("destruction", lifetime)) return false;
        WeakRef<Behaviour> target = lifetime != nullptr && lifetime->Alive() ? lifetime->owner->behaviour : nullptr;
        archive_.Target("destruction", target);
        Lifetime* const loaded = Access::Inside(target).Get();
        if (archive_.IsLoading() && loaded != nullptr) request_ = Request::Owning(loaded->Retain());
        return true;
    }

    bool Beat() {
        BeatWait* wait = nullptr;
        if (!Open("beat", wait)) return false;
        PeriodicWait* periodic = wait != nullptr && wait->watcher.IsAlive() ? wait->periodic : nullptr;
        archive_.Beat("periodic", periodic);
        Load(wait, periodic, 0);
        archive_.Integer("due", wait->due, 0, kNever);
        return Close();
    }

    bool Listen() {
        Listener* wait = nullptr;
        if (!Open("event", wait)) return false;
        EventState* event = wait != nullptr ? wait->GetEvent() : nullptr;
        archive_.Event(event, waits_);
        Load(wait, event, nullptr);
        bool woken = wait->stage == Listener::Stage::Woken;
        archive_.Flag("woken", woken);
        archive_.Flag("delivered", wait->delivered);
        wait->stage = waits_ ? Listener::Stage::Waiting : woken ? Listener::Stage::Woken : Listener::Stage::Withdrawn;
        if (wait->stage != Listener::Stage::Withdrawn) Reference("into", wait->destination, Referent::Value, false);
        if (!waits_ && archive_.Has("raises", wait->count != 0)) Raises(*wait);
        return Close();
    }

    // The order of a raise is stored as its age: how many raises have come since.
    void Raises(Listener& wait) {
        constexpr uint64_t kOldest = 0xFFFFFFFF;
        const uint64_t last = archive_.core.runner.last_raise;
        size_t count = wait.count;
        archive_.OpenList("raises", count);
        ListLink* next = wait.raises.next;
        for (; count != 0; --count) {
            const Item* raised = archive_.IsLoading() ? nullptr : static_cast<Item*>(Exchange(next, next->next));
            uint64_t age = raised != nullptr ? (std::min)(last - raised->order, uint64_t{kOldest}) : 0;
            archive_.Open(nullptr);
            archive_.Count("age", age, kOldest);
            archive_.Payload("value", raised, wait.raises);
            archive_.Close();
            if (!archive_.IsLoading()) continue;
            static_cast<Item*>(wait.raises.previous)->order = last - age;
            ++wait.count;
        }
        archive_.Close();
    }

    template <class AnyWait, class... Arguments>
    void Channel(AnyWait*& wait, Arguments... arguments) {
        Ref<ChannelState> channel(wait != nullptr ? wait->channel.Retain() : nullptr);
        archive_.Channel(channel, waits_);
        Load(wait, *channel, arguments...);
    }

    void LoadStage(ChannelWait& wait, Stage stage) const {
        if (archive_.IsLoading() && stage != Stage::Waiting) archive_.installation->stages.emplace_back(&wait, stage);
    }

    bool Send() {
        SendWait* wait = nullptr;
        if (!Open("send", wait)) return false;
        Channel(wait, nullptr, nullptr, nullptr);
        Reference("origin", wait->variable, Referent::Value, false);
        Reference("sent", wait->flag, Referent::Flag, false);
        if (archive_.Has("item", wait->item.Get() != nullptr)) {
            DetachedItems loaded;
            archive_.Payload("item", wait->item.Get(), loaded);
            if (archive_.IsLoading()) wait->item.Reset(loaded.PopFront());
        }
        bool reserved = wait->Reserves();
        archive_.Flag("reserved", reserved);
        LoadStage(*wait, !wait->item ? Stage::Done : reserved ? Stage::Reserved : Stage::Waiting);
        return Close();
    }

    void ReceiveInto(ReceiveWait*& wait) {
        Channel(wait, nullptr, nullptr);
        Reference("into", wait->variable, Referent::Value, false);
        Reference("received", wait->flag, Referent::Flag, true);
    }

    bool Receive() {
        ReceiveWait* wait = nullptr;
        if (!Open("receive", wait)) return false;
        ReceiveInto(wait);
        bool reserved = wait->stage == Stage::Reserved;
        bool invited = wait->stage == Stage::Invited;
        archive_.Flag("reserved", reserved);
        archive_.Flag("invited", invited);
        LoadStage(*wait, reserved ? Stage::Reserved : invited ? Stage::Invited : Stage::Waiting);
        return Close();
    }

    bool HeldReceive(const Race& holder) {
        ReceiveWait* wait = nullptr;
        if (!Has("received", wait)) return false;
        ReceiveInto(wait);
        const Stage usual = holder.kind == RaceKind::All ? Stage::Held : Stage::Reserved;
        Stage stage = archive_.IsLoading() ? usual : wait->stage;
        if (archive_.Has("stage", stage != usual)) archive_.Name("stage", stage, kStageNames);
        LoadStage(*wait, stage);
        return true;
    }

    bool Compose(bool lost) {
        Race* race = nullptr;
        if (!Open("race", race)) return false;
        RaceKind kind = race != nullptr ? race->kind : RaceKind::All;
        size_t count = race != nullptr ? race->Size() : 0;
        archive_.Name("kind", kind, kRaceNames);
        archive_.OpenList("branches", count);
        if (archive_.IsLoading()) request_ = Request::Owning(race = NotNull(Race::Make(kind, count)));
        for (Branch& branch : *race) {
            archive_.Open(nullptr);
            archive_.Handle("coroutine", branch.coroutine);
            archive_.Handle("joined", branch.joined);
            bool finished =
                branch.finished && RecordOf(branch.coroutine) != nullptr && RecordOf(branch.coroutine)->Alive();
            archive_.Flag("finished", finished);
            if (archive_.IsLoading()) branch.finished = finished;
            archive_.Close();
            archive_.Part(branch);
        }
        archive_.Close();

        int64_t decider = race->deciding_branch != nullptr ? race->deciding_branch - race->begin() : -1;
        archive_.Integer("decider", decider, -1, static_cast<int64_t>(count) - 1);
        race->deciding_branch = decider >= 0 ? race->begin() + decider : nullptr;
        bool cancelled = race->over && decider < 0 && !lost;
        archive_.Flag("cancelled", cancelled);
        race->over = decider >= 0 || lost || cancelled;
        if (archive_.Has("awaited", race->next_to_await != 0 && race->alive != 0))
            archive_.Count("awaited", race->next_to_await, static_cast<int64_t>(count));
        if (kind == RaceKind::Any) archive_.Flag("into_int", race->outcome_is_int);
        const Referent index = race->outcome_is_int ? Referent::Int : Referent::Index;
        Reference("into", race->outcome, kind == RaceKind::Any ? index : Referent::Flag, true);
        if (archive_.Has("held", !race->held.Empty())) Held(*race);
        return Close();
    }

    void Held(Race& race) const {
        size_t count = race.held.Count();
        archive_.OpenList("held", count);
        ListLink* next = race.held.next;
        for (; count != 0; --count) {
            Request held;
            if (!archive_.IsLoading())
                held = Request::Owning(static_cast<OfferedWait*>(Exchange(next, next->next))->Retain());
            archive_.Open(nullptr);
            WaitTransfer(archive_, held, false).Run(&race, false);
            archive_.Close();
            if (archive_.IsLoading() && held.GetWait() != nullptr) race.Hold(*held.GetWait()->AsOffer());
        }
        archive_.Close();
    }

    Archive& archive_;
    Request& request_;
    bool waits_;  // the wait is not over yet
};

}  // namespace

void Transfer(Archive& archive, Request& wait, const CoroutineImage& waiter) {
    Request stored;  // which the archive may simplify
    if (!archive.IsLoading())
        wait.GetKind() == Kind::OwnedWait ? void(stored = wait.Share()) : void(stored.CopyFrom(wait));
    WaitTransfer(archive, archive.IsLoading() ? wait : stored, waiter.place == Place::Elsewhere)
        .Run(nullptr, (waiter.flags & Record::kLost) != 0);
}

void Transfer(Archive& archive, GracefulStop& stop) {
    size_t count = stop.stopping.size();
    archive.OpenList("watches", count);
    stop.stopping.resize(count);
    for (Coroutine& each : stop.stopping) archive.Handle(nullptr, each);
    archive.Close();
    archive.Target("destroys", stop.to_destroy);
}

}  // namespace detail
}  // namespace movenext

#endif
