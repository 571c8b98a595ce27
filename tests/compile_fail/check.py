#!/usr/bin/env python3
"""Checks that each mistake in a file fails to compile, and that the compiler's first error says why.

A case runs from its "// Mistake:" line to the next, and is compiled by itself, below the top of the file, with
MISTAKE defined. Without MISTAKE the file is its own control, which the build compiles with every warning on.

    // Mistake: the title
    // Says: a regular expression for the first error line; several lines are alternatives
    // Shows: one for anywhere in the output (optional)
    // Flags: more compiler flags (optional); the control is then compiled with them too
    // Optimised: -O0, -O2 (optional); the case and its control are compiled to the end, once with each

A case that this compiler cannot notice says "#error skipped".
"""
import argparse
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Optional


def field(case: str, name: str) -> list[str]:
    return re.findall(rf"^// {name}: (.*)$", case, re.MULTILINE)


def compile_text(command: list[str], text: str) -> "subprocess.CompletedProcess[str]":
    stage = ["-S", "-o", os.devnull] if command[-1].startswith("-O") else ["-fsyntax-only"]
    return subprocess.run([*command, *stage, "-x", "c++", "-"], input=text, text=True, capture_output=True,
                          env={**os.environ, "LC_ALL": "C"})


def first_error(output: str) -> str:
    return next((line.split("error: ", 1)[1] for line in output.splitlines() if "error: " in line), "")


def complaint(case: str, result: "subprocess.CompletedProcess[str]") -> Optional[str]:
    if result.returncode == 0:
        return "it compiled"
    if not any(re.search(pattern, first_error(result.stderr)) for pattern in field(case, "Says")):
        return f"the first error does not say {field(case, 'Says')}"
    missing = [pattern for pattern in field(case, "Shows") if not re.search(pattern, result.stderr)]
    return f"the output does not show {missing}" if missing else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("compiler", nargs=argparse.REMAINDER, help="the compiler and its flags")
    options = parser.parse_args()
    top, *cases = re.split(r"^(?=// Mistake: )", options.file.read_text(), flags=re.MULTILINE)
    runs = [(case, level.split()) for case in cases for level in "".join(field(case, "Optimised")).split(", ")]
    failures = skipped = 0
    with TemporaryDirectory() as folder:
        header = Path(folder) / "top.hpp"  # precompiled, since reading the headers is most of a case's time
        header.write_text(top)
        subprocess.run([*options.compiler, "-c", "-x", "c++-header", header, "-o", f"{header}.gch"], check=True)
        for case, level in runs:
            flags = " ".join(field(case, "Flags")).split() + level
            command = [*options.compiler, *(flags or ["-include", str(header)])]
            text = top + case if flags else case
            if flags and (result := compile_text(command, text)).returncode != 0:
                problem: Optional[str] = "its control did not compile"
            else:
                # Most cases read only the first error, so the compiler need not go on.
                stop_early = [] if field(case, "Shows") else ["-Wfatal-errors"]
                result = compile_text([command[0], *stop_early, *command[1:]], "#define MISTAKE\n" + text)
                problem = complaint(case, result)
            print(f"{field(case, 'Mistake')[0]}: {first_error(result.stderr)}")
            if first_error(result.stderr).endswith("skipped"):
                skipped += 1
            elif problem:
                failures += 1
                print(f"FAILED: {problem}\n{result.stderr[:2000]}")
    print(f"{len(runs) - failures - skipped} of {len(runs) - skipped} mistakes were refused with the right message")
    sys.exit(1 if failures or not cases else 0)


if __name__ == "__main__":
    main()
