"""A folder of the library includes only from the layers below it, as docs/architecture.md draws them."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ROOT / "include" / "movenext"

# Lowest first.
LAYERS = ["support", "machine", "regions", "resumable", "sequences", "query", "scheduler", "calls", "reflect",
          "inspect", "clone", "snapshot", "save"]
# What movenext-lower's output includes. Nothing in the library does.
LAYERS.append("lowered")


def forbidden(layer: str, text: str) -> list[str]:
    """The includes in `text` that a file of this layer may not have. A top-level path belongs to no layer."""
    allowed = LAYERS[:LAYERS.index(layer) + 1]
    quoted = re.findall(r'^\s*#\s*include\s*"(?:\.\./)+(.*/.*)"', text, re.MULTILINE)  # from another folder of src/
    ours = re.findall(r"^\s*#\s*include\s*<movenext/(.*)>", text, re.MULTILINE)
    return [path for path in quoted + ours if path.split("/")[0] not in allowed]


class Layers(unittest.TestCase):
    def test_each_file_includes_only_from_below(self) -> None:
        for top in (HEADERS, ROOT / "src"):
            files = list(top.glob("*/**/*.[ch]pp"))
            self.assertTrue(files)
            for file in files:
                with self.subTest(str(file)):
                    self.assertEqual(forbidden(file.relative_to(top).parts[0], file.read_text()), [])

    def test_a_public_path_only_includes(self) -> None:
        for file in HEADERS.glob("*.hpp"):
            code = [line for line in file.read_text().splitlines() if line and not line.startswith(("#", "//"))]
            self.assertEqual(code, [], file)

    def test_the_manual_names_each_public_path(self) -> None:
        manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
        self.assertEqual([file.name for file in HEADERS.glob("*.hpp") if f"movenext/{file.name}" not in manual], [])

    def test_the_check_notices_a_wrong_include(self) -> None:
        for path in ("scheduler/core.hpp", "scheduler.hpp"):
            self.assertEqual(forbidden("sequences", f"#include <movenext/{path}>"), [path])
        self.assertEqual(forbidden("machine", '#include "../save/json.hpp"'), ["save/json.hpp"])


if __name__ == "__main__":
    unittest.main()
