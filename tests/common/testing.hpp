// doctest, and the checks that the suites share. They work with and without exceptions.
#ifndef MOVENEXT_TESTS_COMMON_TESTING_HPP
#define MOVENEXT_TESTS_COMMON_TESTING_HPP

#include <movenext/iterators.hpp>

#if !MOVENEXT_DETAIL_EXCEPTIONS
#define DOCTEST_CONFIG_NO_EXCEPTIONS_BUT_WITH_ALL_ASSERTS
#endif
#include <doctest/doctest.h>

#include <functional>
#include <sstream>
#include <string>

namespace testing {

// Words in the order in which they were said, joined by spaces.
class Log {
public:
    template <class Word>
    void operator()(const Word& word) {
        std::ostringstream text;
        text << word;
        text_ += (text_.empty() ? "" : " ") + text.str();
    }
    // Returns the words and forgets them.
    std::string Take() {
        std::string text;
        text.swap(text_);
        return text;
    }

private:
    std::string text_;
};

// The cause that `action` passes to the fatal handler, or None. It runs in a child process.
movenext::Cause FatalCauseOf(const std::function<void()>& action);

// The cause with which `action` is refused, or None: thrown where there are exceptions, and otherwise fatal.
movenext::Cause RefusalOf(const std::function<void()>& action);

// Calls of the global operator new so far, on this thread.
std::size_t HeapAllocations();
// Makes the n-th of them from now fail, or with 0 none.
void FailHeapAllocation(std::size_t nth);

}  // namespace testing

namespace doctest {
template <>
struct StringMaker<movenext::Cause> {
    static String convert(movenext::Cause cause) { return movenext::Describe(cause); }
};
}  // namespace doctest

#endif
