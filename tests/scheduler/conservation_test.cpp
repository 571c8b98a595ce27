// Owners, races, channels, events, periodics, pauses and slow clean-ups, all at once and at random. It needs no model:
// it checks that nothing is lost, doubled or run too late.
#include <algorithm>
#include <cstdlib>
#include <random>
#include <set>
#include <vector>

#include "common/counting_allocator.hpp"
#include "world.hpp"

using namespace movenext;
using namespace testing;

#if MOVENEXT_DETAIL_EXCEPTIONS

namespace {

using Parcel = std::unique_ptr<int>;

struct Ledger {
    std::set<const void*> living;
    std::multiset<int> made, accounted;  // parcels: each is received, kept by its sender, or left in a channel
    int open_tries = 0;
    int raised = 0, heard = 0;
    int beats = 0;
    int late_steps = 0;  // on an owner that has gone
    int out_of_order = 0;
};

struct Depot : Behaviour {
    explicit Depot(Ledger& its_ledger) : ledger(its_ledger) { ledger.living.insert(this); }
    ~Depot() override { ledger.living.erase(this); }
    Ledger& ledger;
};

class Town {
public:
    explicit Town(unsigned seed) : random_(seed) {
        scheduler_->SetErrorHandler([this](const ErrorReport& report) { causes.insert(report.cause); });
    }

    void Play(int frames) {
        steady_ = scheduler_->StartCoroutine(Steady());
        for (int frame = 0; frame < frames; ++frame) {
            Act();
            Act();
            scheduler_->Tick(0.02);
            for (Channel<Parcel>& channel : channels_) most_held = std::max(most_held, channel.Size());
        }
        quiet_ = true;
        scheduler_->Tick(0);
        steady_survived = !steady_.IsDone();
    }

    void Close() {
        quiet_ = true;
        scheduler_.reset();
        for (Channel<Parcel>& channel : channels_) {
            for (Parcel left; channel.TryReceive(left);) ledger.accounted.insert(*left);
        }
    }

    Ledger ledger;
    std::set<Cause> causes;
    std::size_t most_held = 0;
    bool steady_survived = false;

private:
    std::size_t Below(std::size_t end) { return random_() % end; }

    void Act() try {
        if (quiet_) return;
        WeakRef<Depot>& depot = depots_[Below(3)];
        Coroutine& handle = handles_[Below(12)];
        const std::size_t roll = Below(20);
        if (roll < 8 && handle.IsDone()) {
            Routine work = Work(2);
            handle = depot && roll < 5 ? depot->StartCoroutine(std::move(work))
                                       : scheduler_->StartCoroutine(std::move(work));
        }
        if (roll == 8) handle.Stop();
        if (roll == 9) handle.Pause();
        if (roll == 10 || roll == 11) handle.Resume();
        if (roll == 12 && depot) depot->SetPaused(!depot->IsPaused());
        if (roll == 13 && depot) Below(2) == 0 ? depot->Destroy() : depot->StopAllCoroutines();
        if (roll == 14 && !depot) depot = scheduler_->Create<Depot>(ledger);
        if (roll >= 15) bell_.Raise(++ledger.raised);
    } catch (const Error& error) {
        causes.insert(error.Why());
    }

    // It is never disturbed, so it must get every raise and every beat.
    Routine Steady() {
        Periodic beat(0.1);
        int value = 0;
        std::size_t winner = 0;
        CO_BEGIN(Yield, this, beat, value, winner)
        for (;;) {
            CO_YIELD(WhenAny(WaitForFrames(3), bell_.Into(value), beat).Into(winner));
            if (winner == 1 && value != ++ledger.heard) ++ledger.out_of_order;
            if (winner == 2) ++ledger.beats;
        }
        CO_END
    }

    Yield AnyWait(int depth) {
        const WeakRef<Depot>& depot = depots_[Below(3)];
        switch (Below(depth > 0 ? 10 : 4)) {
        case 0:
            return nullptr;
        case 1:
            return WaitForSeconds(0.02 * static_cast<double>(Below(4)));
        case 2:
            return bell_;
        case 3:
            return WaitForEndOfFrame();
        case 4:
            return Work(depth - 1);
        case 5:
            return depot ? Visit(*depot, depth - 1) : Work(depth - 1);
        case 6:
            return Send(depth - 1);
        case 7:
            return Receive(depth - 1);
        default: {
            Yield first = AnyWait(depth - 1);
            Yield second = AnyWait(depth - 1);
            if (Below(2) == 0) return WhenAny(std::move(first), std::move(second));
            return WhenAll(std::move(first), std::move(second));
        }
        }
    }

