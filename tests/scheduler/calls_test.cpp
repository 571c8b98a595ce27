// Null handles, a free routine's time, delayed calls and tweens.
#include <chrono>
#include <movenext/invoke.hpp>
#include <movenext/tween.hpp>

#include "scheduler/world.hpp"

using namespace movenext;
using namespace testing;

namespace {

struct Gun : Behaviour {
    Coroutine FireLater(double seconds) { return Invoke(*this, CO_METHOD(Fire), seconds); }
    Coroutine FireLaterOn(Scheduler& scheduler) { return Invoke(scheduler, CO_METHOD(Fire), 1); }
    Coroutine KeepFiring() { return InvokeRepeating(*this, CO_METHOD(Fire), 0.1, 0.25); }
    virtual void Fire() { frames(GetScheduler().FrameCount()); }
    Log frames;
};

struct Arrow {
    float x, y;
};
Arrow operator+(Arrow a, Arrow b) { return {a.x + b.x, a.y + b.y}; }
Arrow operator-(Arrow a, Arrow b) { return {a.x - b.x, a.y - b.y}; }
Arrow operator*(Arrow a, float k) { return {a.x * k, a.y * k}; }

struct Caption {
    std::string text;
};
Caption Lerp(const Caption& /*from*/, const Caption& to, float t) {
    return {to.text.substr(0, static_cast<std::size_t>(t * static_cast<float>(to.text.size())))};
}

}  // namespace

TEST_CASE_FIXTURE(World, "a handle is null until a start succeeds, and stays set after the end") {
    Coroutine handle;
    CHECK((!handle && handle == nullptr && nullptr == handle));
    handle = Start(After(nullptr, "done"));
    CHECK(Run() == "done1");
    CHECK((handle && handle != nullptr && nullptr != handle));
    handle = nullptr;
    CHECK((handle == nullptr && handle.IsDone()));
    scheduler.StopCoroutine(nullptr);
    CHECK((Start(Routine()) == nullptr));
}

TEST_CASE_FIXTURE(World, "a free routine reads the time of the owner that runs it") {
    const auto read = [this] {
        log(this_coroutine::Time()), log(this_coroutine::DeltaTime());
        log(this_coroutine::UnscaledTime()), log(this_coroutine::UnscaledDeltaTime());
        CHECK(&this_coroutine::GetScheduler() == &scheduler);
    };
    Attached<Gun> owner(scheduler);
    scheduler.SetTimeScale(2);
    owner.SetTimeScale(0.25);
    owner.StartCoroutine(Then(WhenAll(Then(WaitForFrames(2), read)), [] {}));
    CHECK(Run(2, 0.1) == "0.1 0.05 0.2 0.1");
    Start(Then(nullptr, read));
    CHECK(Run(1, 0.1) == "0.6 0.2 0.3 0.1");
    CHECK(RefusalOf([] { this_coroutine::Time(); }) == Cause::NoScheduler);
}

TEST_CASE_FIXTURE(World, "Invoke calls once, InvokeRepeating without drift, and the handle cancels") {
    Attached<Gun> gun(scheduler);
    const Coroutine once = gun.FireLater(0.2);
    gun.FireLater(0.3).Stop();
    Invoke(scheduler, Saying("lambda"), std::chrono::milliseconds(100));
    CHECK(Run(4, 0.1) == "lambda1");
    CHECK((gun.frames.Take() == "2" && once.IsDone()));
    const Coroutine repeating = gun.KeepFiring();
    Run(11, 0.1);
    repeating.Stop();
    Run(10, 0.1);
    CHECK(gun.frames.Take() == "5 8 10 13 15");
}

TEST_CASE_FIXTURE(World, "a delayed call of a member function ends with its object, whoever runs it") {
    Gun& gun = scheduler.Create<Gun>();
    const Coroutine call = gun.FireLaterOn(scheduler);
    gun.Destroy();
    Run(100);
    CHECK(call.Why() == Cause::OwnerDestroyed);
}

TEST_CASE_FIXTURE(World, "a tween sets out from the value at its start, and ends in the frame that a timer would") {
    float value = 0;
    Routine tween = Tween(value, 8, 0.4F);
    value = 4;
    Start(After(std::move(tween), "tween"));
    Start(After(WaitForSeconds(0.4F), "timer"));
    CHECK((Run(1, 0.1).empty() && value == doctest::Approx(5)));
    CHECK((Run(3, 0.1) == "tween4 timer4" && value == 8));
    Start(Tween(value, 1, 0));
    CHECK(value == 1);
    CHECK(RefusalOf([&] { (void)Tween(value, 0, std::nan("")); }) == Cause::WaitIsNaN);
}

TEST_CASE_FIXTURE(World, "a tween follows its owner's time or real time, and a stop leaves the value") {
    Attached<Gun> owner(scheduler);
    owner.SetTimeScale(0.5);
    double game = 0;
    double real = 0;
    owner.StartCoroutine(Tween(game, 1, 1));
    owner.StartCoroutine(TweenRealtime(real, 1, 1, [](float t) { return t * t; }));
    Run(1, 0.25);
    scheduler.SetTimeScale(0);
    Run(1, 0.25);
    owner.StopAllCoroutines();
    Run(1, 0.25);
    CHECK((game == 0.125 && real == 0.25));
}

TEST_CASE_FIXTURE(World, "a tween moves whole numbers, vectors, and any type with a Lerp") {
    unsigned char falling = 200;
    unsigned char overshooting = 0;
    Arrow arrow = {0, 8};
    Caption caption;
    Start(Tween(falling, 99, 1));
    Start(Tween(overshooting, 255, 1, Ease::OutBack));
    Start(Tween(arrow, {4, 0}, 1));
    Start(Tween(caption, {"four"}, 1));
    Run(3, 0.25);
    CHECK((falling == 124 && overshooting == 255 && arrow.x == 3 && arrow.y == 2 && caption.text == "fou"));
}

TEST_CASE("each easing runs from 0 to 1 without a jump, through its usual values") {
    for (int number = 0; number <= static_cast<int>(Ease::InOutBounce); ++number) {
        const auto ease = static_cast<Ease>(number);
        double steepest = 0;
        for (int i = 0; i < 10000; ++i)
            steepest = std::fmax(steepest, std::fabs(Eased(ease, (i + 1) / 1e4) - Eased(ease, i / 1e4)));
        CHECK_MESSAGE((Eased(ease, 0) == 0 && Eased(ease, 1) == 1 && steepest < 0.02), number);
    }
    const std::pair<Ease, double> at_a_quarter[] = {{Ease::InSine, 0.076120},       {Ease::OutQuad, 0.4375},
                                                    {Ease::InOutCubic, 0.0625},     {Ease::InExpo, 0.005524},
                                                    {Ease::OutCirc, 0.661438},      {Ease::InBack, -0.064137},
                                                    {Ease::InOutBack, -0.099682},   {Ease::OutElastic, 0.911612},
                                                    {Ease::InOutElastic, 0.011969}, {Ease::OutBounce, 0.472656}};
    for (const auto& each : at_a_quarter) CHECK(Eased(each.first, 0.25) == doctest::Approx(each.second));
}
