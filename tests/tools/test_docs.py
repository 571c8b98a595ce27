"""The listings in the manual are what the tools print.

Above a block, `<!-- file: NAME -->` saves it, and `<!-- run: COMMAND -->` expects it as the command's output, in which
a line of `...` stands for any lines. With no command, the block is the command.
"""
import os
import re
from pathlib import Path

import pytest
from harness import ROOT, TOOLS, run

MARKED = re.compile(r"^<!-- (file|run): ?(.*?) ?-->\n(?:```[\w+]+\n((?s:.*?))^```$)?", re.M)
ENVIRONMENT = {"PATH": f"{TOOLS}:{os.environ['PATH']}", "CPATH": str(ROOT / "include"), "LIBRARY_PATH": str(TOOLS),
               "EXAMPLES": str(ROOT / "examples")}


@pytest.mark.parametrize("page", ["hoisting.md", "lowering.md", "tools.md", "tutorial.md"])
def test_the_listings_are_true(page: str, tmp_path: Path) -> None:
    text = (ROOT / "docs" / page).read_text()
    marked = MARKED.findall(text)
    assert len(marked) == text.count("<!--") - text.count("<!-- expand:") > 0  # tests/architecture checks that
    for kind, argument, block in marked:
        if kind == "file":
            (tmp_path / argument).write_text(block)
            continue
        printed = run("bash", "-c", argument or "set -e\n" + block, cwd=tmp_path, env=ENVIRONMENT)
        lines = block.splitlines(keepends=True)
        pattern = "".join(r"(?:.*\n)+?" if line.strip() == "..." else re.escape(line) for line in lines)
        assert not argument or re.fullmatch(pattern, printed), f"{argument} prints:\n{printed}"
