"""Rewrites the marked parts of a Markdown page: from <!-- bench:NAME --> to <!-- /bench -->."""
import re

from results import BenchError

OPENING = re.compile(r"<!-- bench:(\S+) -->")
PART = re.compile(OPENING.pattern + r"(?:(?!<!-- bench:).)*?<!-- /bench -->", re.DOTALL)


def refreshed(page: str, sections: dict[str, str]) -> str:
    for opening in OPENING.finditer(page):
        if opening[1] not in sections:
            raise BenchError(f"{opening[0]} names no table; there are: {', '.join(sections)}")
        if not PART.match(page, opening.start()):
            raise BenchError(f"{opening[0]} has no <!-- /bench --> after it")
    return PART.sub(lambda part: f"<!-- bench:{part[1]} -->\n\n{sections[part[1]]}\n\n<!-- /bench -->", page)
