#include <cstdint>
#include <cstdlib>
#include <map>
#include <thread>

#include "common/helpers.hpp"

using namespace movenext;
using namespace testing;

namespace {

// The allocator for as long as it lives. It fails after `limit` blocks.
class Ledger final : public Allocator {
public:
    explicit Ledger(int limit = 1000) : left_(limit) { SetAllocator(this); }
    ~Ledger() {
        CHECK(blocks.empty());
        SetAllocator(nullptr);
    }

    void* Allocate(std::size_t bytes) noexcept override {
        if (left_-- <= 0) return nullptr;
        void* block = std::malloc(bytes);
        blocks[block] = bytes;
        return block;
    }
    void Free(void* block, std::size_t bytes) noexcept override {
        CHECK(blocks[block] == bytes);
        blocks.erase(block);
        std::free(block);
    }

    std::map<void*, std::size_t> blocks;

private:
    int left_;
};

Enumerator<int> Allocating() {
    CO_BEGIN(int)
    CO_USING(Resource, resource, "r") {
        CO_FOREACH(n, UpTo(1)) CO_YIELD(n);
        CO_YIELD_FROM(UpTo(1));
    } CO_END_USING
    CO_END
}

int Sum(Enumerator<int> pass) {
    int sum = 0;
    for (int n : pass) sum += n;
    return sum;
}

TEST_CASE("the pool serves every machine after the first, unless ASan is to see each one freed") {
    CHECK(Sum(UpTo(3).GetEnumerator()) == 6);
    const std::size_t before = HeapAllocations();
    int total = 0;
    for (int i = 0; i < 100; ++i) total += Sum(UpTo(3).GetEnumerator());
    CHECK((HeapAllocations() == before) == !MOVENEXT_DETAIL_ASAN);
    CHECK(total == 600);
}

TEST_CASE("machines and regions take their memory from the allocator, and give it back with its size") {
    const Ledger ledger;
    Enumerator<int> pass = Allocating();
    CHECK(ledger.blocks.size() == 1);
    pass.MoveNext();
    CHECK(ledger.blocks.size() == 4);
    pass.Dispose();
    CHECK(ledger.blocks.size() == 1);
    CHECK(Said() == "open-r close-r");
}

TEST_CASE("a failure of any one allocation is refused by name, and leaks nothing") {
    for (int limit = 0; limit <= 5; ++limit) {
        CAPTURE(limit);
        const Ledger ledger(limit);
        CHECK(RefusalOf([] { Sum(Allocating()); }) == (limit < 5 ? Cause::OutOfMemory : Cause::None));
        const std::string said = Said();
        CHECK((said.empty() || said == "open-r close-r"));
    }
}

TEST_CASE("an Enumerable with no memory for a pass is still good afterwards") {
    const Ledger ledger(1);
    const Enumerable<int> numbers = UpTo(1);
    CHECK_FALSE(numbers.GetEnumerator());
    CHECK(RefusalOf([&] { numbers.begin(); }) == Cause::OutOfMemory);
    CHECK(numbers);
}

TEST_CASE("the allocator cannot be changed while its memory is in use") {
    const Enumerable<int> numbers = UpTo(1);
    CHECK(RefusalOf([] { SetAllocator(nullptr); }) == Cause::AllocatorInUse);
}

template <std::size_t Bytes, std::size_t Alignment>
Enumerator<std::uintptr_t> FieldAddress() {
    struct alignas(Alignment) Field {
        char bytes[Bytes];
    };
    CO_BEGIN(std::uintptr_t, CO_LOCAL(Field, field))
    field.bytes[Bytes - 1] = 1;
    CO_YIELD(reinterpret_cast<std::uintptr_t>(&field));
    CO_END
}

TEST_CASE("over-aligned and very large machines") {
    Enumerator<std::uintptr_t> passes[] = {FieldAddress<1, 256>(), FieldAddress<1, 256>(), FieldAddress<100000, 256>()};
    for (auto& pass : passes) {
        CHECK(pass.MoveNext());
        CHECK(pass.Current() % 256 == 0);
    }
}

TEST_CASE("an enumerator made on one thread is finished on another, whichever ends first") {
    Enumerator<int> from_worker;
    std::thread([&] {
        from_worker = Allocating();
        from_worker.MoveNext();
    }).join();
    CHECK(Sum(std::move(from_worker)) == 1);

    Enumerator<int> for_worker = UpTo(3).GetEnumerator();
    for_worker.MoveNext();
    int sum = 0;
    std::thread([&] { sum = Sum(std::move(for_worker)); }).join();
    CHECK(sum == 5);

    CHECK(Said() == "open-r close-r");
    CHECK(RefusalOf([] { SetAllocator(nullptr); }) == Cause::None);  // both threads gave all their blocks back
}

}  // namespace
