// What a Yield holds. It takes twelve bytes, so that it fits beside a machine's state.
#ifndef MOVENEXT_SCHEDULER_REQUEST_HPP
#define MOVENEXT_SCHEDULER_REQUEST_HPP

#include <cstring>
#include <movenext/machine/state.hpp>
#include <movenext/scheduler/time.hpp>
#include <movenext/scheduler/wait.hpp>

#if !MOVENEXT_FREESTANDING
#include <string>
#endif

namespace movenext {
namespace detail {

enum class Kind : uint8_t {
    NextFrame,
    FixedUpdate,
    EndOfFrame,
    GameTimer,     // Nanoseconds
    RealTimer,     // Nanoseconds
    Failed,        // Cause
    Nesting,       // size_t: the depth of the child that the scheduler has taken out
    BorrowedWait,  // Wait*
    // These own what they point at.
    OwnedWait,  // Wait*
    Child       // Node<Yield>*
};

class MOVENEXT_DETAIL_DEBUGGABLE Request {
public:
    MOVENEXT_DETAIL_INLINE explicit Request(Kind kind = Kind::NextFrame) : kind_(kind) {}
    template <class Payload>
    MOVENEXT_DETAIL_INLINE Request(Kind kind, Payload payload) : kind_(kind) {
        static_assert(sizeof(Payload) <= sizeof payload_, "");  // NOLINT(bugprone-sizeof-expression)
        alignas(int64_t) Words words = {};
        std::memcpy(&words, static_cast<void*>(&payload), sizeof payload);  // NOLINT(bugprone-sizeof-expression)
        payload_.low = words.low;
        payload_.high = words.high;
    }

    MOVENEXT_DETAIL_INLINE Request(Request&& other) noexcept { TakeFrom(other); }

    // The line number is not assigned: it belongs to this machine, and `other` may come from a yield in another.
    MOVENEXT_DETAIL_INLINE Request& operator=(Request&& other) noexcept {
        if (MOVENEXT_DETAIL_UNLIKELY(Owns()) && this != &other) Release(Exchange(kind_, Kind::NextFrame), As<void*>());
        TakeFrom(other);
        return *this;
    }

    MOVENEXT_DETAIL_INLINE ~Request() {
        if (MOVENEXT_DETAIL_UNLIKELY(Owns())) Release(kind_, As<void*>());
    }

    // Takes over one reference. Null means that there was no memory.
    static Request Owning(Wait* wait) {
        return wait != nullptr ? Request(Kind::OwnedWait, wait) : Request(Kind::Failed, Cause::OutOfMemory);
    }

    // Another reference to the wait that this owns. Any other request means that there was no memory for the wait.
    Request Share() const {
        if (kind_ != Kind::OwnedWait) return Owning(nullptr);
        return Owning(As<Wait*>()->Retain());
    }

    MOVENEXT_DETAIL_INLINE Kind GetKind() const { return kind_; }
    Wait* GetWait() const { return kind_ == Kind::OwnedWait || kind_ == Kind::BorrowedWait ? As<Wait*>() : nullptr; }
    template <class AnyWait>
    AnyWait* FindWait() const {
        const bool found = kind_ == Kind::OwnedWait && As<Wait*>()->Type() == AnyWait::kType;
        return found ? static_cast<AnyWait*>(As<Wait*>()) : nullptr;
    }

    template <class Payload>
    MOVENEXT_DETAIL_INLINE Payload As() const {
        alignas(int64_t) const Words words = {payload_.low, payload_.high};
        Payload payload;
        std::memcpy(static_cast<void*>(&payload), &words, sizeof payload);  // NOLINT(bugprone-sizeof-expression)
        return payload;
    }

    // Copies a request, with its line and flags. If `other` owns a wait or a child, the copy is a NextFrame instead,
    // and the result is false.
    MOVENEXT_DETAIL_INLINE bool CopyFrom(const Request& other) {
        kind_ = other.Owns() ? Kind::NextFrame : other.kind_;
        payload_ = other.payload_;
        line_high_ = other.line_high_;
        line_low_ = other.line_low_;
        return !other.Owns();
    }

    // The caller now owns the payload.
    void Disown() { kind_ = Kind::NextFrame; }

    // An unstarted routine keeps here the serial at which it was made. That shows whether an owner was deleted since.
    uint64_t Stamp() const { return kind_ == Kind::NextFrame ? As<uint64_t>() : 0; }
    void SetStamp(uint64_t stamp) { payload_ = Request(Kind::NextFrame, stamp).payload_; }

    uint32_t Line() const { return (uint32_t{line_high_} & kLineBits) << 16U | line_low_; }
    // This also clears the flags, which share a byte with the line.
    MOVENEXT_DETAIL_INLINE void SetLine(uint32_t line) {
        line_high_ = static_cast<uint8_t>(line >> 16U & kLineBits);
        line_low_ = static_cast<std::uint16_t>(line);
    }

    MOVENEXT_DETAIL_INLINE bool Has(RoutineFlag flag) const { return (line_high_ & static_cast<uint8_t>(flag)) != 0; }
    MOVENEXT_DETAIL_INLINE void Set(RoutineFlag flag, bool on) {
        const auto bit = static_cast<uint8_t>(flag);
        line_high_ = static_cast<uint8_t>(on ? line_high_ | bit : line_high_ & ~bit);
    }

private:
    enum : uint32_t { kLineBits = 0x1F };

    // The payload is converted only through a local copy: g++ for Cortex-M0 calls memcpy on any other address.
    struct Words {
        uint32_t low;
        uint32_t high;
    };

    MOVENEXT_DETAIL_INLINE bool Owns() const { return kind_ >= Kind::OwnedWait; }
    static void Release(Kind kind, void* payload) noexcept;

    MOVENEXT_DETAIL_INLINE void TakeFrom(Request& other) {
        const Kind kind = other.kind_;
        if (kind >= Kind::GameTimer) payload_ = {other.payload_.low, other.payload_.high};
        if (kind >= Kind::OwnedWait) other.kind_ = Kind::NextFrame;
        kind_ = kind;
    }

    Kind kind_;
    uint8_t line_high_ = 0;
    std::uint16_t line_low_ = 0;
    Words payload_ = {0, 0};
};

#if !MOVENEXT_FREESTANDING
// What a routine waits for, much as it is written: see describe.cpp.
std::string TextOf(const Request& request);
std::string TextOf(const WaitDescription& wait);
#endif

// Whatever has an AsRequest(value, AsYield) overload in this namespace can be yielded.
struct AsYield {};

}  // namespace detail
}  // namespace movenext

#endif
