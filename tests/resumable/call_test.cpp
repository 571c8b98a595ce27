#include <movenext/resumable.hpp>
#include <string>

#include "common/refusal.hpp"

using namespace movenext;
using testing::Counted;
using testing::RefusalOf;

namespace {

// Yields each letter until `last`, and returns them all.
struct Word : Resumable<std::string> {
    explicit Word(char ending = ' ') : last(ending) {}
    char Step(char letter) {
        CO_BEGIN_STEP(letter)
        while (letter != last) {
            text += letter;
            CO_YIELD(letter);
        }
        CO_RETURN(text);
        CO_END
    }
    char last;
    std::string text;
};

struct Pair : Resumable<std::string> {
    char Step(char letter) {
        CO_BEGIN_STEP(letter)
        CO_CALL(word, '=');
        key = word.Result();
        CO_YIELD(':');
        CO_CALL(word, ';');
        CO_RETURN(word.Result() + key);
        CO_END
    }
    Word word;
    std::string key;
};

// Takes no input, and ends in the step after `steps` yields.
struct Pause : Resumable<int> {
    explicit Pause(int count = 0) : steps(count) {}
    void Step() {
        CO_BEGIN_STEP()
        for (; waited.value < steps; ++waited.value) CO_YIELD();
        CO_RETURN(steps + 1);
        CO_END
    }
    int steps;
    Counted waited;
};

struct Line : Resumable<> {
    char Step(char letter) {
        CO_BEGIN_STEP(letter)
        CO_CALL(pair);
        CO_CALL(pause, 0);
        CO_CALL(pause, pause.Result());
        CO_YIELD(letter);
        CO_END
    }
    Pair pair;
    Pause pause;
};

struct PassingItsOwn : Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
        CO_CALL(pause, Steps());
        CO_END
    }
    int& Steps() { return pause.steps; }
    Pause pause;
};

}  // namespace

TEST_CASE("an input reaches the innermost child, and its yields and result come back") {
    Line line;
    std::string output;
    for (const char letter : std::string("ab=c;")) output += line.Step(letter);
    CHECK(output == std::string("ab:c\0", 5));
    CHECK(line.pair.Result() == "cab");
    CHECK(line.pause.steps == 1);
    CHECK(line.Step('x') == 'x');
    CHECK(line.pause.Result() == 2);
    CHECK(Counted::Alive() == 1);
}

TEST_CASE("a copy made inside a call has children of its own") {
    Pair first;
    for (const char letter : std::string("k=1")) first.Step(letter);
    Pair second = first;
    for (const char letter : std::string("2;")) first.Step(letter);
    for (const char letter : std::string("3;")) second.Step(letter);
    CHECK(first.Result() == "12k");
    CHECK(second.Result() == "13k");
}

TEST_CASE("an argument that the call would destroy is refused") {
    CHECK(RefusalOf([] { PassingItsOwn().Step(); }) == Cause::ArgumentInChild);
}

#if MOVENEXT_DETAIL_EXCEPTIONS
namespace {

struct Throwing : Resumable<> {
    explicit Throwing(bool early = false) {
        if (early) throw std::runtime_error("built");
    }
    void Step() {
        CO_BEGIN_STEP()
        throw std::runtime_error("stepped");
        CO_END
    }
    Counted counted;
};

struct Calling : Resumable<> {
    void Step(bool early) {
        CO_BEGIN_STEP(early)
        CO_CALL(child, early);
        CO_END
    }
    Throwing child;
};

}  // namespace

TEST_CASE("an exception from a child's constructor or step ends its parent, and each object is destroyed once") {
    for (const bool early : {true, false}) {
        Calling calling;
        CHECK_THROWS_WITH(calling.Step(early), early ? "built" : "stepped");
        CHECK(calling.IsDone());
        CHECK(Counted::Alive() == 1);
    }
    CHECK(Counted::Alive() == 0);
}
#endif
