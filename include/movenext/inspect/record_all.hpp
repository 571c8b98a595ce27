// Records every coroutine on the main thread of an unchanged program, in the file that MOVENEXT_TRACE names:
//
//     g++ -include movenext/record_all.hpp ... && MOVENEXT_TRACE=run.trace ./a.out
//
// Every file of the program that holds a coroutine must be compiled this way.
#ifndef MOVENEXT_INSPECT_RECORD_ALL_HPP
#define MOVENEXT_INSPECT_RECORD_ALL_HPP

#include <movenext/inspect/recording.hpp>

#include <cstdio>
#include <cstdlib>
#include <fstream>

namespace movenext {
namespace detail {

template <class TheFeatures, Require<!HasFeature<Inspectable, TheFeatures>::value> = 0>
Recording ObserverFor(TheFeatures* features);

inline bool StartRecordingAll() {
    const char* path = std::getenv("MOVENEXT_TRACE");
    if (path == nullptr) return false;
    static std::ofstream file(path, std::ios::binary);
    if (!file) {
        (void)std::fprintf(stderr, "MoveNext: cannot write to '%s', which MOVENEXT_TRACE names\n", path);
        std::exit(EXIT_FAILURE);
    }
    static const TraceRecorder recorder(file);
    return true;
}

// Each file has its own copy, so that recording starts before that file's own statics.
static const bool recording_all MOVENEXT_DETAIL_UNUSED = StartRecordingAll();

}  // namespace detail
}  // namespace movenext

// CO_BREAK and CO_END are redefined, so that the trace says where a body ended.
#ifndef MOVENEXT_NO_SHORT_MACROS
#undef CO_BREAK
#undef CO_END
// clang-format off
#define MOVENEXT_DETAIL_REACH ::movenext::detail::Recording::Reach(&movenext_machine, __LINE__)
#define CO_BREAK do { MOVENEXT_DETAIL_REACH; MOVENEXT_BREAK; } while (false)
#define CO_END MOVENEXT_DETAIL_REACH; MOVENEXT_END
// clang-format on
#endif

#endif
