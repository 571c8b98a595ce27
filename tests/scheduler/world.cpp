#include "scheduler/world.hpp"

using namespace movenext;

namespace testing {

World::World() {
    scheduler.SetErrorHandler([this](const ErrorReport& report) {
        errors(std::string(report.name) + ':' + report.message);
        last_cause = report.cause;
    });
}

std::string World::Run(int frames, double seconds) {
    for (int i = 0; i < frames; ++i) scheduler.Tick(seconds);
    return log.Take();
}

void World::Say(const std::string& word) { log(word + std::to_string(scheduler.FrameCount())); }

Action World::Saying(const std::string& word) {
    return [this, word] { Say(word); };
}

Routine World::After(Yield awaited, const std::string& word) { return Then(std::move(awaited), Saying(word)); }

Routine World::Guarded(Yield awaited, const std::string& word) {
    return WithFinally(After(std::move(awaited), word), Saying('~' + word));
}

Routine World::Repeating(const std::string& word) {
    return Forever([this, word]() -> Yield { return Say(word), nullptr; });
}

Routine Then(Yield awaited, Action action) {
    CO_BEGIN(Yield, awaited, action)
    CO_YIELD(std::move(awaited));
    action();
    CO_END
}

Routine WithFinally(Yield awaited, Action action) {
    CO_BEGIN(Yield, awaited, action)
    CO_TRY {
        CO_YIELD(std::move(awaited));  // NOLINT(bugprone-use-after-move): it takes a region for a loop
    } CO_FINALLY {
        action();
    } CO_END_TRY
    CO_END
}

Routine AtOnce(Action action) {
    CO_BEGIN(Yield, action)
    action();
    CO_END
}

Routine Forever(std::function<Yield()> next) {
    CO_BEGIN(Yield, next)
    for (;;) CO_YIELD(next());
    CO_END
}

#if MOVENEXT_DETAIL_EXCEPTIONS
Action Throwing(const char* message) {
    return [message] { throw std::runtime_error(message); };
}

Routine Catching(World& world, Yield awaited) {
    CO_BEGIN(Yield, CO_REF(world), awaited)
    CO_TRY {
        CO_YIELD(std::move(awaited));  // NOLINT(bugprone-use-after-move): it takes a region for a loop
        world.Say("fine");
    } CO_CATCH(const std::exception & error) {
        world.Say(error.what());
    } CO_END_TRY
    CO_END
}
#endif

}  // namespace testing
