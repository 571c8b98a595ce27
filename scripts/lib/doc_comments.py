"""Prints a header as Doxygen is to read it: with its comments marked, and without what is private."""
import re
import sys
from pathlib import Path

# Classes of movenext::detail whose members users call, through a derived class or a result.
REACHED = "Composed|Erased|Machine|QueryResults|Starter"


def without_details(namespace: re.Match[str]) -> str:
    head = rf"^(?://.*\n)*(?:template <.*\n)?class (?:MOVENEXT_\w+ )*(?:{REACHED})\b[^;\n]*\n"
    classes = re.findall(head + r"(?s:.*?)^};\n", namespace[0], re.M)
    return "namespace detail {\n" + "\n".join(classes) + "}\n" if classes else ""


def escaped(comment: str) -> str:
    parts = comment.split("`")
    parts[::2] = [re.sub(r"([<>@\\#%&])", r"\\\1", part) for part in parts[::2]]
    return "`".join(parts)


def marked(comment: re.Match[str]) -> str:
    return re.sub(r"//(.*)", lambda line: "///" + escaped(line[1]), comment[0])


def as_doxygen(text: str) -> str:
    text = re.sub(r"^namespace detail {\n.*?^}  // namespace detail\n", without_details, text, flags=re.M | re.S)
    text = re.sub(r"^ *// (clang-format o|NOLINT).*\n| +// (NOLINT|namespace).*", "", text, flags=re.M)
    text = re.sub(r"(?<=[;,}]) +//(.*)", lambda comment: " ///<" + escaped(comment[1]), text)
    text = re.sub(r"\A(//.*\n)+", lambda comment: "/// @file\n" + marked(comment) + "\n", text)
    # A comment with a blank line below it heads a section, and is about no one name.
    return re.sub(r"^( *//(?!/).*\n)+(?= *[^\s/])", marked, text, flags=re.M)


print(as_doxygen(Path(sys.argv[1]).read_text(encoding="utf-8")))
