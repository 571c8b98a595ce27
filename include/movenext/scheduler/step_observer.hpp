// How a TraceRecorder learns why each step is taken, in a program that never shows it its scheduler, and the names that
// users give to what coroutines wait on.
#ifndef MOVENEXT_SCHEDULER_STEP_OBSERVER_HPP
#define MOVENEXT_SCHEDULER_STEP_OBSERVER_HPP

#include <cstring>
#include <movenext/scheduler/thread.hpp>
#include <movenext/scheduler/time.hpp>
#include <movenext/support/pending_exception.hpp>
#include <new>

#if !MOVENEXT_FREESTANDING

#include <string>

namespace movenext {
namespace detail {

// What the thread's `step_observer` points to. A machine is known by the address of its Head.
class StepObserver {
public:
    // Who has done something: a recorded machine's number, or one of these.
    enum Author : uint32_t { kUnseen = 0, kNoRoutine = ~uint32_t{0} };

    // `machine` is null for the code that is running.
    virtual Author AuthorOf(const void* machine) const = 0;
    virtual std::string Title(Author author) const = 0;

    // Each of these is written with the machine's next step.
    virtual void NoteWoken(const void* machine, const std::string& sentence) = 0;
    virtual void NoteStopped(const void* machine, const std::string& reason) = 0;
    virtual void NoteThrown(const void* machine, const PendingException& exception) = 0;

    // The routine of this name is about to begin, as a part of the race that `waiter` has yielded.
    virtual void NotePart(const void* waiter, const char* routine, const char* race) = 0;

    bool has_scheduler = false;
    uint64_t frame = 0;
    Nanoseconds time = 0;

protected:
    ~StepObserver() = default;
};

inline StepObserver* FindStepObserver() { return Running().step_observer; }
inline bool IsObserved() { return MOVENEXT_DETAIL_UNLIKELY(FindStepObserver() != nullptr); }

inline StepObserver::Author RunningAuthor() {
    return IsObserved() ? FindStepObserver()->AuthorOf(nullptr) : StepObserver::kUnseen;
}

inline void NoteFrame(uint64_t frame, Nanoseconds time) {
    if (!IsObserved()) return;
    StepObserver& observer = *FindStepObserver();
    observer.has_scheduler = true;
    observer.frame = frame;
    observer.time = time;
}

// inspect.hpp overloads this, so that only a file which includes it has code to print what events and channels carry.
struct ForObserver {};
inline std::string TextOfValue(const volatile void* /*value*/, ForObserver /*tag*/) { return "a value"; }

// A text that few objects have, such as the name of an event. Without a text it is a null pointer.
class Label {
public:
    Label() = default;
    explicit Label(const std::string& text) : text_(CopyOf(text.c_str())) {}
    Label(const Label& other) noexcept : text_(other.text_ != nullptr ? CopyOf(other.text_) : nullptr) {}
    Label& operator=(Label other) noexcept {
        other.text_ = Exchange(text_, other.text_);
        return *this;
    }
    ~Label() { delete[] text_; }

    const char* Get() const { return text_; }

private:
    // The copy does not use the library's allocator, which cannot be set once a global has used it. With no memory, the
    // text is lost.
    static char* CopyOf(const char* text) noexcept {
        const size_t size = std::strlen(text) + 1;
        char* const copy = new (std::nothrow) char[size];
        if (copy != nullptr) std::memcpy(copy, text, size);
        return copy;
    }

    char* text_ = nullptr;
};

}  // namespace detail
}  // namespace movenext

#endif

#endif
