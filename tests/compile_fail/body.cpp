// Mistakes between CO_BEGIN and CO_END. check.py describes the form of this file.
#include <movenext/iterators.hpp>
#include <string>

using namespace movenext;

// Mistake: a yield in a plain switch
// Says: Use_CO_SWITCH_for_a_switch_that_yields
Enumerable<int> PlainSwitch(int n) {
    CO_BEGIN(int, n)
#ifdef MISTAKE
    switch (n) {
    case 0:
        CO_YIELD(1);
    }
#else
    CO_SWITCH(n) {
    CO_CASE(0):
        CO_YIELD(1);
    }
#endif
    CO_END
}

// Mistake: a yield in a plain switch inside a CO_SWITCH
// Says: Use_CO_SWITCH_with_CO_CASE
Enumerable<int> PlainSwitchInside(int n) {
    CO_BEGIN(int, n)
    CO_SWITCH(n) {
    CO_DEFAULT:
#ifdef MISTAKE
        switch (n) {
        case 0:
            CO_YIELD(1);
        }
#else
        if (n == 0) CO_YIELD(1);
#endif
    }
    CO_END
}

// Mistake: a plain case in a CO_SWITCH
// Says: Use_CO_SWITCH_with_CO_CASE
Enumerable<int> PlainCase(int n) {
    CO_BEGIN(int, n)
    CO_SWITCH(n) {
#ifdef MISTAKE
    case 0:
#else
    CO_CASE(0):
#endif
        CO_YIELD(1);
    }
    CO_END
}

// Mistake: CO_SWITCH on a string
// Says: CO_SWITCH takes an integer or an enum
Enumerable<int> SwitchOnText(std::string text) {
    CO_BEGIN(int, text)
#ifdef MISTAKE
    CO_SWITCH(text) {}
#else
    if (text == "a") CO_YIELD(1);
#endif
    CO_END
}

// Mistake: a case that is one of the yields' own labels
// Says: constant expression|This_CO_CASE_value_is_reserved
// Shows: This_CO_CASE_value_is_reserved
Enumerable<int> ReservedCase(long long n) {
    CO_BEGIN(int, n)
    CO_SWITCH(n) {
#ifdef MISTAKE
    CO_CASE(-0x5A3C96E1D2780000):
#else
    CO_CASE(-0x5A3C96E1D2780001):
#endif
        CO_YIELD(1);
    }
    CO_END
}

// Mistake: return with a value
// Says: Use_CO_YIELD_or_CO_BREAK_instead_of_return
Enumerable<bool> ReturnValue() {
    CO_BEGIN(bool)
#ifdef MISTAKE
    return false;
#else
    CO_YIELD(false);
#endif
    CO_END
}

// Mistake: return with braces
// Says: Use_CO_YIELD_or_CO_BREAK_instead_of_return
Enumerable<int> ReturnBraces() {
    CO_BEGIN(int)
#ifdef MISTAKE
    return {};
#else
    CO_BREAK;
#endif
    CO_END
}

// Mistake: return with nothing
// Says: Use_CO_YIELD_or_CO_BREAK_instead_of_return
// Says: should return a value
Enumerable<int> ReturnNothing() {
    CO_BEGIN(int)
#ifdef MISTAKE
    return;
#else
    CO_BREAK;
#endif
    CO_END
}

// Mistake: an initialised local across a yield
// Says: jump to case label|cannot jump from switch statement
// Shows: crosses initialization of 'int i'|bypasses variable initialization
Enumerable<int> LocalAcrossYield() {
#ifdef MISTAKE
    CO_BEGIN(int)
    for (int i = 0; i < 3; ++i) CO_YIELD(i);
#else
    CO_BEGIN(int, CO_LOCAL(int, i))
    for (i = 0; i < 3; ++i) CO_YIELD(i);
#endif
    CO_END
}

// Mistake: a local across a region
// Says: jump to case label|cannot jump from switch statement
Enumerable<int> LocalAcrossRegion(int n) {
    CO_BEGIN(int, n)
#ifdef MISTAKE
    int twice = 2 * n;
#endif
    CO_TRY {
#ifndef MISTAKE
        int twice = 2 * n;
#endif
        n = twice;
    } CO_FINALLY {
        ++n;
    } CO_END_TRY
    CO_END
}

// Mistake: a yield in a range-for
// Says: jump to case label|cannot jump from switch statement
Enumerable<char> RangeFor(std::string text) {
    CO_BEGIN(char, text)
#ifdef MISTAKE
    for (char c : text) CO_YIELD(c);
#else
    CO_FOREACH(c, text) CO_YIELD(c);
#endif
    CO_END
}

// Mistake: a yield in a plain try
// Says: jump to case label|cannot jump from switch statement
// Shows: try.? block
// Flags: -fexceptions
#if MOVENEXT_DETAIL_EXCEPTIONS
Enumerable<int> PlainTry() {
    CO_BEGIN(int)
#ifdef MISTAKE
    try {
        CO_YIELD(1);
    } catch (...) {
    }
#else
    CO_TRY { CO_YIELD(1); } CO_CATCH(...) {} CO_END_TRY
#endif
    CO_END
}
#endif

