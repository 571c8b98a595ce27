// Each point of machine/assumptions.hpp. A compiler that fails one of these cannot run the library.
#include <cstring>

#include "common/helpers.hpp"

using namespace movenext;
using namespace testing;

namespace {

template <class P>
constexpr std::size_t MarksIn(const detail::Machine<P>& /*machine*/) {
    return P::kMarks;
}

struct Marked {
    static std::size_t OfPlain() {
        return MarksIn([] {
            CO_BEGIN(int)
            CO_YIELD(1);
            CO_END
        }());
    }

    // Also yields `this` as the body sees it, after every mark has been named.
    std::size_t OfAll(const Marked*& seen) const {
        auto machine = [this] {
            CO_BEGIN(const Marked*, this)
            CO_TRY {
                CO_SWITCH(1) {
                CO_DEFAULT:
                    CO_FOREACH(unused, {0})
                        CO_USING(int, other, 0) {
                            CO_YIELD(this);
                            CO_YIELD_FROM(std::vector<const Marked*>());
                        } CO_END_USING
                }
            } CO_FINALLY {
            } CO_END_TRY
            CO_END
        }();
        seen = machine.MoveNext() ? machine.Current() : nullptr;
        return MarksIn(machine);
    }
};

template <class AnyEngine>
std::ptrdiff_t FromHead(AnyEngine& engine, const void* part) {
    const detail::Head<typename AnyEngine::T>& head = engine;
    return static_cast<const char*>(part) - static_cast<const char*>(static_cast<const void*>(&head));
}

template <class AnyEngine, class T>
void CheckChain(AnyEngine& engine, detail::Delegator<detail::Node<T>, T>* delegator) {
    CHECK(engine.Chain() == &delegator->chain);
}
template <class AnyEngine>
void CheckChain(AnyEngine& engine, void* /*no_delegator*/) {
    CHECK(engine.Chain() == nullptr);
}

// Wherever a node of this machine is stepped by the code of a value.
template <class P>
void CheckSharedLayout(const detail::Machine<P>& /*machine*/) {
    using Head = detail::Head<typename P::T>;
    using Node = detail::Node<typename P::T>;
    detail::Engine<Head, P> value;
    detail::Engine<Node, P> node;
    CheckChain(node, &node);
    if (detail::RegionDriver::StepOf<Node, P>() != detail::RegionDriver::StepOf<Head, P>()) return;
    CHECK(FromHead(node, &node.GetFields()) == FromHead(value, &value.GetFields()));
    CHECK(FromHead(node, node.OpenTry()) == FromHead(value, value.OpenTry()));
}

template <class T, class Field>
void CheckLayouts() {
    const auto with_try = [](Field field) {
        CO_BEGIN(T, field)
        CO_TRY {
            CO_YIELD(T());
        } CO_FINALLY {
        } CO_END_TRY
        CO_END
    };
    const auto delegating = [](Field field) {
        CO_BEGIN(T, field)
        CO_TRY {
            CO_YIELD_FROM(std::vector<T>(1));
        } CO_FINALLY {
        } CO_END_TRY
        CO_END
    };
    CheckSharedLayout(with_try(Field()));
    CheckSharedLayout(delegating(Field()));
    CHECK(Enumerator<T>(with_try(Field())).MoveNext());
    CHECK(Enumerator<T>(delegating(Field())).MoveNext());
}

struct alignas(32) Wide {
    char first;
};

}  // namespace

TEST_CASE("the counter goes up by one") {
    enum : int { kFirst = MOVENEXT_DETAIL_COUNTER, kSecond = MOVENEXT_DETAIL_COUNTER };
    CHECK(kSecond == kFirst + 1);
}

TEST_CASE("a closure's size shows its marks, and it can be made from `this`") {
    const Marked object{};
    const Marked* seen = nullptr;
    CHECK(Marked::OfPlain() == 0);
    CHECK(object.OfAll(seen) == detail::kAllMarks - detail::kWaitsInHandler);
    CHECK(seen == &object);
}

TEST_CASE("the parts of a node lie as far from its head as those of a value") {
    CheckLayouts<char, char>();
    CheckLayouts<int, double>();
    CheckLayouts<long double, short>();
    CheckLayouts<std::string, long double>();
    CheckLayouts<char, Wide>();
}

#if MOVENEXT_DETAIL_EXCEPTIONS
TEST_CASE("an exception_ptr can be moved as bytes") {
    const std::exception_ptr none;
    detail::PendingException::Bytes bytes;
    std::memcpy(static_cast<void*>(&bytes), static_cast<const void*>(&none), sizeof bytes);
    CHECK_FALSE(detail::PendingException(bytes).Pending());

    const auto counted = std::make_shared<int>();
    {
        detail::PendingException first;
        first.Set(std::make_exception_ptr(counted));
        detail::PendingException second(first.Take());
        CHECK_FALSE(first.Pending());
        CHECK_THROWS_AS(second.RethrowIfPending(), const std::shared_ptr<int>&);
    }
    CHECK(counted.use_count() == 1);
}
#endif
