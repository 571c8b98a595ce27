// What a save keeps of coroutines that run another owner's routine, or whose channel is paused or gone.
#include <movenext/movenext.hpp>
#include <movenext/save.hpp>

#include "common/testing.hpp"

using namespace movenext;

namespace {
namespace borrowing {

struct Ferry : Behaviour {
    Routine Carry(int passenger) {
        CO_BEGIN_WITH(Saveable, Yield, this, passenger)
        CO_TRY {
            CO_YIELD(tickets.Receive(passenger));
        } CO_FINALLY {
            *log += std::to_string(passenger);
        } CO_END_TRY
        CO_END
    }

    Channel<int> tickets;
    std::string* log = nullptr;
};

Routine BoardAfter(WeakRef<Ferry> ferry, int frames) {
    CO_BEGIN_WITH(Saveable, Yield, ferry, frames)
    CO_YIELD(WaitForFrames(frames));
    CO_YIELD(ferry->Carry(frames));
    CO_END
}

struct Harbour {
    Harbour() {
        ferry.log = &log;
        scheduler.SetErrorHandler([](const ErrorReport& /*report*/) {});
        save.AddObject("ferry", ferry);
        save.AddVariable("tickets", ferry.tickets);
        save.AddVariable("last", last);
        save.AddRoutines<Ferry>("ferry");
        save.AddRoutine("board", "BoardAfter");
    }
    void Fill() {
        for (const int frames : {3, 2, 1}) last = scheduler.StartCoroutine(BoardAfter(ferry, frames));
        for (int frame = 0; frame < 3; ++frame) scheduler.Tick(0.1);
    }

    std::string log;
    Coroutine last;
    Scheduler scheduler;
    Ferry& ferry = scheduler.Create<Ferry>();
    SaveRegistry save{scheduler};
};

TEST_CASE("after a load, an owner's end unwinds its borrowers in the order that it would have") {
    Harbour from;
    from.Fill();
    Harbour to;
    to.save.LoadText(from.save.SaveText());
    from.ferry.Destroy();
    to.ferry.Destroy();
    CHECK(from.log == "123");
    CHECK(to.log == "123");
}

TEST_CASE("a paused receiver is loaded out of the line, and rejoins it") {
    Harbour from;
    from.Fill();
    from.last.Pause();
    Harbour to;
    to.save.LoadText(from.save.SaveText());
    for (const int ticket : {7, 8, 9}) CHECK(to.ferry.tickets.TrySend(ticket));
    to.scheduler.Tick(0.1);
    CHECK(to.log == "78");
    to.last.Resume();
    to.scheduler.Tick(0.1);
    CHECK(to.log == "789");
}

struct Kiosk : Behaviour {
    template <class Keep>
    void Members(Keep& keep) {
        keep("orders", orders);
    }
    Routine Open() {
        CO_BEGIN_WITH(Saveable, Yield, this)
        CO_YIELD(WaitForSeconds(9));
        CO_END
    }
    Channel<int> orders{0};
};

Routine Visit(WeakRef<Kiosk> kiosk, int errand, bool& received) {
    CO_BEGIN_WITH(Saveable, Yield, kiosk, errand, CO_REF(received))
    if (errand == 0) CO_YIELD(kiosk->orders.Receive(errand, received));
    if (errand == 1) CO_YIELD(kiosk->orders.Send(1));
    if (errand == 2) CO_YIELD(WithTimeout(kiosk->Open(), 5));
    CO_END
}

TEST_CASE("a game can be saved just after an object that others wait on is destroyed") {
    const Cause outcomes[] = {Cause::None, Cause::ChannelClosed, Cause::OwnerDestroyed};
    for (int errand = 0; errand < 3; ++errand) {
        CAPTURE(errand);
        bool received = true;
        Harbour harbour;
        harbour.save.AddClass<Kiosk>("kiosk");
        harbour.save.AddRoutine("visit", "Visit");
        harbour.save.AddVariable("received", received);
        auto& kiosk = harbour.scheduler.Create<Kiosk>();
        harbour.last = harbour.scheduler.StartCoroutine(Visit(kiosk, errand, received));
        kiosk.Destroy();
        const std::string saved = harbour.save.SaveText();
        harbour.save.LoadText(saved);
        harbour.last.Stop();
        harbour.save.LoadText(saved);
        harbour.scheduler.Tick(0.1);
        CHECK(harbour.last.IsDone());
        CHECK(harbour.last.Why() == outcomes[errand]);
        CHECK(received == (errand != 0));
    }
}

}  // namespace borrowing
}  // namespace
