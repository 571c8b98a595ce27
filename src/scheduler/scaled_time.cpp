// All the floating point in the scheduler: ticks in seconds, and time scales.
#include <movenext/scheduler/held_time_scale.hpp>

namespace movenext {
namespace detail {
namespace {

// Rounds a length that is not negative, carrying what is left over into the next one.
Nanoseconds RoundWithCarry(double nanoseconds, double& remainder) {
    const double exact = nanoseconds + remainder;
    const Nanoseconds whole = exact > 0 ? Rounded(exact) : 0;
    remainder = exact - static_cast<double>(whole);
    return whole;
}

// The phase and the length are checked first, so that a refused tick leaves the remainder unchanged.
Nanoseconds RoundTick(Core& core, double nanoseconds) {
    core.RequireNext(Phase::BetweenFrames);
    double remainder = core.clock.real_remainder;
    const Nanoseconds length = nanoseconds >= 0 ? RoundWithCarry(nanoseconds, remainder) : -1;
    TimeAfter(core.clock.real, length);
    core.clock.real_remainder = remainder;
    return length;
}

}  // namespace

Nanoseconds Divided(Nanoseconds length, double scale) {
    if (length == 0) return 0;
    return length == kNever || scale == 0 ? kNever : Rounded(static_cast<double>(length) / scale);
}

Nanoseconds Multiplied(Nanoseconds length, double scale) { return Rounded(static_cast<double>(length) * scale); }

Nanoseconds ScaleTick(ClockState& clock, Nanoseconds real_length) {
    double remainder = clock.game_remainder;
    const Nanoseconds length = RoundWithCarry(static_cast<double>(real_length) * clock.scale, remainder);
    TimeAfter(clock.game, length);  // first, so that a refused tick changes nothing
    clock.game_remainder = remainder;
    return length;
}

void RequireTimeScale(double scale) {
    const double largest = 1.7976931348623157e308;
    if (!(scale >= 0 && scale <= largest)) Refuse(Cause::BadTimeScale);  // NOLINT(*-boolean-expr): true for NaN
}

void SetTimeScale(ClockState& clock, double scale) {
    RequireTimeScale(scale);
    clock.scale = scale;
    clock.to_game.Enable(scale != 1);
    clock.to_real.Enable(scale != 1);
}

void SetTimeScale(LocalClock& clock, double scale) {
    RequireTimeScale(scale);
    clock.scale = scale;
    clock.to_game.Enable(scale != 1);
    clock.to_local.Enable(scale != 1);
}

#if !MOVENEXT_FREESTANDING

void Clock::ApplyScales() {
    const double largest = 1e300;
    double product = base_scale;
    for (const HeldScale& held : held_scales) product = product * held.scale < largest ? product * held.scale : largest;
    SetTimeScale(*this, product);
}

// A source that goes backwards counts as standing still.
Nanoseconds Clock::SinceTick(Place timer) const {
    const Nanoseconds now = source->Read();
    const Nanoseconds since = now > read_at_ ? now - read_at_ : 0;
    if (timer != Place::GameTimer) return since;
    const Nanoseconds scaled = Multiplied(since < DeltaBudget() ? since : DeltaBudget(), scale);
    return scaled < kEndOfTime - game ? scaled : 0;
}

Nanoseconds Clock::TakeElapsed() {
    if (source.Get() == nullptr) Refuse(Cause::NoClock);
    const Nanoseconds before = Exchange(read_at_, source->Read());
    just_read_ = true;
    return read_at_ > before ? read_at_ - before : 0;
}

void Clock::SetSource(TimeSource* new_source) {
    source.Reset(new_source);
    if (source.Get() != nullptr) read_at_ = source->Read();
}

#endif

}  // namespace detail

#if MOVENEXT_FREESTANDING
void Scheduler::SetTimeScale(double scale) { detail::SetTimeScale(inside_.clock, scale); }
#else
void Scheduler::SetTimeScale(double scale) {
    detail::RequireTimeScale(scale);
    detail::Clock& clock = inside_.clock;
    detail::Record* const setter = inside_.runner.InnermostRecord();
    clock.game_scale = setter != nullptr && setter->transient ? clock.GameScale() : scale;
    clock.scale_setter = scale != clock.game_scale ? HandleTo(*setter) : Coroutine();
    clock.base_scale = scale;
    inside_.ApplyScales();
}

HeldTimeScale::HeldTimeScale(Scheduler& scheduler, double scale) {
    inside_.core = &detail::Access::Inside(scheduler);
    detail::RequireTimeScale(inside_.scale = scale);
    inside_.core->clock.Hold(inside_);
    inside_.core->ApplyScales();
}

HeldTimeScale& HeldTimeScale::operator=(HeldTimeScale&& other) noexcept {
    if (this == &other) return *this;
    Release();
    inside_.core = other.inside_.core;
    inside_.scale = other.inside_.scale;
    if (other.inside_.Linked()) inside_.LinkBefore(other.inside_);
    other.inside_.Unlink();
    return *this;
}

void HeldTimeScale::Release() noexcept {
    if (!inside_.Linked()) return;
    inside_.Unlink();
    inside_.core->ApplyScales();
}
#endif

void Scheduler::TickFor(double nanoseconds) { inside_.Tick(detail::RoundTick(inside_, nanoseconds)); }
void Scheduler::Begin(double nanoseconds) { inside_.BeginFrame(detail::RoundTick(inside_, nanoseconds)); }
#if !MOVENEXT_FREESTANDING
void Scheduler::Advance(double nanoseconds) { Advance(detail::RoundTick(inside_, nanoseconds)); }
#endif

}  // namespace movenext
