// Tries inside the handlers of another, which the driver enters again and again.
#include "common/helpers.hpp"

using namespace movenext;
using namespace testing;

namespace {

enum class Crossing { Into, OutOfUsing };

Enumerator<int> Crosses(Crossing crossing) {
    CO_BEGIN(int, crossing)
    if (crossing == Crossing::OutOfUsing) {
        CO_USING(Resource, resource, "r") {
            CO_TRY {
                goto outside;
            } CO_FINALLY {
                Say("finally");
            } CO_END_TRY
        } CO_END_USING
    }
    goto inside;
    CO_TRY {
    inside:
        CO_YIELD(1);
    } CO_FINALLY {
    } CO_END_TRY
outside:
    CO_USING(Resource, later, "later") {
        CO_YIELD(2);
    } CO_END_USING
    CO_END
}

}  // namespace

TEST_CASE("a goto into a try is refused") {
    CHECK(RefusalOf([] { StepAndDispose(Crosses(Crossing::Into)); }) == Cause::GotoOutOfTry);
    CHECK(Said().empty());
}

#if MOVENEXT_DETAIL_EXCEPTIONS

TEST_CASE("a goto out of a try is refused, and everything that it left is still cleaned up") {
    CHECK(RefusalOf([] { StepAndDispose(Crosses(Crossing::OutOfUsing)); }) == Cause::GotoOutOfTry);
    CHECK(Said() == "open-r finally close-r");
}

TEST_CASE("a catch variable that is a copy keeps its changes across the tries in its block") {
    const auto body = []() -> Enumerator<int> {
        int seen = 0;
        CO_BEGIN(int, seen)
        CO_TRY {
            CO_YIELD(1);
            throw 5;
        } CO_CATCH(int number) {
            ++number;
            CO_TRY {
                throw 'x';
            } CO_CATCH(long) {
                Say("wrong");
            } CO_CATCH(char) {
                number *= 10;
            } CO_FINALLY {
                ++number;
            } CO_END_TRY
            seen = number;
        } CO_END_TRY
        CO_YIELD(seen);
        CO_END
    };
    CHECK(StepAndDispose(body()) == "1 61");
}

TEST_CASE("a jump and an exception both outlast a try that their finally block handles") {
    const auto body = [](bool throws) -> Enumerator<int> {
        CO_BEGIN(int, throws)
        for (;;) {
            CO_TRY {
                CO_YIELD(1);
                ThrowIf(throws, "outer");
                break;
            } CO_FINALLY {
                CO_TRY {
                    ThrowIf(true, "inner");
                } CO_CATCH(const std::exception & error) {
                    Say(error.what());
                } CO_END_TRY
            } CO_END_TRY
            Say("wrong");
        }
        CO_YIELD(2);
        CO_END
    };
    CHECK(StepAndDispose(body(false)) == "1 inner 2");
    CHECK(StepAndDispose(body(true)) == "1 inner throws(outer)");
    CHECK(StepAndDispose(body(false), 1) == "1 dispose inner");
}

TEST_CASE("a loop may catch any number of exceptions in one step") {
    const auto body = []() -> Enumerator<int> {
        int caught = 0;
        CO_BEGIN(int, caught)
        while (caught < 20000) {
            CO_TRY {
                throw 1;
            } CO_CATCH(int) {
                ++caught;
            } CO_END_TRY
        }
        CO_YIELD(caught);
        CO_END
    };
    CHECK(StepAndDispose(body()) == "20000");
}

TEST_CASE("a CO_SWITCH in a catch block leaves the switches around it in their place") {
    const auto body = []() -> Enumerator<int> {
        CO_BEGIN(int)
        CO_SWITCH(0) {
        CO_DEFAULT:
            CO_SWITCH(0) {
            CO_DEFAULT:
                CO_TRY {
                    throw 1;
                } CO_CATCH(int) {
                    CO_SWITCH(0) {
                    CO_DEFAULT:
                        Say("caught");
                    }
                } CO_END_TRY
                CO_YIELD(1);
                CO_YIELD(2);
            }
        }
        CO_END
    };
    CHECK(StepAndDispose(body()) == "caught 1 2");
}

#endif
