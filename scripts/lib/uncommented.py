"""Lists the public names that have no comment, from the XML that Doxygen has written in a folder, and then fails.

Overloads share a name. Constructors, destructors and operators have none of their own.
"""
import sys
from pathlib import Path
from typing import Iterator
from xml.etree import ElementTree


def has_comment(element: ElementTree.Element) -> bool:
    descriptions = element.findall("briefdescription") + element.findall("detaileddescription")
    return any("".join(each.itertext()).strip() for each in descriptions)


def names_in(compound: ElementTree.Element) -> Iterator[tuple[str, ElementTree.Element]]:
    scope = compound.findtext("compoundname", "")
    is_class = compound.get("kind") in ("class", "struct")
    if is_class and (not scope.startswith("movenext::") or compound.get("prot") != "public"):
        return
    if is_class and "::detail::" not in scope:
        yield scope.partition("<")[0], compound
    for member in compound.iter("memberdef"):
        name = member.findtext("name", "")
        is_special = name.startswith(("operator", "~")) or name == scope.partition("<")[0].rpartition("::")[2]
        if member.get("prot") == "public" and not is_special and member.get("kind") != "friend":
            yield f"{scope}::{name}" if is_class else name, member


def main(folder: Path) -> None:
    places: dict[str, str] = {}
    commented = set()
    for path in sorted(folder.glob("*.xml")):
        for compound in ElementTree.parse(path).iter("compounddef"):
            for name, element in names_in(compound):
                places.setdefault(name, "".join(each.get("file", "") for each in element.findall("location")))
                if has_comment(element):
                    commented.add(name)
    lacking = sorted(f"{file}: error: {name} has no comment" for name, file in places.items() if name not in commented)
    if lacking or not places:
        sys.exit("\n".join(lacking) or f"{folder} has no names")
    print(f"each of {len(places)} public names has a comment")


main(Path(sys.argv[1]))
