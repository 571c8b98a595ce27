"""What the lowered text looks like, and what is refused."""
import re
from pathlib import Path

import pytest
from harness import LOWER, attempt, lower, macros_in, write

HEAD = "movenext::Enumerator<int> F(int n) {\n"


def test_every_comment_is_kept_and_a_body_is_always_formatted(tmp_path: Path) -> None:
    source = write(tmp_path / "a.cpp", """
        // clang-format off
        int   untouched ;  // c1
        struct Held { Held(int) {} };
        movenext::Enumerator<int> F(int n) {  // c2
            CO_BEGIN(int /* c3 */, n,  // c4
                     CO_LOCAL(int /* c5 */, m, /* c6 */ 1))  // c7
            CO_TRY /* c8 */ {  // c9
                CO_YIELD(/* c10 */ n + m  // c11
                );  // c12
            }  // c13
            CO_CATCH(/* c14 */ ...) { /* c15 */ } /* c16 */ CO_FINALLY /* c17 */ { /* c18 */ } /* c19 */
            CO_END_TRY  // c20
            CO_USING(Held /* c21 */, held /* c22 */, 1 /* c23 */) /* c24 */ { /* c25 */ } /* c26 */ CO_END_USING
            CO_FOREACH(/* c27 */ c, /* c28 */ "ab") /* c29 */ { if (c) break /* c30 */; CO_BREAK /* c31 */; }
            CO_SWITCH(/* c32 */ n) { CO_CASE(1 /* c33 */): CO_YIELD /* c34 */ (2); CO_DEFAULT /* c35 */:; }
            CO_YIELD_FROM /* c36 */ (F(0) /* c37 */);
            // c38
            CO_END  // c39
        }
    """)
    text = lower(source)
    assert sorted(map(int, re.findall(r"\bc(\d+)\b", text))) == list(range(1, 40))
    assert "// clang-format off\nint   untouched ;  // c1\n" in text
    assert re.search(r"\n {12,}state = 2;\n {12,}return true;\n +state_2:  // line 9\n", text)


def test_a_header_keeps_its_macros_and_its_guard(tmp_path: Path) -> None:
    header = tmp_path / "a.hpp"
    header.write_text("#pragma once\n#include <movenext/iterators.hpp>\n#define EMIT(x) CO_YIELD(x)\n"
                      + HEAD + "CO_BEGIN(int, n) EMIT(n); CO_END }\n")
    text = lower(header)
    assert text.startswith("#pragma once\n")
    assert macros_in(text.replace("#define EMIT(x) CO_YIELD(x)\n", "", 1)) == set() != macros_in(text)


def test_the_lowered_text_is_left_alone(tmp_path: Path) -> None:
    lower("-o", tmp_path / "b.cpp", write(tmp_path / "a.cpp", HEAD + "CO_BEGIN(int, n) CO_YIELD(n); CO_END }"))
    done = attempt(LOWER, "b.cpp", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "b.cpp: note: this file has no coroutine\n")
    assert done.stdout == (tmp_path / "b.cpp").read_text()


def test_a_coroutine_that_cannot_be_lowered_is_left_with_its_cause(tmp_path: Path) -> None:
    write(tmp_path / "a.cpp", """
        using movenext::Enumerator;
        void Dispose();
        Enumerator<int> Stray() { CO_BEGIN(int) break; CO_END }
        Enumerator<int> Hidden() { CO_BEGIN(int) Dispose(); CO_END }
        struct S { int n; Enumerator<int> Star() { CO_BEGIN(int, this) CO_YIELD([*this] { return n; }()); CO_END } };
        Enumerator<int> Fine() { CO_BEGIN(int) ::Dispose(); CO_END }
    """)
    done = attempt(LOWER, "a.cpp", "--", "-std=c++17", cwd=tmp_path)
    assert done.stderr.splitlines() == [
        "a.cpp:4:41: error: 'Stray' is left as it is: 'break' is outside any loop: end a coroutine with CO_BREAK",
        "a.cpp:5:42: error: 'Hidden' is left as it is: the class's own Dispose would hide this one: qualify it",
        "a.cpp:6:73: error: 'Star' is left as it is: the class has no way to capture *this: capture a named copy"]
    assert "struct FineMachine" in done.stdout and done.stdout.count("CO_BEGIN") == 3
    assert done.returncode == 1


@pytest.mark.parametrize("code, cause", [
    ("#define THEN(x) x; CO_YIELD(1)\n" + HEAD + "CO_BEGIN(int, n) THEN(CO_YIELD(n)); CO_END }",
     "a.cpp:4:18: error: cannot see through the macro THEN: it has MoveNext macros both in its text and in an"),
    (HEAD + 'CO_BEGIN(int, n)\n#include "body.inc"\nCO_END }',
     "a.cpp:3:1: error: cannot read this coroutine: part of its body is in another file"),
], ids=["macro", "include"])
def test_what_cannot_be_read_is_named(code: str, cause: str, tmp_path: Path) -> None:
    write(tmp_path / "a.cpp", code)
    (tmp_path / "body.inc").write_text("CO_YIELD(n);\n")
    done = attempt(LOWER, "a.cpp", cwd=tmp_path)
    assert done.stderr.startswith(cause)
    assert (done.returncode, done.stdout) == (2, "")
