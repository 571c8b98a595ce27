// Finally blocks, Stop() and Restart().
#include <memory>
#include <vector>

#include "helpers.hpp"

using namespace movenext;
using namespace steps;

namespace {

struct Middle : Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
        CO_CALL(job, "job", 1);
        CO_END
    }
    Job job;
};

// Its first hook runs inside two tries, and its second in the inner finally block.
class Nesting : public Resumable<int> {
public:
    void Step() {
        CO_BEGIN_STEP()
        Say("top");
        CO_TRY {
            CO_TRY {
                CO_CALL(middle_);
                in_body();
                Say("went_on");
                CO_YIELD();
            } CO_FINALLY {
                Say("inner");
                in_finally();
            } CO_END_TRY
            CO_YIELD();
            CO_RETURN(7);
        } CO_FINALLY {
            Say(name);
        } CO_END_TRY
        CO_END
    }
    std::string name = "outer";
    std::function<void()> in_body = [] {}, in_finally = [] {};

private:
    Middle middle_;
};

struct Jumping : Resumable<> {
    void Step(char input) {
        CO_BEGIN_STEP(input)
        for (;;) {
            CO_SWITCH(input) {
            CO_CASE('s'):
                CO_TRY {
                    CO_YIELD();
                    CO_SWITCH(input) {
                    CO_CASE('b'):
                        CO_YIELD();
                        break;
                    CO_CASE('c'):
                        continue;
                    CO_DEFAULT:
                        CO_BREAK;
                    }
                    break;
                } CO_FINALLY {
                    CO_TRY {
                        Say(input != '\0' ? std::string(1, input) : "stop");
                    } CO_FINALLY {
                        Say("and");
                    } CO_END_TRY
                } CO_END_TRY
                Say("never");
            }
            Say("after");
            CO_YIELD();
        }
        CO_END
    }
};

}  // namespace

TEST_CASE("a stop runs the open finally blocks from the innermost child out, at whichever wait it comes") {
    const char* const expected[] = {"", "-job inner outer", "inner outer", "outer", ""};
    for (int count = 0; count < 5; ++count) {
        Nesting nesting;
        Passes(count, nesting);
        Stop(nesting);
        CHECK(Said() == expected[count]);
        CHECK(nesting.IsDone());
        CHECK(nesting.HasResult() == (count == 4));
        Stop(nesting);
        CHECK(Passes(2, nesting).empty());
    }
}

TEST_CASE("finally blocks run when the body ends, and before its caller goes on") {
    Nesting nesting;
    CHECK(Passes(4, nesting) == "top +job -job went_on inner outer");
    CHECK(nesting.Result() == 7);
}

TEST_CASE("a restart cleans up with the old members, whether by Restart() or by assignment") {
    Nesting nesting;
    nesting.name = "old";
    Passes(1, nesting);
    Restart(nesting);
    CHECK(Said() == "-job inner old");
    CHECK(Passes(1, nesting) == "top +job");
    nesting = Nesting();
    CHECK(Said() == "-job inner old");
    CHECK(Passes(4, nesting) == "top +job -job went_on inner outer");
    Restart(nesting);
    CHECK(!nesting.HasResult());
}

TEST_CASE("a body that stops or restarts itself goes on to its next wait, and is unwound before Step returns") {
    Nesting nesting;
    Passes(1, nesting);
    SUBCASE("stop") {
        nesting.in_body = [&] { Stop(nesting); };
        CHECK(Passes(1, nesting) == "-job went_on inner outer");
        CHECK(nesting.IsDone());
    }
    SUBCASE("restart") {
        nesting.in_body = [&] { Restart(nesting); };
        CHECK(Passes(2, nesting) == "-job went_on inner outer top +job");
    }
    SUBCASE("a restart from a finally block of a stop") {
        nesting.in_finally = [&] { Restart(nesting); };
        Stop(nesting);
        nesting.in_finally = [] {};
        CHECK(Passes(1, nesting) == "-job inner outer top +job");
    }
    Stop(nesting);
    Said();
}

