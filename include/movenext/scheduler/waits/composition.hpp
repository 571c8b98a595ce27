// Waiting for several things at once. Each may be anything that CO_YIELD takes.
#ifndef MOVENEXT_SCHEDULER_WAITS_COMPOSITION_HPP
#define MOVENEXT_SCHEDULER_WAITS_COMPOSITION_HPP

#include <movenext/scheduler/waits/race.hpp>
#include <movenext/scheduler/waits/timed.hpp>

namespace movenext {
namespace detail {

template <class Outcome>
class MOVENEXT_DETAIL_NODISCARD Composed {
public:
    // Moves from the elements.
    template <class Range>
    Composed(RaceKind kind, Range& awaited, size_t count) : inside_(Request::Owning(Race::Make(kind, count))) {
        Race* const race = inside_.FindWait<Race>();
        if (race == nullptr) return;
        Branch* branch = race->begin();
        for (auto& each : awaited) {
            if (branch != race->end()) (branch++)->awaited = detail::move(each);
        }
    }
    Composed(Composed&&) noexcept = default;

    // `outcome` is written when the waiter resumes, so list it in CO_BEGIN.
    template <class Variable>
    Composed Into(Variable& outcome) && {
        static_assert(
            is_same<Variable, Outcome>::value || (is_same<Variable, int>::value && is_same<Outcome, size_t>::value),
            "Into takes an int or a size_t after WhenAny, and a bool after WithTimeout; WhenAll has no result");
        RequireNotLocal(&outcome);
        if (Race* race = inside_.FindWait<Race>()) {
            race->outcome = &outcome;
            race->outcome_is_int = is_same<Variable, int>::value;
        }
        return detail::move(*this);
    }

private:
    friend struct Access;
    Request inside_;
};

template <class Outcome>
Request AsRequest(Composed<Outcome>&& composed, AsYield /*tag*/) {
    return Request(detail::move(Access::Inside(composed))).Share();
}

template <class Outcome, class... Awaited>
Composed<Outcome> Compose(RaceKind kind, Rank<0> /*rank*/, Awaited&&... awaited) {
    Yield each[] = {static_cast<Awaited&&>(awaited)..., nullptr};
    return {kind, each, sizeof...(Awaited)};
}

template <class Outcome, class Container, class = decltype(declval<Container>().size())>
Composed<Outcome> Compose(RaceKind kind, Rank<1> /*rank*/, Container&& awaited) {
    Bare<Container> each(static_cast<Container&&>(awaited));
    return {kind, each, each.size()};
}

}  // namespace detail

// Waits until all the parts have ended. The first failure stops the rest and surfaces at the yield. In place of several
// arguments it takes one container of them, as WhenAny does.
template <class... Awaited>
detail::Composed<void> WhenAll(Awaited&&... awaited) {
    return detail::Compose<void>(detail::RaceKind::All, detail::Rank<1>(), static_cast<Awaited&&>(awaited)...);
}

// Waits until one part has ended, and stops the others. `.Into(index)` gives the winner, as an int or a size_t.
template <class... Awaited>
detail::Composed<detail::size_t> WhenAny(Awaited&&... awaited) {
    return detail::Compose<detail::size_t>(detail::RaceKind::Any, detail::Rank<1>(),
                                           static_cast<Awaited&&>(awaited)...);
}

// Gives up after `limit`, a timer: a Routine is stopped, and a Coroutine lives on.
// That fails the waiter with Cause::TimedOut, unless `.Into(timed_out)` asks for a bool.
template <class Awaited, detail::Kind Clock>
detail::Composed<bool> WithTimeout(Awaited&& awaited, const detail::Timer<Clock>& limit) {
    return detail::Compose<bool>(detail::RaceKind::Timeout, detail::Rank<0>(), static_cast<Awaited&&>(awaited), limit);
}
template <class Awaited>
detail::Composed<bool> WithTimeout(Awaited&& awaited, detail::Length seconds) {
    return WithTimeout(static_cast<Awaited&&>(awaited), WaitForSeconds(seconds));
}

}  // namespace movenext

#endif
