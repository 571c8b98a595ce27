// Mistakes in a Resumable. check.py describes the form of this file.
#include <movenext/iterators.hpp>
#include <movenext/resumable.hpp>
#include <string>

using namespace movenext;

struct Clock {
    static unsigned Now();
};

struct Digits : Resumable<> {
    int Step(char letter) {
        CO_BEGIN_STEP(letter)
        CO_YIELD(letter - '0');
        CO_END
    }
};

struct Words : Resumable<std::string> {
    explicit Words(const std::string& /*first*/ = "", const char* /*second*/ = nullptr) {}
    virtual ~Words() = default;
    virtual void Step() {}
    std::string text;
};

// Mistake: a local of Step is used in the body
// Says: not captured
// Says: cannot be implicitly captured
struct LocalAbove : Resumable<> {
    void Step() {
#ifdef MISTAKE
        int count = 0;
#endif
        CO_BEGIN_STEP()
        for (count = 0; count < 3; ++count) CO_YIELD();
        CO_END
    }
    int count = 0;
};

// Mistake: a local is in scope at a wait
// Says: jump to case label
// Says: cannot jump from switch
struct LocalInside : Resumable<>, Timed<Clock> {
    void Step() {
        CO_BEGIN_STEP()
#ifdef MISTAKE
        int count = 0;
#endif
        for (; count < 3; ++count) CO_DELAY(1);
        CO_END
    }
    int count = 0;
};

// Mistake: an input is not listed
// Says: lists all of its parameters
struct Unlisted : Resumable<> {
    void Step(char letter) {
#ifdef MISTAKE
        CO_BEGIN_STEP()
#else
        CO_BEGIN_STEP(letter)
#endif
        CO_END
    }
};

// Mistake: an input is changed, which the next step would undo
// Says: read-only
// Says: const-qualified
struct Changed : Resumable<> {
#ifdef MISTAKE
    void Step(int input){
#else
    void Step(int& input) {
#endif
        CO_BEGIN_STEP(input) input = 1;
    CO_END
}
}
;

// Mistake: the class is not a Resumable
// Says: derived from Resumable
#ifdef MISTAKE
struct Underived {
#else
struct Underived : Resumable<> {
#endif
    void Step() {
        CO_BEGIN_STEP()
        CO_END
    }
};

// Mistake: two bodies share one state
// Says: A_class_has_only_one_CO_BEGIN_STEP
struct TwoBodies : Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
        CO_END
    }
#ifdef MISTAKE
    void Step(int input) {
        CO_BEGIN_STEP(input)
        CO_END
    }
#endif
};

// Mistake: a delay with no clock
// Says: derive from Timed<Clock>
#ifdef MISTAKE
struct Untimed : Resumable<> {
#else
struct Untimed : Resumable<>, Timed<Clock> {
#endif
    void Step() {
        CO_BEGIN_STEP()
        CO_DELAY(1);
        CO_END
    }
};

// Mistake: a delay of a fraction
// Says: whole number
struct Fraction : Resumable<>, Timed<Clock> {
    void Step() {
        CO_BEGIN_STEP()
#ifdef MISTAKE
        CO_DELAY(0.5);
#else
        CO_DELAY(500);
#endif
        CO_END
    }
};

// Mistake: a signed clock
// Says: returns an unsigned integer
struct OtherClock {
#ifdef MISTAKE
    static long Now();
#else
    static unsigned long Now();
#endif
};
struct Signed : Timed<OtherClock> {};

// Mistake: a result with no type
// Says: has no result
#ifdef MISTAKE
struct Answer : Resumable<> {
#else
struct Answer : Resumable<int> {
#endif
    void Step() {
        CO_BEGIN_STEP()
        CO_RETURN(42);
        CO_END
    }
};

// Mistake: a child's yields would be dropped
// Says: yields what its child yields
struct Dropping : Resumable<> {
#ifdef MISTAKE
    void Step(char letter) {
#else
    int Step(char letter) {
#endif
        CO_BEGIN_STEP(letter)
        CO_CALL(digits);
        CO_END
    }
    Digits digits;
};

// Mistake: a child needs an input that its parent lacks
// Says: takes this Step's parameters
struct Starving : Resumable<> {
#ifdef MISTAKE
    int Step() {
        CO_BEGIN_STEP()
#else
    int Step(char letter) {
        CO_BEGIN_STEP(letter)
#endif
        CO_CALL(digits);
        CO_END
    }
    Digits digits;
};

// Mistake: CO_DELAY in a function's body
// Says: begins with CO_BEGIN_STEP
Enumerator<int> Delayed() {
    CO_BEGIN(int)
#ifdef MISTAKE
    CO_DELAY(1);
#endif
    CO_END
}

// Mistake: CO_CATCH
// Says: cannot use CO_CATCH
// Says: CO_CATCH needs exceptions
struct Catching : Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
        CO_TRY {
#ifdef MISTAKE
        } CO_CATCH(int) {
#endif
        } CO_FINALLY {
        } CO_END_TRY
        CO_END
    }
};

// Mistake: a wait in a finally block
// Says: cannot yield
struct Lingering : Resumable<>, Timed<Clock> {
    void Step() {
        CO_BEGIN_STEP()
        CO_TRY {
        } CO_FINALLY {
#ifdef MISTAKE
            CO_DELAY(1);
#endif
        } CO_END_TRY
        CO_END
    }
};

// Mistake: a finally block would need an input that a stop cannot make up
// Says: a stop has no input
struct Writing : Resumable<> {
#ifdef MISTAKE
    void Step(std::string& text){
#else
    void Step(const std::string& text) {
#endif
        CO_BEGIN_STEP(text) CO_TRY {} CO_FINALLY {} CO_END_TRY
    CO_END
}
}
;

// Mistake: the expression for a child has a side effect
// Says: cannot hold ++
struct Advancing : Resumable<> {
    int Step(char letter) {
        CO_BEGIN_STEP(letter)
#ifdef MISTAKE
        CO_CALL(children[i++]);
#else
        CO_CALL(children[i == 0 ? 1 : i - 1]);
#endif
        CO_END
    }
    Digits children[2];
    int i = 0;
};

// Mistake: a reference to what the old child owns
// Says: may dangle
struct Reusing : Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
#ifdef MISTAKE
        CO_CALL(words, words.Result());
#else
        CO_CALL(words, std::string(words.Result()), "words.text, \"words.\"");
#endif
        CO_END
    }
    Words words;
};

// Mistake: a pointer to what the old child owns
// Says: may dangle
struct Pointing : Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
#ifdef MISTAKE
        CO_CALL(words, other.text, words.text.c_str());
#else
        CO_CALL(words, other.text, other.text.c_str());
#endif
        CO_END
    }
    Words words, other;
};

