// How a feature adds a kind of wait to the core.
#ifndef MOVENEXT_SCHEDULER_WAIT_HPP
#define MOVENEXT_SCHEDULER_WAIT_HPP

#include <movenext/scheduler/pointers.hpp>
#include <movenext/support/allocator.hpp>

// g++ warns of a dropped temporary only if its constructor asks for that.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 10
#define MOVENEXT_DETAIL_MUST_YIELD [[nodiscard]]
#else
#define MOVENEXT_DETAIL_MUST_YIELD
#endif

// clang warns of a dropped temporary only if its class asks for that.
#ifdef __clang__
#define MOVENEXT_DETAIL_WAIT __attribute__((warn_unused_result, warn_unused))
#else
#define MOVENEXT_DETAIL_WAIT MOVENEXT_DETAIL_NODISCARD
#endif

namespace movenext {
namespace detail {

struct Record;

// The core's code for waits. Only Wait names it, so firmware that builds no wait links none of it.
struct WaitDriver;
extern const WaitDriver kWaitDriver;

// Where a suspended coroutine is kept. The values up to Pending index the core's queues.
enum class Place : uint8_t {
    NextFrame,
    Polled,
    Async,
    FixedUpdate,
    EndOfFrame,
    Woken,    // its wait is over, and it resumes in the next joiner round
    Pending,  // for an AsyncOperation that says when it ends, so that nothing polls it
    GameTimer,
    RealTimer,
    Elsewhere,  // in no queue of the core, until a wait calls Runner::Wake
    // The rest are only answers from Wait::Begin.
    Over,              // there is nothing to wait for, so the waiter resumes in the next frame
    AlreadySignalled,  // a raise or a beat had been kept for the waiter, which goes on in this step
    AlreadyTrue        // the condition holds, so the waiter goes on in this step
};

inline bool IsTimer(Place place) { return place == Place::GameTimer || place == Place::RealTimer; }

// The waits whose state is plain data, which other features may read.
enum class WaitType : uint8_t { Opaque, Frames, Join, Race, Event, Lifetime, Send, Receive, Beat };

// What a wait is, for users to read.
struct WaitDescription {
    WaitDescription(const char* its_name, int64_t its_left = -1, int64_t its_total = -1)
        : name(its_name), left(its_left), total(its_total) {}

    const char* name;
    int64_t left, total;                // of frames or parts, or negative
    const Record* coroutine = nullptr;  // whose end it waits for
#if !MOVENEXT_FREESTANDING
    WaitDescription& Called(const char* its_label) { return label = its_label, *this; }

    const char* label = nullptr;  // the name that the user has given to what it waits on
#endif
};

class OfferedWait;
class Race;

// An exception from Begin or KeepWaiting fails the whole coroutine. An exception from Confirm or Conclude is thrown at
// the yield.
class Wait : public Counted<Wait> {
public:
    virtual WaitDescription Describe() const = 0;
    virtual Place Begin(Record& /*waiter*/) { return Place::Over; }
    virtual bool KeepWaiting() { return false; }
    // Called just before the waiter resumes. False if the wait is not over after all, and has put the waiter back.
    virtual bool Confirm(Record& /*waiter*/) { return true; }
    virtual Cause Conclude() { return Cause(); }
    // Called when the waiter is stopped. False defers the waiter's clean-up until the wait calls Runner::Wake.
    virtual bool Cancel(Record& /*waiter*/) { return true; }

    // These four are for a part of a race. Skip is called in place of Begin, if an earlier part has already won.
    virtual void Skip(Race& /*race*/) {}
    // If a raise or a beat has been kept for this wait, a number that is lower for an earlier one. Otherwise 0.
    virtual uint64_t KeptSignalOrder(const Record& /*waiter*/) const { return 0; }
    // True if the wait is surely over once its waiter is woken. False if only Confirm can tell.
    virtual bool IsCertain() const { return true; }
    // Whether Conclude is known to fail. This is asked once the waiter is woken.
    virtual bool Fails() const { return false; }

    // The event, channel or owner that has ended the wait, if any.
    virtual const void* Source() const { return nullptr; }
    virtual OfferedWait* AsOffer() { return nullptr; }
    virtual WaitType Type() const { return WaitType::Opaque; }
    virtual const WaitDriver* Driver() const { return &kWaitDriver; }

#if !MOVENEXT_FREESTANDING
    // The frame in which the latest waiter began, for ListCoroutines. The two halves are one word, and so one store.
    struct Beginning {
        uint32_t frame;
        uint32_t waiter;  // the low bits of the record's address
    } beginning = {0, 0};
#endif

    // A wait that comes from New() deletes itself here.
    virtual void Destroy() {}

protected:
    Wait() = default;
    Wait(const Wait& other) noexcept : Counted(other) {}
    Wait& operator=(const Wait& /*other*/) noexcept { return *this; }  // NOLINT(*-self-assignment): it assigns nothing
    ~Wait() = default;
};

}  // namespace detail
}  // namespace movenext

#endif
