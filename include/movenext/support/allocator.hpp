// The one source of the library's memory.
#ifndef MOVENEXT_SUPPORT_ALLOCATOR_HPP
#define MOVENEXT_SUPPORT_ALLOCATOR_HPP

#include <movenext/support/error.hpp>

namespace movenext {

// Derive from this, and call SetAllocator, to give the library its memory.
class Allocator {
public:
    // A block aligned for any ordinary type, or null when there is no room.
    virtual void* Allocate(detail::size_t bytes) noexcept = 0;
    // Takes back a block, with the size that was asked for.
    virtual void Free(void* block, detail::size_t bytes) noexcept = 0;

protected:
    ~Allocator() = default;
};

namespace detail {

#if MOVENEXT_FREESTANDING

// Firmware needs only the allocator's part of runtime.hpp.
struct Runtime {
    Allocator* allocator;
    size_t blocks_in_use;
};
inline Runtime& SharedRuntime() {
    static Runtime runtime;
    return runtime;
}

#endif

// Firmware has no memory until it calls SetAllocator. So an allocation refers to a symbol that only that call defines,
// and the linker names it to a program that has none.
#if MOVENEXT_FREESTANDING && MOVENEXT_DETAIL_GNU && defined(__ELF__)
#define MOVENEXT_DETAIL_ALLOCATOR_SYMBOL "This_program_allocates_a_coroutine__Call_movenext_SetAllocator_first"
extern const char allocator_symbol __asm__(MOVENEXT_DETAIL_ALLOCATOR_SYMBOL);
MOVENEXT_DETAIL_INLINE void UseAllocatorSymbol() { __asm__ volatile("" : : "r"(&allocator_symbol)); }
MOVENEXT_DETAIL_INLINE void DefineAllocatorSymbol() {
    __asm__ volatile(".weak " MOVENEXT_DETAIL_ALLOCATOR_SYMBOL "\n.set " MOVENEXT_DETAIL_ALLOCATOR_SYMBOL ", .");
}
#else
MOVENEXT_DETAIL_INLINE void UseAllocatorSymbol() {}
MOVENEXT_DETAIL_INLINE void DefineAllocatorSymbol() {}
#endif

MOVENEXT_DETAIL_NOINLINE inline void* AllocateUnpooled(size_t bytes) noexcept {
    UseAllocatorSymbol();
    Runtime& runtime = SharedRuntime();
    void* block = nullptr;
    if (runtime.allocator != nullptr) {
        block = runtime.allocator->Allocate(bytes);
    } else {
#if !MOVENEXT_FREESTANDING
        block = ::operator new(Pool::Rounded(bytes), std::nothrow);
#endif
    }
    if (block != nullptr) ++runtime.blocks_in_use;
    return block;
}

MOVENEXT_DETAIL_NOINLINE inline void FreeUnpooled(void* block, size_t bytes) noexcept {
    Runtime& runtime = SharedRuntime();
    --runtime.blocks_in_use;
#if !MOVENEXT_FREESTANDING
    if (runtime.allocator == nullptr) return ::operator delete(block);
#endif
    runtime.allocator->Free(block, bytes);
}

#if MOVENEXT_FREESTANDING

inline void* Allocate(size_t bytes) noexcept { return AllocateUnpooled(bytes); }
inline void Free(void* block, size_t bytes) noexcept { FreeUnpooled(block, bytes); }

#else

// Only the heap is pooled. A user's allocator sees every request, so its own figures are true.
inline void* Allocate(size_t bytes) noexcept {
    void* block = ThisThread().pool.Take(bytes);
    return MOVENEXT_DETAIL_UNLIKELY(block == nullptr) ? AllocateUnpooled(bytes) : block;
}

// Only the module that holds the pools may open one: its clean-up must stay loaded until the thread ends.
MOVENEXT_DETAIL_PER_MODULE MOVENEXT_DETAIL_NOINLINE inline void FreeSlowly(void* block, size_t bytes) noexcept {
    const bool may_open = &SharedRuntime() == &OwnRuntime() && OwnRuntime().allocator == nullptr;
    Pool& pool = ThisThread().pool;
    if (!(may_open && pool.Open(FreeUnpooled) && pool.Keep(block, bytes))) FreeUnpooled(block, bytes);
}

inline void Free(void* block, size_t bytes) noexcept {
    if (MOVENEXT_DETAIL_UNLIKELY(SharedRuntime().allocator != nullptr || !ThisThread().pool.Keep(block, bytes))) {
        FreeSlowly(block, bytes);
    }
}

#endif

// Memory of a size and an alignment. An over-aligned object gets a larger block, whose address is kept just below it.
template <size_t Bytes, size_t Alignment, bool OverAligned = (Alignment > alignof(max_align_t))>
struct Memory {
    static void* Take() noexcept { return Allocate(Bytes); }
    static void GiveBack(void* object) noexcept { Free(object, Bytes); }
};

template <size_t Bytes, size_t Alignment>
struct Memory<Bytes, Alignment, true> {
    static void* Take() noexcept {
        auto* block = static_cast<char*>(Allocate(Bytes + Alignment));
        if (block == nullptr) return nullptr;
        void* object = block + (Alignment - reinterpret_cast<uintptr_t>(block) % Alignment);
        static_cast<void**>(object)[-1] = block;
        return object;
    }
    static void GiveBack(void* object) noexcept { Free(static_cast<void**>(object)[-1], Bytes + Alignment); }
};

template <class T>
using MemoryFor = Memory<sizeof(T), alignof(T)>;

// Gives the memory back if a constructor throws.
template <class AnyMemory>
struct MemoryGuard {
    MOVENEXT_DETAIL_INLINE ~MemoryGuard() {
        if (address != nullptr) AnyMemory::GiveBack(address);
    }
    void* address;
};

// Null when there is no memory, and the arguments are then untouched.
template <class T, class... Arguments>
MOVENEXT_DETAIL_INLINE T* New(Arguments&&... arguments) {
    MemoryGuard<MemoryFor<T>> guard = {MemoryFor<T>::Take()};
    if (MOVENEXT_DETAIL_UNLIKELY(guard.address == nullptr)) return nullptr;
    T* object = ::new (At{guard.address}) T(static_cast<Arguments&&>(arguments)...);
    guard.address = nullptr;
    return object;
}

template <class T>
MOVENEXT_DETAIL_INLINE void Delete(T* object) noexcept {
    object->~T();
    MemoryFor<T>::GiveBack(object);
}

template <class Object>
Object* NotNull(Object* allocated) {
    if (MOVENEXT_DETAIL_UNLIKELY(allocated == nullptr)) Refuse(Cause::OutOfMemory);
    return allocated;
}

}  // namespace detail

// Takes all later memory from `allocator`, on every thread and in every module. Null means the heap, or on a
// freestanding target no memory at all. Refused while any block of the present allocator is in use.
inline void SetAllocator(Allocator* allocator) {
    detail::DefineAllocatorSymbol();
#if !MOVENEXT_FREESTANDING
    detail::ThisThread().pool.Drain(detail::FreeUnpooled);
#endif
    if (detail::SharedRuntime().blocks_in_use != 0) detail::Refuse(Cause::AllocatorInUse);
    detail::SharedRuntime().allocator = allocator;
}

}  // namespace movenext

#endif
