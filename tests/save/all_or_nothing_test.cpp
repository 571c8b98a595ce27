// A restore or a load that fails changes nothing, wherever it fails.
#include "common/counting_allocator.hpp"
#include "keeping.hpp"

using namespace movenext;
using testing::KeptGame;

namespace {
namespace failing {

int copies_left = -1;

// The constructors here are written out, since with g++ 7 a defaulted one may be noexcept though it allocates.
struct Fragile {
    Fragile() : text(40, 'x') {}
    Fragile(const Fragile& other) : text(other.text) {
        if (copies_left < 0) return;
        if (copies_left-- == 0) throw std::runtime_error("cannot copy");
    }
    Fragile(Fragile&&) noexcept = default;
    Fragile& operator=(const Fragile& other) { return *this = Fragile(other); }
    Fragile& operator=(Fragile&&) noexcept = default;
    ~Fragile() = default;

    std::string text;
};
void to_json(nlohmann::json& json, const Fragile& value) { json = value.text; }
void from_json(const nlohmann::json& json, Fragile& value) { value = Fragile(value), json.get_to(value.text); }

struct Mine : Behaviour {
    Mine() : purse(std::make_shared<int>(0)) {}
    template <class Keep>
    void Members(Keep& keep) {
        keep("ore", ore);
        keep("sign", sign);
        keep("carts", carts);
        keep("bell", bell);
        keep("purse", purse);
        keep("digging", digging);
    }
    void Start() override {
        digging = StartCoroutine(Dig(ore["iron"]));
        StartCoroutine(Haul());
    }

    Routine Dig(int& amount) {
        Fragile tool;
        CO_BEGIN_WITH(Saveable, Yield, this, CO_REF(amount), tool)
        for (;;) {
            CO_FOREACH(each, std::vector<int>{1, 2}) {
                CO_YIELD(WhenAll(carts.Send(sign), WaitForFrames(each)));
                amount += each;
                sign.text += 'y';
                bell.Raise(amount);
            }
        }
        CO_END
    }
    Routine Haul() {
        Fragile load;
        int rung = 0;
        CO_BEGIN_WITH(Saveable, Yield, this, load, rung)
        for (;;) {
            CO_YIELD(WhenAny(bell.Into(rung), digging));
            CO_YIELD(carts.Receive(load));
            *purse += rung;
        }
        CO_END
    }

    std::map<std::string, int> ore;
    Fragile sign;
    Channel<Fragile> carts{2};
    ValueEvent<int> bell;
    std::shared_ptr<int> purse;
    Coroutine digging;
};

struct Mines : KeptGame {
    explicit Mines(bool by_snapshot) {
        save.AddClass<Mine>("mine");
        save.AddObject("home", scheduler.Create<Mine>());
        save.AddVariable("mines", mines);
        save.AddVariable("notice", notice);
        mines.emplace_back(scheduler.Create<Mine>());
        Run(4);
        kept = save.SaveText();
        if (by_snapshot) snapshot.reset(new Snapshot(save));
        mines[0]->Destroy();
        mines.assign(1, scheduler.Create<Mine>());
        notice.text = "later";
        Run(3);
    }
    void BringBack() { snapshot != nullptr ? snapshot->Restore(scheduler) : void(save.LoadText(kept)); }
    std::string Future() { return Run(3), save.SaveText(); }

    std::vector<WeakRef<Mine>> mines;
    Fragile notice;
    std::string kept;
    std::unique_ptr<Snapshot> snapshot;
};

// `arm(n)` makes the n-th of something fail, and `disarm()` says whether that happened.
void FailAtEachPoint(const std::function<void(size_t)>& arm, const std::function<bool()>& disarm) {
    for (const bool by_snapshot : {true, false}) {
        CAPTURE(by_snapshot);
        const std::string unchanged = Mines(by_snapshot).Future();
        Mines whole(by_snapshot);
        whole.BringBack();
        const std::string changed = whole.Future();
        size_t point = 0;
        for (bool failed = true; failed;) {
            ++point;
            CAPTURE(point);
            Mines game(by_snapshot);
            bool threw = false;
            arm(point);
            try {
                game.BringBack();
            } catch (const std::exception&) {
                threw = true;
            }
            failed = disarm();
            REQUIRE(game.Future() == (threw ? unchanged : changed));
        }
        CHECK(point > 3);
    }
}

TEST_CASE("a restore or a load is all or nothing, whichever copy of a user's value throws") {
    FailAtEachPoint([](size_t nth) { copies_left = static_cast<int>(nth) - 1; },
                    [] { return detail::Exchange(copies_left, -1) < 0; });
}

TEST_CASE("a restore or a load is all or nothing, whichever allocation of the library's fails") {
    testing::CountingAllocator allocator;
    FailAtEachPoint([&](size_t nth) { allocator.Refuse(nth, true); }, [&] { return allocator.StopRefusing(); });
    CHECK(allocator.BytesInUse() == 0);
}

TEST_CASE("a restore or a load is all or nothing, whichever call of operator new fails") {
    size_t last = 0;
    FailAtEachPoint([&](size_t nth) { last = testing::HeapAllocations() + nth, testing::FailHeapAllocation(nth); },
                    [&] { return testing::FailHeapAllocation(0), testing::HeapAllocations() >= last; });
}

Routine ReadsItsOwnChannel() {
    Channel<int> channel;
    int item = 0;
    CO_BEGIN_WITH(Saveable, Yield, channel, item)
    CO_YIELD(channel.Receive(item));
    CO_END
}

Routine WaitsForBell(Event* bell) {
    CO_BEGIN_WITH(Cloneable, Yield, bell)
    CO_YIELD(*bell);
    CO_END
}

TEST_CASE_FIXTURE(testing::KeptGame, "a refused restore leaves a routine's channel where a save can find it") {
    std::unique_ptr<Event> bell(new Event);
    Start(ReadsItsOwnChannel());
    const Coroutine listener = Start(WaitsForBell(bell.get()));
    const Snapshot snapshot(scheduler);
    listener.Stop();
    bell.reset();
    const std::string before = save.SaveText();
    testing::CheckRefused(Cause::CannotRestore, "has been destroyed", [&] { snapshot.Restore(scheduler); });
    CHECK(save.SaveText() == before);
}

}  // namespace failing
}  // namespace