// Mistake: a yield in a lambda inside the body
// Says: not (with)?in (a )?switch statement
Enumerable<int> InLambda() {
    CO_BEGIN(int)
#ifdef MISTAKE
    [&] { CO_YIELD(1); }();
#else
    CO_YIELD([] { return 1; }());
#endif
    CO_END
}

// Mistake: a temporary yielded as a reference
// Says: temporary as a reference would dangle: keep it in a listed variable
Enumerable<const std::string&> Temporary(std::string text) {
    CO_BEGIN(const std::string&, text)
#ifdef MISTAKE
    CO_YIELD(text + "!");
#else
    text += "!";
    CO_YIELD(text);
#endif
    CO_END
}

// Mistake: a converted variable yielded as a reference
// Says: temporary as a reference would dangle
Enumerable<const long&> Converted(int narrow) {
    CO_BEGIN(const long&, narrow, CO_LOCAL(long, wide, narrow))
#ifdef MISTAKE
    CO_YIELD(narrow);
#else
    CO_YIELD(wide);
#endif
    CO_END
}

// Mistake: a number yielded as a string
// Says: no matching (member )?function for call to '.*Put
// Says: invalid (user-defined )?conversion from 'int'
Enumerable<std::string> NumberAsText() {
    CO_BEGIN(std::string)
#ifdef MISTAKE
    CO_YIELD(65);
#else
    CO_YIELD(std::to_string(65));
#endif
    CO_END
}

// Mistake: a yield in a finally block
// Says: CO_FINALLY or CO_CATCH block cannot yield.*yield after CO_END_TRY
Enumerable<int> YieldInFinally() {
    CO_BEGIN(int)
    CO_TRY {
        CO_YIELD(1);
    } CO_FINALLY {
#ifdef MISTAKE
        CO_YIELD(2);
#endif
    } CO_END_TRY
    CO_END
}

// Mistake: CO_YIELD_FROM in a region inside a finally block
// Says: CO_FINALLY or CO_CATCH block cannot yield
Enumerable<char> DelegateInFinally() {
    CO_BEGIN(char)
    CO_TRY {
    } CO_FINALLY {
        CO_FOREACH(c, "ab") {
#ifdef MISTAKE
            CO_YIELD_FROM("cd");
#endif
        }
    } CO_END_TRY
    CO_END
}

// Mistake: a yield in a catch block
// Says: CO_FINALLY or CO_CATCH block cannot yield
// Flags: -fexceptions
#if MOVENEXT_DETAIL_EXCEPTIONS
Enumerable<int> YieldInCatch(bool failed) {
    CO_BEGIN(int, failed)
    CO_TRY {
        CO_YIELD(1);
    } CO_CATCH(...) {
#ifdef MISTAKE
        CO_YIELD(2);
#endif
        failed = true;
    } CO_END_TRY
    if (failed) CO_YIELD(2);
    CO_END
}
#endif

// Mistake: CO_BREAK in a finally block
// Says: CO_BREAK cannot leave a CO_FINALLY
Enumerable<int> BreakInFinally() {
    CO_BEGIN(int)
    CO_TRY {
        CO_BREAK;
    } CO_FINALLY {
#ifdef MISTAKE
        CO_BREAK;
#endif
    } CO_END_TRY
    CO_END
}

// Mistake: a part after the finally block
// Says: CO_FINALLY is the last part
Enumerable<int> TwoFinallyBlocks() {
    CO_BEGIN(int)
    CO_TRY {
        CO_YIELD(1);
    } CO_FINALLY {
    }
#ifdef MISTAKE
    CO_FINALLY {}
#endif
    CO_END_TRY
    CO_END
}

// Mistake: CO_CATCH with exceptions switched off
// Says: CO_CATCH needs exceptions
// Flags: -fno-exceptions
Enumerable<int> CatchWithoutExceptions() {
    CO_BEGIN(int)
    CO_TRY {
        CO_YIELD(1);
    }
#ifdef MISTAKE
    CO_CATCH(...) {
    }
#endif
    CO_FINALLY {} CO_END_TRY
    CO_END
}

// Mistake: goto into a region
// Says: jump to label 'inside'|cannot jump from this goto
Enumerable<int> GotoIntoRegion() {
    CO_BEGIN(int)
#ifdef MISTAKE
    goto inside;
#endif
    CO_USING(int, unused, 0) {
        goto inside;
    inside:
        CO_YIELD(1);
    } CO_END_USING
    CO_END
}

// Mistake: a statement of the user's own that draws a warning, which the macros must not hide
// Says: shadow
// Flags: -Werror=shadow
#if MOVENEXT_DETAIL_SEES_HANDLER_WAITS
Enumerable<int> Shadows(int n) {
    CO_BEGIN(int, n)
    CO_FOREACH(c, "ab") {
        CO_YIELD(c);
#ifdef MISTAKE
        for (int n = 0; n < 2; ++n) ++n;
#endif
    }
    CO_END
}
#elif defined(MISTAKE)
#error skipped
#endif
