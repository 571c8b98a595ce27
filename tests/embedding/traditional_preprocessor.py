"""MSVC's traditional preprocessor passes __VA_ARGS__ on as one argument, and no compiler here imitates it.

So no macro of ours may hand __VA_ARGS__ straight to a named parameter of another.
"""

import re
import unittest
from collections.abc import Iterator
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
DEFINITION = re.compile(r"^#define (\w+)\(([^)]*)\)(.*)$", re.MULTILINE)


def forwarded(body: str) -> Iterator[tuple[str, int]]:
    """The (macro, position) of each argument in `body` that is just __VA_ARGS__."""
    calls: list[tuple[str, int]] = []
    tokens = re.findall(r'"(?:\\.|[^"\\])*"|\w+|\S', body)
    for before, token in zip([""] + tokens, tokens):
        if token == "(":
            calls.append((before, 0))
        elif calls and token == ")":
            calls.pop()
        elif calls and token == ",":
            calls[-1] = (calls[-1][0], calls[-1][1] + 1)
        elif calls and token == "__VA_ARGS__" and before in ("(", ","):
            yield calls[-1]


def misread(text: str) -> list[str]:
    definitions = DEFINITION.findall(text.replace("\\\n", " "))
    named = {name: len(re.findall(r"\w+", parameters)) for name, parameters, _ in definitions}
    return [f"{name} -> {callee}" for name, _, body in definitions
            for callee, position in forwarded(body) if position < named.get(callee, 0)]


class TraditionalPreprocessor(unittest.TestCase):
    def test_the_check_tells_the_two_kinds_of_parameter_apart(self) -> None:
        text = "#define TO(a, ...) a\n#define GOOD(...) TO((1), __VA_ARGS__)\n#define BAD(...) \\\n TO(__VA_ARGS__)"
        self.assertEqual(misread(text), ["BAD -> TO"])

    def test_no_macro_needs_its_arguments_split(self) -> None:
        text = "\n".join(path.read_text(encoding="utf-8") for path in INCLUDE.rglob("*.hpp"))
        self.assertIn("__VA_ARGS__", text)
        self.assertEqual(misread(text), [])


if __name__ == "__main__":
    unittest.main()
