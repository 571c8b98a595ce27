// The state that a whole process shares. A program and each shared library that it loads may have a copy of this
// code, with no symbol in common, so they all use the state of the first one that was loaded.
#ifndef MOVENEXT_SUPPORT_RUNTIME_HPP
#define MOVENEXT_SUPPORT_RUNTIME_HPP

#include <movenext/support/pool.hpp>

#if !MOVENEXT_DETAIL_GNU
#include <atomic>
#endif

namespace movenext {

class Allocator;
enum class Cause : unsigned char;

namespace detail {

#if MOVENEXT_DETAIL_GNU
// The little that is needed of std::atomic<size_t>, whose header is slow to compile.
struct AtomicCount {
    size_t operator++() { return __atomic_add_fetch(&count, 1, __ATOMIC_SEQ_CST); }
    size_t operator--() { return __atomic_sub_fetch(&count, 1, __ATOMIC_SEQ_CST); }
    operator size_t() const { return __atomic_load_n(&count, __ATOMIC_SEQ_CST); }
    size_t count;
};
#else
using AtomicCount = std::atomic<size_t>;
#endif

// Room for the shared state of a layer above, which is a trivial struct that starts as zeroes.
struct LayerState {
    template <class State>
    MOVENEXT_DETAIL_INLINE State& As() {
        static_assert(sizeof(State) <= sizeof bytes && alignof(State) <= alignof(void*), "it does not fit");
        return *static_cast<State*>(static_cast<void*>(bytes));
    }

    alignas(void*) unsigned char bytes[4 * sizeof(void*)];
};

// Trivial and zeroed, so that reaching it needs no guard.
struct ThreadState {
    Pool pool;
    LayerState of_machines;
    LayerState of_schedulers;
};

struct Runtime {
    ThreadState& (*this_thread)();
    void (*fatal_handler)(Cause cause, const char* message);
    Allocator* allocator;
    AtomicCount blocks_in_use;
    AtomicCount last_serial;  // the source of numbers that rise with time, and are never used again
    LayerState of_machines;
};

MOVENEXT_DETAIL_PER_MODULE inline ThreadState& OwnThreadState() {
    static thread_local ThreadState state;
    return state;
}

#if MOVENEXT_DETAIL_GNU && defined(__ELF__) && defined(__linux__)

// HWASan puts a tag in the top byte of a global's address, which the note's 32-bit distance could not hold.
#if defined(__has_feature)
#if __has_feature(hwaddress_sanitizer)
#define MOVENEXT_DETAIL_UNTAGGED __attribute__((no_sanitize("hwaddress")))
#endif
#endif
#ifndef MOVENEXT_DETAIL_UNTAGGED
#define MOVENEXT_DETAIL_UNTAGGED
#endif

// Weak, so that a module's files share one Runtime. The ELF note tells the other modules where it is. The note's type,
// 3, is the version of the structs above, and of those that the layers keep in them.
// NOLINTNEXTLINE(misc-definitions-in-headers)
MOVENEXT_DETAIL_PER_MODULE Runtime module_runtime __asm__("movenext_detail_runtime")
    __attribute__((weak, used)) MOVENEXT_DETAIL_UNTAGGED = {OwnThreadState, nullptr, nullptr, {0}, {0}, {}};
__asm__(
    ".pushsection .note.movenext, \"a\", %note\n"
    ".balign 4; .long 9, 4, 3; .asciz \"MoveNext\"; .balign 4; .long movenext_detail_runtime - .\n"
    ".popsection");

MOVENEXT_DETAIL_INLINE Runtime& OwnRuntime() { return module_runtime; }

#else

MOVENEXT_DETAIL_PER_MODULE inline Runtime& OwnRuntime() {
    static Runtime runtime = {OwnThreadState, nullptr, nullptr, {0}, {0}, {}};
    return runtime;
}

#endif

#if MOVENEXT_DETAIL_GNU && defined(__ELF__) && defined(__linux__) && defined(__PIC__) && !defined(__PIE__)

// These stand for the declarations in <link.h>, which would give every user a thousand macros.
struct ProgramHeader {
    uint32_t type;
    uintptr_t offset, address, physical_address, bytes, rest[sizeof(void*) == 8 ? 2 : 3];
};
struct LoadedModule {
    uintptr_t base;
    const char* path;
    const ProgramHeader* headers;
    uint16_t header_count;
};
int ForEachModule(int (*visit)(LoadedModule* module, size_t size, void* data), void* data) __asm__("dl_iterate_phdr");
void* LoadModule(const char* path, int flags) __asm__("dlopen") __attribute__((weak));

// Null if the module has no copy of the library.
inline Runtime* RuntimeIn(const LoadedModule& module) {
    const uint32_t kNoteSegment = 4;
    struct Note {
        uint32_t sizes_and_type[3];
        char name[12];
        int32_t distance;  // from here to the Runtime
    } const ours = {{9, 4, 3}, "MoveNext", 0};
    for (const ProgramHeader* each = module.headers; each != module.headers + module.header_count; ++each) {
        for (uintptr_t at = 0; each->type == kNoteSegment && at + sizeof(Note) <= each->bytes; at += 4) {
            auto* note = reinterpret_cast<Note*>(module.base + each->address + at);  // NOLINT(*-int-to-ptr)
            if (__builtin_memcmp(note, &ours, offsetof(Note, distance)) != 0) continue;
            return static_cast<Runtime*>(RawAddressOf(reinterpret_cast<char*>(&note->distance)[note->distance]));
        }
    }
    return nullptr;
}

MOVENEXT_DETAIL_PER_MODULE MOVENEXT_DETAIL_COLD inline Runtime& FindFirstRuntime() {
    struct Found {
        Runtime* runtime;
        const char* path;
    } found = {nullptr, nullptr};
    const auto visit = [](LoadedModule* module, size_t /*size*/, void* data) {
        return (*static_cast<Found*>(data) = {RuntimeIn(*module), module->path}).runtime != nullptr ? 1 : 0;
    };
    if (ForEachModule(visit, &found) == 0 || found.runtime == &OwnRuntime()) return OwnRuntime();
    if (LoadModule != nullptr) LoadModule(found.path, 1);  // never closed, so that the state cannot be unloaded
    return *found.runtime;
}

MOVENEXT_DETAIL_PER_MODULE inline Runtime& SharedRuntime() {
    static Runtime& first = FindFirstRuntime();
    return first;
}
MOVENEXT_DETAIL_INLINE ThreadState& ThisThread() { return SharedRuntime().this_thread(); }

#else

// The program itself is always loaded first.
MOVENEXT_DETAIL_INLINE Runtime& SharedRuntime() { return OwnRuntime(); }
MOVENEXT_DETAIL_INLINE ThreadState& ThisThread() { return OwnThreadState(); }

#endif

}  // namespace detail
}  // namespace movenext

#endif
