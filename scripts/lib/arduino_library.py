"""Writes the Arduino library as DIR/MoveNext, and as DIR/MoveNext.zip for the IDE's "Add .ZIP Library"."""

import argparse
import re
import sys
from pathlib import Path
from subprocess import CalledProcessError
from zipfile import ZIP_DEFLATED, ZipFile

from arduino_header import arduino_header
from single_header import ROOT


def texts_in(folder: Path, prefix: str) -> dict[str, str]:
    return {prefix + path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8")
            for path in sorted(folder.rglob("*")) if path.is_file() and not path.name.startswith(".")}


def library_files(boost: Path) -> dict[str, str]:
    """The text of each file, by its path in the library."""
    version = re.findall(r"project\(movenext VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text(encoding="utf-8"))[0]
    templates = texts_in(ROOT / "packaging/arduino", "")
    return {
        **{name: text.replace("@VERSION@", version) for name, text in templates.items()},
        **texts_in(ROOT / "examples/firmware/arduino", "examples/"),
        "LICENSE": (ROOT / "LICENSE").read_text(encoding="utf-8"),
        "src/movenext/core.hpp": "\n".join(arduino_header(boost)) + "\n",
    }


def write(files: dict[str, str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with ZipFile(folder.with_suffix(".zip"), "w", ZIP_DEFLATED) as archive:
        for name, text in files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
            archive.write(path, f"{folder.name}/{name}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev arduino", description=__doc__)
    parser.add_argument("dir", metavar="DIR", type=Path, help="such as the libraries folder of your sketchbook")
    parser.add_argument("--boost", type=Path, default=Path("/usr/include"), help="the folder that holds boost/")
    arguments = parser.parse_args()
    folder = arguments.dir / "MoveNext"
    # The library's own tree has this name too, on a file system that ignores case.
    if (folder / "CMakeLists.txt").exists():
        sys.exit(f"dev: {folder} holds a source tree: choose another folder")
    try:
        write(library_files(arguments.boost), folder)
    except (OSError, CalledProcessError) as error:
        sys.exit(f"dev: {error}")
    print(folder, folder.with_suffix(".zip"), sep="\n")


if __name__ == "__main__":
    main()
