// One push parser written three ways. `parser NAME` decodes a stream with one of them, and prints how many bytes
// that was. `./dev footprint parser` has callgrind count the instructions in the Decode functions.
#include <boost/asio/coroutine.hpp>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

#include "../../../examples/parser/decoder.hpp"

namespace {

using framing::Frame;
using framing::kEscape;
using framing::kFlip;
using framing::kStart;
using std::uint8_t;

// clang-format off

// The example's decoder with the unescaping written out, as it must be for Asio.
struct Flat : movenext::Resumable<> {
#define NEXT_BYTE(into) \
    CO_YIELD(); \
    if (byte != kEscape) { into = byte; } else { CO_YIELD(); into = byte ^ kFlip; }

    const Frame* Step(uint8_t byte) {
        CO_BEGIN_STEP(byte)
        uint8_t plain;  // read only in the step that sets it
        for (;;) {
            CO_WAIT_UNTIL(byte == kStart);
            NEXT_BYTE(frame.size)
            if (frame.size > sizeof frame.data) continue;
            for (count = sum = 0; count < frame.size; ++count) {
                NEXT_BYTE(plain)
                frame.data[count] = plain;
                sum = static_cast<uint8_t>(sum + plain);
            }
            NEXT_BYTE(plain)
            CO_YIELD(plain == sum ? &frame : nullptr);
        }
        CO_END
    }

    uint8_t count = 0, sum = 0;
    Frame frame = {};
};

// Asio numbers its yields with __COUNTER__ only on MSVC, so each needs a line of its own.
struct Asio : boost::asio::coroutine {
    const Frame* Step(uint8_t byte) {
        BOOST_ASIO_CORO_REENTER(this) for (;;) {
            while (byte != kStart) { BOOST_ASIO_CORO_YIELD return nullptr; }
            BOOST_ASIO_CORO_YIELD return nullptr;
            if (byte == kEscape) { BOOST_ASIO_CORO_YIELD return nullptr; byte ^= kFlip; }
            frame.size = byte;
            if (frame.size > sizeof frame.data) continue;
            for (count = sum = 0; count < frame.size; ++count) {
                BOOST_ASIO_CORO_YIELD return nullptr;
                if (byte == kEscape) { BOOST_ASIO_CORO_YIELD return nullptr; byte ^= kFlip; }
                frame.data[count] = byte;
                sum = static_cast<uint8_t>(sum + byte);
            }
            BOOST_ASIO_CORO_YIELD return nullptr;
            if (byte == kEscape) { BOOST_ASIO_CORO_YIELD return nullptr; byte ^= kFlip; }
            BOOST_ASIO_CORO_YIELD return byte == sum ? &frame : nullptr;
        }
        return nullptr;
    }

    uint8_t count = 0, sum = 0;
    Frame frame = {};
};

// clang-format on

constexpr int kFrames = 2000;
constexpr uint8_t kPayload = 32;

std::vector<uint8_t> Stream() {
    std::vector<uint8_t> bytes;
    const auto put = [&bytes](unsigned value) {
        const auto byte = static_cast<uint8_t>(value);
        const bool special = byte == kStart || byte == kEscape;
        if (special) bytes.push_back(kEscape);
        bytes.push_back(special ? byte ^ kFlip : byte);
    };
    std::uint32_t random = 1;
    for (int frame = 0; frame < kFrames; ++frame) {
        bytes.push_back(kStart);
        put(kPayload);
        unsigned sum = 0;
        for (int i = 0; i < kPayload; ++i) {
            random = random * 1664525U + 1013904223U;
            put(random >> 24U);
            sum += random >> 24U;
        }
        put(sum);
    }
    return bytes;
}

// 1 for a frame. It reads the payload, or a compiler could leave out the stores to it.
volatile uint8_t last_byte;
inline int Read(const Frame* frame) {
    if (frame == nullptr) return 0;
    last_byte = frame->data[frame->size / 2];
    return 1;
}

// Each returns how many frames it found. This decoder is the caller's, so its state has to be in memory.
template <class Decoder>
__attribute__((noinline)) int DecodeInObject(Decoder& decoder, const std::vector<uint8_t>& bytes) {
    int frames = 0;
    for (const uint8_t byte : bytes) frames += Read(decoder.Step(byte));
    return frames;
}

template <class Decoder>
__attribute__((noinline)) int DecodeInLocal(const std::vector<uint8_t>& bytes) {
    Decoder decoder;
    int frames = 0;
    for (const uint8_t byte : bytes) frames += Read(decoder.Step(byte));
    return frames;
}

// One place in each program, since a Step with two callers is inlined into neither.
template <class Decoder>
int FramesIn(const std::vector<uint8_t>& bytes) {
#ifdef IN_LOCAL
    return DecodeInLocal<Decoder>(bytes);
#else
    Decoder decoder;
    return DecodeInObject(decoder, bytes);
#endif
}

}  // namespace

int main(int count, char** arguments) {
    const std::string name = count == 2 ? arguments[1] : "";
    const std::vector<uint8_t> bytes = Stream();
    const int frames = name == "asio"    ? FramesIn<Asio>(bytes)
                       : name == "flat"  ? FramesIn<Flat>(bytes)
                       : name == "child" ? FramesIn<framing::Decoder>(bytes)
                                         : 0;
    std::cout << bytes.size() << '\n';
    return frames == kFrames ? 0 : 1;
}
