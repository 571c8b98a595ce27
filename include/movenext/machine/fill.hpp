// Reading many elements with one call.
#ifndef MOVENEXT_MACHINE_FILL_HPP
#define MOVENEXT_MACHINE_FILL_HPP

#include <movenext/machine/driver.hpp>

namespace movenext {
namespace detail {

// Inside a handler, after `count` elements. An exception that has ended the machine waits for the next call, so that
// those elements are not lost. False if it must be thrown now.
MOVENEXT_DETAIL_INLINE bool KeepsCount(int16_t& state, size_t count) {
#if MOVENEXT_DETAIL_LATE_FAILURES
    if (count == 0 || state != kFinished) return false;
    state = PutOffFailure(kFinished);
    return state != kFinished;
#else
    return (void)state, (void)count, false;
#endif
}

// clang-format off
#if MOVENEXT_DETAIL_EXCEPTIONS
#define MOVENEXT_DETAIL_CATCH_IN_FILL(source, count) catch (...) { if (!KeepsCount((source).state, count)) throw; }
#else
#define MOVENEXT_DETAIL_CATCH_IN_FILL(source, count)
#endif
// clang-format on

// `source` is a Head with MoveNext(). When it is an Engine, the body is inlined into this loop.
template <class T, class Source>
MOVENEXT_DETAIL_INLINE size_t FillFrom(Source& source, Bare<T>* MOVENEXT_DETAIL_RESTRICT buffer, size_t room) {
    size_t count = 0;
    MOVENEXT_DETAIL_TRY {
        for (; count < room && source.MoveNext(); ++count) buffer[count] = static_cast<T&&>(source.current.Get());
    }
    MOVENEXT_DETAIL_CATCH_IN_FILL(source, count)
    return count;
}

// True if there may be another element, and there is room for it.
template <class T, class AnyEngine>
MOVENEXT_DETAIL_INLINE bool FillOne(AnyEngine& engine, Bare<T>* buffer, size_t& count, size_t room) {
    if (!engine.MoveNext()) return false;
    buffer[count++] = static_cast<T&&>(engine.current.Get());
    return !MOVENEXT_DETAIL_UNLIKELY(count == room);
}

// The same for a machine without regions. A step from a state that is known at compile time needs no switch, so the
// loop over its first three yields becomes a plain one, with the fields in registers. A loop that does not name the
// states, unrolled or not, takes 1.6 times as long behind an Enumerator.
template <class T, class Base, class P, Require<P::kMarks == 0 && MOVENEXT_DETAIL_FOR_SPEED> = 0>
MOVENEXT_DETAIL_INLINE size_t FillFromEngine(Engine<Base, P>& engine, Bare<T>* MOVENEXT_DETAIL_RESTRICT buffer,
                                             size_t room) {
    size_t count = 0;
    MOVENEXT_DETAIL_TRY {
        for (bool more = room != 0; more; more = FillOne<T>(engine, buffer, count, room)) {
            while (engine.state == 1) {
                if (!FillOne<T>(engine, buffer, count, room)) return count;
                if (engine.state == 2 && !FillOne<T>(engine, buffer, count, room)) return count;
                if (engine.state == 3 && !FillOne<T>(engine, buffer, count, room)) return count;
            }
        }
    }
    MOVENEXT_DETAIL_CATCH_IN_FILL(engine, count)
    return count;
}
template <class T, class Base, class P, Require<!(P::kMarks == 0 && MOVENEXT_DETAIL_FOR_SPEED)> = 0>
MOVENEXT_DETAIL_INLINE size_t FillFromEngine(Engine<Base, P>& engine, Bare<T>* buffer, size_t room) {
    return FillFrom<T>(engine, buffer, room);
}

template <class T>
struct FillFunctions {
    static constexpr Extension kExtension = ExtensionNamed("Fill");
    size_t (*fill)(Node<T>* node, Bare<T>* buffer, size_t room);
};

// Gives an enumerator with Fill(pointer, room) the forms that take a whole buffer.
template <class Derived, class T>
class FillsBuffers {
public:
    template <size_t N>
    MOVENEXT_DETAIL_INLINE size_t Fill(Bare<T> (&buffer)[N]) {
        return static_cast<Derived*>(this)->Fill(buffer, N);
    }
    template <class Buffer>
    auto Fill(Buffer&& buffer) -> decltype(buffer.data(), size_t()) {
        return static_cast<Derived*>(this)->Fill(buffer.data(), buffer.size());
    }
};

}  // namespace detail

// A feature for CO_BEGIN_WITH: Fill() takes one indirect call for the whole buffer, and not one for each element.
struct Bulk : detail::MachineFeature {
    // For the library, which asks each feature what it can do with a machine.
    template <class MachineNode>
    MOVENEXT_DETAIL_PER_MODULE static const void* FindForMachine(detail::Extension extension) {
        using T = typename MachineNode::T;
        static const detail::FillFunctions<T> functions = {Fill<MachineNode, T>};
        return detail::Offer(functions, extension);
    }

private:
    template <class MachineNode, class T>
    static detail::size_t Fill(detail::Node<T>* node, detail::Bare<T>* MOVENEXT_DETAIL_RESTRICT buffer,
                               detail::size_t room) {
        return detail::FillFromEngine<T>(*static_cast<MachineNode*>(node), buffer, room);
    }
};

}  // namespace movenext

#endif