    Routine Work(int depth) {
        int turns = 0;
        CO_BEGIN(Yield, this, depth, turns)
        ++ledger.open_tries;
        CO_TRY {
            for (turns = 0; turns < 4; ++turns) {
                Act();
                CO_YIELD(turns == 0 ? Send(depth) : turns == 1 ? Receive(depth) : AnyWait(depth));
            }
        } CO_CATCH(const Error&) {
            CO_YIELD(AnyWait(0));
        } CO_FINALLY {
            --ledger.open_tries;
            if (Below(3) == 0) CO_YIELD(WithTimeout(AnyWait(depth), 0.1));
        } CO_END_TRY
        CO_END
    }

    Routine Visit(Depot& depot, int depth) {
        CO_BEGIN(Yield, this, CO_REF(depot), depth)
        CO_TRY {
            CO_YIELD(AnyWait(depth));
            Act();
            CO_YIELD(nullptr);
        } CO_FINALLY {
            if (ledger.living.count(&depot) == 0) ++ledger.late_steps;
        } CO_END_TRY
        CO_END
    }

    // NOLINTBEGIN(bugprone-use-after-move): the parcel comes back
    Routine Send(int depth) {
        Parcel parcel;
        bool sent = false;
        Yield rival;
        CO_BEGIN(Yield, this, depth, parcel, sent, rival)
        rival = AnyWait(depth);
        parcel.reset(new int(++parcels_));
        ledger.made.insert(*parcel);
        CO_TRY {
            if (Below(2) == 0) {
                CO_YIELD(channels_[Below(3)].Send(std::move(parcel), sent));
            } else {
                CO_YIELD(WhenAny(channels_[Below(3)].Send(std::move(parcel), sent), std::move(rival)));
            }
        } CO_FINALLY {
            if (parcel && !sent) ledger.accounted.insert(*parcel);
        } CO_END_TRY
        CO_END
    }
    // NOLINTEND(bugprone-use-after-move)

    // It counts a parcel only on the line after its wait.
    Routine Receive(int depth) {
        Parcel parcels[2];
        CO_BEGIN(Yield, this, depth, parcels)
        if (Below(2) == 0) {
            CO_YIELD(WhenAny(AnyWait(depth), channels_[Below(3)].Receive(parcels[0]),
                             channels_[Below(3)].Receive(parcels[1])));
        } else {
            CO_YIELD(channels_[Below(3)].Receive(parcels[0]));
        }
        for (const Parcel& parcel : parcels) {
            if (parcel) ledger.accounted.insert(*parcel);
        }
        CO_END
    }

    std::mt19937 random_;
    bool quiet_ = false;
    int parcels_ = 0;
    Channel<Parcel> channels_[3] = {Channel<Parcel>(0), Channel<Parcel>(1), Channel<Parcel>(3)};
    ValueEvent<int> bell_;
    WeakRef<Depot> depots_[3];
    Coroutine handles_[12];
    Coroutine steady_;
    std::unique_ptr<Scheduler> scheduler_{new Scheduler};
};

void CheckAllEnded(const Ledger& ledger) {
    REQUIRE(ledger.open_tries == 0);
    REQUIRE(ledger.late_steps == 0);
    REQUIRE(ledger.living.empty());
}

}  // namespace

TEST_CASE("where features meet, no item, raise, beat or finally block is lost") {
    const char* const seeds = std::getenv("MOVENEXT_SEEDS");  // NOLINT(concurrency-mt-unsafe)
    const CountingAllocator memory;
    std::size_t parcels = 0;
    for (unsigned seed = 0; seed < (seeds != nullptr ? std::stoul(seeds) : 150); ++seed) {
        CAPTURE(seed);
        Town town(seed);
        town.Play(200);
        town.Close();
        CheckAllEnded(town.ledger);
        REQUIRE(town.steady_survived);
        REQUIRE(town.ledger.heard == town.ledger.raised);
        REQUIRE(town.ledger.out_of_order == 0);
        REQUIRE(town.ledger.beats == 40);
        REQUIRE(town.ledger.accounted == town.ledger.made);
        REQUIRE(town.most_held <= 3);
        for (const Cause expected : {Cause::OwnerDestroyed, Cause::CleanUpCutShort, Cause::TimedOut})
            town.causes.erase(expected);
        REQUIRE(town.causes.empty());
        parcels += town.ledger.made.size();
    }
    CHECK(parcels > 1000);
    CHECK(memory.BytesInUse() == 0);
}

TEST_CASE("whichever allocation fails there, nothing aborts or leaks") {
    CountingAllocator memory;
    for (const bool for_good : {false, true}) {
        for (unsigned seed = 0; seed < 2; ++seed) {
            bool refused = true;
            for (std::size_t nth = 1; refused; ++nth) {
                CAPTURE(seed);
                CAPTURE(nth);
                {
                    Town town(seed);
                    memory.Refuse(nth, for_good);
                    town.Play(20);
                    town.Close();
                    refused = memory.StopRefusing();
                    CheckAllEnded(town.ledger);
                }
                REQUIRE(memory.BytesInUse() == 0);
            }
        }
    }
}

#endif