TEST_CASE("a helper may restart a running routine by assignment") {
    static int starts;
    struct Modem : Resumable<> {
        void Step() {
            CO_BEGIN_STEP()
            if (++starts == 1) *this = Modem();
            CO_YIELD();
            CO_END
        }
    } modem;
    Passes(3, modem);
    CHECK(starts == 2);
    CHECK(modem.IsDone());
}

TEST_CASE("break, continue, CO_BREAK and a stop leave a try inside a switch through its finally block") {
    const auto run = [](const std::string& inputs) {
        Jumping jumping;
        for (const char input : inputs) jumping.Step(input);
        Stop(jumping);
        return Said();
    };
    CHECK(run("sbx") == "x and after");
    CHECK(run("sc") == "c and after");
    CHECK(run("sq") == "q and");
    CHECK(run("s") == "stop and");
    CHECK(run("sb") == "stop and");
}

TEST_CASE("a move takes the open finally blocks along, and a copy is refused") {
    std::vector<Job> jobs;
    for (const char* name : {"a", "b", "c"}) {
        jobs.emplace_back(name, 9);
        jobs.back().Step();
    }
    CHECK(Said() == "+a +b +c");
    jobs.erase(jobs.begin());
    CHECK(Said() == "-a");
    CHECK(testing::RefusalOf([&] { jobs.push_back(jobs[0]); }) == Cause::CopiedInTry);
    CHECK(testing::RefusalOf([&] { jobs[1] = jobs[0]; }) == Cause::CopiedInTry);
    for (Job& job : jobs) Stop(job);
    CHECK(Said() == "-b -c");
}

namespace {
void Stop() { Say("motors_off"); }
}  // namespace

TEST_CASE("a program's own Stop() is still the one that its bodies call") {
    struct Robot : Resumable<> {
        void Step() {
            CO_BEGIN_STEP()
            Stop();
            CO_YIELD();
            Say("went_on");
            CO_END
        }
    } robot;
    CHECK(Passes(2, robot) == "motors_off went_on");
}

TEST_CASE("a class with a private base is unwound too") {
    class Hidden : Resumable<> {
    public:
        Hidden() = default;
        Hidden(const Hidden&) = delete;
        ~Hidden() { Stop(*this); }
        void Step() {
            CO_BEGIN_STEP()
            CO_RUN(job_);
            CO_END
        }

    private:
        Job job_;
    };
    Hidden().Step();
    CHECK(Said() == "+job -job");
}

#if MOVENEXT_DETAIL_EXCEPTIONS
TEST_CASE("an exception passes through the finally blocks, and one of theirs replaces it") {
    Nesting nesting;
    Passes(1, nesting);
    SUBCASE("from the body") {
        nesting.in_body = [] { throw std::runtime_error("body"); };
        CHECK_THROWS_WITH(nesting.Step(), "body");
    }
    SUBCASE("from both") {
        nesting.in_body = [] { throw std::runtime_error("body"); };
        nesting.in_finally = [] { throw std::runtime_error("finally"); };
        CHECK_THROWS_WITH(nesting.Step(), "finally");
    }
    SUBCASE("from a stop") {
        nesting.in_finally = [] { throw std::runtime_error("finally"); };
        CHECK_THROWS_WITH(Stop(nesting), "finally");
    }
    CHECK(Said() == "-job inner outer");
    CHECK(nesting.IsDone());
    CHECK(!nesting.HasResult());
}
#endif

#ifdef __linux__
#include <unistd.h>

TEST_CASE("destroying a routine with an open finally block is reported") {
    const auto report_after = [](int count) {
        int ends[2];
        REQUIRE(pipe(ends) == 0);
        const int old = dup(2);
        dup2(ends[1], 2);
        {
            Job job;
            Passes(count, job);
        }
        dup2(old, 2);
        close(old), close(ends[1]);
        char text[200] = {};
        const bool reported = read(ends[0], text, sizeof text - 1) > 0;
        close(ends[0]);
        return reported && std::string(text).find("call Stop(routine) first") != std::string::npos;
    };
    CHECK(!report_after(0));
    CHECK(report_after(1));
    CHECK(!report_after(3));
}
#endif
