// A scheduler's game time, real time and fixed steps.
#ifndef MOVENEXT_SCHEDULER_CLOCK_HPP
#define MOVENEXT_SCHEDULER_CLOCK_HPP

#include <movenext/scheduler/group.hpp>

namespace movenext {
namespace detail {

struct ClockState;
Nanoseconds ScaleTick(ClockState& clock, Nanoseconds real_length);  // refuses a tick that would overflow game time

// Everything about time that a snapshot must keep.
struct ClockState {
    std::uint64_t frames = 0;
    Nanoseconds game = 0;
    Nanoseconds real = 0;
    Nanoseconds fixed = 0;
    Nanoseconds game_delta = 0;
    Nanoseconds real_delta = 0;
    Nanoseconds fixed_step = kSecond / 50;
    Nanoseconds maximum_delta = kSecond / 3;
#if !MOVENEXT_FREESTANDING
    // The part of the next frame that has already been added to the clocks.
    Nanoseconds game_ahead = 0;
    Nanoseconds real_ahead = 0;
#endif
    double scale = 1;
    // What rounding to nanoseconds has left over.
    double real_remainder = 0;
    double game_remainder = 0;
    // These conversions are disabled at scale 1, so that firmware links no floating point.
    MOVENEXT_DETAIL_OPTIONAL(ScaleTick) to_game;
    MOVENEXT_DETAIL_OPTIONAL(Divided) to_real;
};

// The time after a tick of this length. Refuses a negative length, or one that would overflow.
inline Nanoseconds TimeAfter(Nanoseconds time, Nanoseconds length) {
    const uint64_t later = static_cast<uint64_t>(time) + static_cast<uint64_t>(length);
    if (length < 0 || later > kEndOfTime) Refuse(Cause::BadTick);
    return static_cast<Nanoseconds>(later);
}

// The state of a HeldTimeScale, which is a link in its clock's list.
struct HeldScale : ListLink {
    double scale = 1;
    Core* core = nullptr;  // valid while this is linked
};

// The clock that a user has given to a scheduler.
class TimeSource : public Attachment {
public:
    virtual Nanoseconds Read() = 0;

protected:
    ~TimeSource() = default;
};

class Clock : public ClockState {
public:
#if MOVENEXT_FREESTANDING
    MOVENEXT_DETAIL_INLINE void BeginFrame(Nanoseconds length) {
        game_delta = Add(length);
        real_delta = length;
        ++frames;
    }
    Nanoseconds DeltaBudget() const { return maximum_delta; }
    Nanoseconds Now(Place timer) const { return timer == Place::GameTimer ? game : real; }
#else
    void Advance(Nanoseconds length) {
        game_ahead += Add(length);
        real_ahead += length;
        if (MOVENEXT_DETAIL_UNLIKELY(source.Get() != nullptr) && !Exchange(just_read_, false))
            read_at_ = source->Read();
    }
    void BeginFrame(Nanoseconds length) {
        Advance(length);
        game_delta = Exchange<Nanoseconds>(game_ahead, 0);
        real_delta = Exchange<Nanoseconds>(real_ahead, 0);
        ++frames;
    }
    // How much more real time can count as game time before the next frame.
    Nanoseconds DeltaBudget() const { return real_ahead < maximum_delta ? maximum_delta - real_ahead : 0; }

    // The time from which a new timer counts. With a TimeSource, this includes the time since the last tick.
    Nanoseconds Now(Place timer) const {
        const Nanoseconds at_tick = timer == Place::GameTimer ? game : real;
        return MOVENEXT_DETAIL_UNLIKELY(source.Get() != nullptr) ? at_tick + SinceTick(timer) : at_tick;
    }
    Nanoseconds SinceTick(Place timer) const;
    // The length of the next tick, as the TimeSource measures it.
    Nanoseconds TakeElapsed();
    // Takes over `new_source`, which may be null.
    void SetSource(TimeSource* new_source);

    // Sets `scale` to the product of `base_scale` and the held scales.
    void ApplyScales();

    // The scale that snapshots and saves record: `base_scale`, unless that was set by a transient routine that is still
    // running, such as a pause menu.
    double GameScale() const { return scale_setter.IsDone() ? base_scale : game_scale; }
    // Keeps the list sorted, so that the product does not depend on the order of holding.
    void Hold(HeldScale& held) {
        held_scales.InsertSorted(held, [](const HeldScale& each) { return each.scale; });
    }
    ~Clock() { held_scales.UnlinkAll(); }

    Owned<TimeSource> source;
    double base_scale = 1;
    double game_scale = 1;
    Coroutine scale_setter;
    List<HeldScale> held_scales;
#endif

    // A step may be due a little early, but time does not run backwards after it.
    Nanoseconds FixedTime() const { return fixed < game ? fixed : game; }
    Nanoseconds NextFixedStep() const { return fixed + fixed_step; }

    // For a host that counts milliseconds. The counter may wrap, and its first reading only sets the origin.
    Nanoseconds TakeReading(uint32_t now) {
        const uint32_t before = Exchange(reading_, now);
        return (Exchange(has_reading_, true) ? now - before : 0) * kMillisecond;
    }

private:
    // Advances both clocks, and returns the game time that was added. A refused length changes nothing.
    MOVENEXT_DETAIL_INLINE Nanoseconds Add(Nanoseconds length) {
        const Nanoseconds later = TimeAfter(real, length);
        Nanoseconds game_length = length < DeltaBudget() ? length : DeltaBudget();
        if (to_game) game_length = to_game.Get()(*this, game_length);
        game = TimeAfter(game, game_length);
        real = later;
        return game_length;
    }

    uint32_t reading_ = 0;
    bool has_reading_ = false;
#if !MOVENEXT_FREESTANDING
    bool just_read_ = false;
    Nanoseconds read_at_ = 0;  // the source's time at the last tick
#endif
};

void SetTimeScale(ClockState& clock, double scale);
void SetTimeScale(LocalClock& clock, double scale);
void RequireTimeScale(double scale);

}  // namespace detail
}  // namespace movenext

#endif