// Mistake: a call through a base class
// Says: would slice
struct Slicing : Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
#ifdef MISTAKE
        CO_CALL(*current);
#else
        CO_RUN(*current);
#endif
        CO_END
    }
    Words* current = nullptr;
};

// Mistake: a race with no winner
// Says: gets the place of the winner
struct Unjudged : Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
#ifdef MISTAKE
        CO_RACE(first, second);
#else
        CO_RACE(winner, first, second);
#endif
        CO_END
    }
    Words first, second;
    int winner = 0;
};

// Mistake: a pointer as a part of a race
// Says: write \*pointer
struct Indirect : Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
#ifdef MISTAKE
        CO_RACE(winner, words, winner > 0);
#else
        CO_RACE(winner, *words, winner > 0);
#endif
        CO_END
    }
    Words* words = nullptr;
    int winner = 0;
};

// Mistake: a base that an assignment would change before the finally block runs
// Says: put Resumable before other bases
struct Pin {
    int number = 0;
};
#ifdef MISTAKE
#if defined(__clang__) || !defined(__GNUC__)
#error skipped
#endif
struct Powered : Pin, Resumable<> {
#else
struct Powered : Timed<Clock>, Resumable<>, Pin {
#endif
    void Step() {
        CO_BEGIN_STEP()
        CO_TRY {
        } CO_FINALLY {
        } CO_END_TRY
        CO_END
    }
};

// Mistake: a derived class would share its base's state
// Says: cannot_both_have_a_CO_BEGIN_STEP
struct Extending : Digits {
    int Step(char letter) {  // NOLINT(bugprone-derived-method-shadowing-base-method)
#ifdef MISTAKE
#if defined(__clang__) || !defined(__GNUC__)
#error skipped
#endif
        Digits::Step(letter);
        CO_BEGIN_STEP(letter)
        CO_END
#else
        return Digits::Step(letter);
#endif
    }
};

// Mistake: CO_FOREACH
// Says: cannot use CO_FOREACH
struct Walking : Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
#ifdef MISTAKE
        CO_FOREACH(letter, text) CO_YIELD();
#endif
        CO_END
    }
    std::string text;
};

// Mistake: CO_USING
// Says: or CO_USING
struct Holding : Resumable<> {
    void Step() {
        CO_BEGIN_STEP()
#ifdef MISTAKE
        CO_USING(std::string, text) {
        } CO_END_USING
#endif
        CO_END
    }
};

// Mistake: CO_YIELD_FROM
// Says: cannot use CO_YIELD_FROM
struct Delegating : Resumable<> {
    int Step() {
        CO_BEGIN_STEP()
#ifdef MISTAKE
        CO_YIELD_FROM(Enumerator<int>());
#endif
        CO_END
    }
};
