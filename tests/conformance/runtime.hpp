// What the generated programs call. generate.py pastes it above them; Runtime.cs is its twin.
#include <movenext/iterators.hpp>
#include <string>
#include <vector>

using namespace movenext;

#ifdef __clang__
#define FALL_THROUGH [[clang::fallthrough]]
#else
#define FALL_THROUGH __attribute__((fallthrough))
#endif

struct Case {
    int seed;
    bool throws;
    Enumerable<int> (*program)(int x);  // null when it throws and exceptions are off
};

inline std::string& Events() {
    static std::string events;
    return events;
}
inline void Say(const char* word, int number) { Events() += ' ' + (word + std::to_string(number)); }

struct Thrown {
    explicit Thrown(int number) : id(number) {}
    int id;
};
struct Odd : Thrown {
    using Thrown::Thrown;
};
struct Even : Thrown {
    using Thrown::Thrown;
};

enum Fault { kFaultNone, kFaultInStep, kFaultInDispose };

inline void FailIf(bool fails, int id) {
    if (!fails) return;
#if MOVENEXT_DETAIL_EXCEPTIONS
    throw Odd(id);
#else
    Say("cannot-throw", id);
#endif
}

struct Resource {
    Resource(int number, Fault when) : id(number), fault(when) {
        Say("open", id);
        FailIf(fault == kFaultInStep, id);
    }
    Resource(const Resource&) = default;
    ~Resource() noexcept(false) {
        Say("close", id);
        FailIf(fault == kFaultInDispose, id);
    }
    int id;
    Fault fault;
};

const int kArray[] = {4, 7};

inline std::vector<int> List(int count) {
    Say("list", count);
    return std::vector<int>(kArray, kArray + count);
}

// A hand-written enumerator that reports every call.
struct Cursor {
    bool MoveNext() {
        Say("next", id);
        FailIf(fault == kFaultInStep && position == 1, id);
        return ++position <= 2;
    }
    int Current() const {
        Say("current", id);
        return position;
    }
    void Dispose() const {
        Say("dispose", id);
        FailIf(fault == kFaultInDispose, id);
    }
    int id;
    Fault fault;
    int position;
};

struct Source {
    Cursor GetEnumerator() const {
        Say("get", id);
        return Cursor{id, fault, 0};
    }
    int id;
    Fault fault;
};

inline Source Collection(int id, Fault fault) { return Source{id, fault}; }

inline Enumerable<int> Guarded(int id, Fault fault) {
    CO_BEGIN(int, id, fault)
    CO_TRY {
        CO_YIELD(1);
        FailIf(fault == kFaultInStep, id);
        CO_YIELD(2);
    } CO_FINALLY {
        Say("guard", id);
        FailIf(fault == kFaultInDispose, id);
    } CO_END_TRY
    CO_END
}
