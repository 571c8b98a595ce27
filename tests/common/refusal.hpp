// The message of a refusal, and an object whose copies are counted.
#ifndef MOVENEXT_TESTS_COMMON_REFUSAL_HPP
#define MOVENEXT_TESTS_COMMON_REFUSAL_HPP

#include "common/testing.hpp"

namespace testing {

// Without exceptions only the cause can be seen.
inline void CheckRefused(movenext::Cause cause, const std::string& words, const std::function<void()>& action) {
    INFO(words);
#if MOVENEXT_DETAIL_EXCEPTIONS
    try {
        action();
        FAIL_CHECK("nothing was refused");
    } catch (const movenext::Error& error) {
        const std::string message = error.what();
        INFO(message);
        CHECK(error.Why() == cause);
        CHECK(message.find(words) != std::string::npos);
    }
#else
    CHECK(RefusalOf(action) == cause);
#endif
}

struct Counted {
    explicit Counted(int its_value = 0) : value(its_value) { ++Alive(); }
    Counted(const Counted& other) : value(other.value) { ++Alive(); }
    Counted& operator=(const Counted&) = default;
    ~Counted() { --Alive(); }

    template <class Keep>
    void Members(Keep& keep) {
        keep("value", value);
    }

    static int& Alive() {
        static int alive = 0;
        return alive;
    }

    int value;
};

}  // namespace testing

#endif
