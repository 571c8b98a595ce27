"""Turns the pages of the lessons into a tour: adds each one's text, C# and links, and writes the index.

A lesson is three files in lessons/ with one name. The .txt has a title and then paragraphs, with blank lines between.
"""
import html
import json
import sys
from pathlib import Path
from string import Template

HERE = Path(__file__).resolve().parent
PLACE = '<script type="application/json" id="lesson-data">{}</script>'


def add_to(page: Path, data: dict[str, object]) -> None:
    before, after = page.read_text(encoding="utf-8").split(PLACE.format("null"))
    page.write_text(before + PLACE.format(json.dumps(data).replace("<", "\\u003c")) + after, encoding="utf-8")


def main(pages: Path) -> None:
    lessons = sorted((HERE / "lessons").glob("*.txt"))
    names = [f"{lesson.stem}.html" for lesson in lessons]
    back = ("Tour", "index.html")
    onward = [("Next lesson", name) for name in names[1:]] + [("Where next", "index.html#next")]
    items = []
    for index, lesson in enumerate(lessons):
        title, *paragraphs = lesson.read_text(encoding="utf-8").strip().split("\n\n")
        add_to(pages / names[index], {"title": f"{index + 1}. {title}", "paragraphs": paragraphs,
                                      "links": [back, onward[index]],
                                      "csharp": lesson.with_suffix(".cs").read_text(encoding="utf-8")})
        items.append(f'<li><a href="{html.escape(names[index])}">{html.escape(title)}</a></li>')
    for example in "fibonacci.html", "guard.html":
        add_to(pages / example, {"links": [back]})
    template = Template((HERE / "index.html").read_text(encoding="utf-8"))
    (pages / "index.html").write_text(template.substitute(lessons="\n".join(items)), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
