// Runs on each Cortex-M.
#include <movenext/movenext.hpp>

#include "../embedding/every_wait.hpp"
#include "checks.hpp"

using namespace movenext;

namespace {

checks::Log say;
alignas(8) unsigned char memory[1024];

// A scheduler in the first `bytes` of the memory, with a counter. All must be given back by its end.
class Board {
    struct Buffer {
        explicit Buffer(size_t bytes) : allocator(memory, bytes) { SetAllocator(&allocator); }
        ~Buffer() {
            CHECK(allocator.BytesInUse() == 0);
            SetAllocator(nullptr);
        }
        BufferAllocator allocator;
    } buffer_;

public:
    explicit Board(size_t bytes = sizeof memory, uint32_t first = 0) : buffer_(bytes), now_(first) {
        scheduler.TickMilliseconds(now_);
    }

    void Pass(uint32_t milliseconds) {
        while (milliseconds-- > 0) Jump(1);
    }
    void Jump(uint32_t milliseconds) { scheduler.TickMilliseconds(now_ += milliseconds); }
    const BufferAllocator& Memory() const { return buffer_.allocator; }

    Scheduler scheduler;

private:
    uint32_t now_;
};

Routine Beat(char letter, uint32_t period) {
    CO_BEGIN(Yield, letter, period)
    for (;;) {
        CO_YIELD(WaitForMilliseconds(period));
        say(letter);
    }
    CO_END
}

void TimersAreExactWhereverTheCounterWraps() {
    for (uint32_t before_wrap = 0; before_wrap <= 61; ++before_wrap) {
        Board board(sizeof memory, 0 - before_wrap);
        board.scheduler.StartCoroutine(Beat('a', 20));
        board.scheduler.StartCoroutine(Beat('b', 30));
        board.Pass(19);
        CHECK(say.Was("") && board.scheduler.MillisecondsToNextDeadline() == 1);
        board.Pass(40);
        CHECK(say.Was("aba"));
        board.Pass(1);
        CHECK(say.Was("ba"));
    }
}

Routine HundredDays() {
    CO_BEGIN(Yield)
    CO_YIELD(WaitForSecondsRealtime(100L * 86400));
    CO_END
}

void AWaitMayOutlastTheCounter() {
    Board board;
    const Coroutine sleeper = board.scheduler.StartCoroutine(HundredDays());
    for (int quarter = 0; quarter < 3; ++quarter) board.Jump(25 * 86400000U);
    board.Jump(25 * 86400000U - 1);
    CHECK(!sleeper.IsDone());
    board.Pass(1);
    CHECK(sleeper.Status() == CoroutineStatus::Completed);
}

Routine Nested(char level) {
    CO_BEGIN(Yield, level)
    CO_TRY {
        if (level == '1') {
            CO_YIELD(WaitForMilliseconds(5));
        } else {
            CO_YIELD(Nested(static_cast<char>(level - 1)));
        }
        say('+');
    } CO_FINALLY {
        say(level);
    } CO_END_TRY
    CO_END
}

void NestedRoutinesUnwindFromTheInside() {
    Board board;
    const Coroutine finishing = board.scheduler.StartCoroutine(Nested('3'));
    const Coroutine stopped = board.scheduler.StartCoroutine(Nested('3'));
    board.Pass(4);
    stopped.Stop();
    CHECK(say.Was("123") && stopped.Status() == CoroutineStatus::Stopped);
    board.Pass(1);
    CHECK(say.Was("+1+2+3") && finishing.Status() == CoroutineStatus::Completed);
}

void AFullBufferRefusesAStartAndHarmsNothing() {
    for (size_t bytes = 200; bytes < 300; bytes += 8) {
        Board board(bytes);
        const Coroutine first = board.scheduler.StartCoroutine(Beat('a', 10));
        Coroutine last = first;
        for (;;) {
            const Coroutine next = board.scheduler.StartCoroutine(Beat('x', 1000));
            if (next.Status() != CoroutineStatus::Running) {
                CHECK(next.Status() == CoroutineStatus::Refused && next.Why() == Cause::OutOfMemory);
                break;
            }
            last = next;
        }
        board.Pass(20);
        CHECK(say.Was("aa") && last != first && !last.IsDone());

        last.Stop();
        last = Coroutine();
        CHECK(!board.scheduler.StartCoroutine(Beat('b', 5)).IsDone());
        board.Pass(9);
        CHECK(say.Was("b"));
    }
}

void AChildWithNoRoomFailsOnlyItsOwnCoroutine() {
    Board board(300);
    Cause reported = Cause::None;
    board.scheduler.SetErrorHandler([&reported](const ErrorReport& report) { reported = report.cause; });
    board.scheduler.StartCoroutine(Beat('a', 10));
    const Coroutine deep = board.scheduler.StartCoroutine(Nested('9'));
    CHECK(deep.Status() == CoroutineStatus::Failed && deep.Why() == Cause::OutOfMemory);
    CHECK(reported == Cause::OutOfMemory && say.EndedWith("789"));
    board.Pass(10);
    CHECK(say.Was("a"));
}

// Returns the high-water mark, or 0 if the tour failed, which may only be for lack of memory.
size_t TourIn(size_t bytes) {
    Board board(bytes);
    bool passed = false;
    const Coroutine tour = board.scheduler.StartCoroutine(every_wait::Tour(board.scheduler, passed));
    for (int frame = 0; frame < 1000 && !tour.IsDone(); ++frame) board.Jump(10);
    CHECK(passed ? tour.Status() == CoroutineStatus::Completed : tour.Why() == Cause::OutOfMemory);
    return passed ? board.Memory().HighWaterMark() : 0;
}

void EveryWaitWorksOrRunsOutCleanlyInABufferOfAnySize() {
    const size_t mark = TourIn(sizeof memory);
    CHECK(mark > 0 && TourIn(mark) == mark);
    for (size_t bytes = 0; bytes < mark; bytes += 8) CHECK(TourIn(bytes) == 0);
}

class Lamp : public Behaviour {
    void Start() override { StartCoroutine(Beat('b', 2)); }
    void Update() override { say('u'); }
};

void ABehaviourOwnsItsCoroutines() {
    Board board;
    Lamp& lamp = board.scheduler.Create<Lamp>();
    board.Pass(3);
    CHECK(say.Was("uuub"));
    lamp.Destroy();
    board.Pass(3);
    CHECK(say.Was("") && board.Memory().BytesInUse() == 0);
}

}  // namespace

int Run() {
    TimersAreExactWhereverTheCounterWraps();
    AWaitMayOutlastTheCounter();
    NestedRoutinesUnwindFromTheInside();
    AFullBufferRefusesAStartAndHarmsNothing();
    AChildWithNoRoomFailsOnlyItsOwnCoroutine();
    EveryWaitWorksOrRunsOutCleanlyInABufferOfAnySize();
    ABehaviourOwnsItsCoroutines();
    return 0;
}
