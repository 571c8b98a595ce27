"""The rows with targets as an SVG chart: bars from 1 on a logarithmic axis, with quartiles and targets."""
import math
from xml.etree import ElementTree

import rows
from results import Results, ratio
from tables import figure

WIDTH, LEFT, RIGHT, TOP, BAR, GAP = 860, 290, 800, 84, 12, 14
COLOURS = ("#0072b2", "#e69f00", "#009e73")  # told apart with any colour vision
INK, FAINT, GRID, TARGET = "#1f2328", "#656d76", "#e1e4e8", "#cf222e"


def draw(results: Results) -> str:
    measured = {row: [ratio(toolchain.samples, row.ours, row.rivals) for toolchain in results.toolchains]
                for row in rows.TARGETS}
    measured = {row: found for row, found in measured.items() if any(found)}
    values = [value for found in measured.values() for one in found if one for value in (one.low, one.high)]
    values += [1, *(row.target for row in measured if row.target)]
    first, last = math.floor(math.log2(min(values)) - 0.5), math.ceil(math.log2(max(values)) + 0.1)
    band = max(BAR * len(results.toolchains), 26)
    bottom = TOP + len(measured) * (band + GAP)

    svg = ElementTree.Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "viewBox": f"0 0 {WIDTH} {bottom + 30}",
                                      "width": str(WIDTH), "font-family": "sans-serif", "font-size": "12"})

    def add(tag: str, text: str | None = None, **attributes: str | float) -> None:
        spelt = {name.replace("_", "-"): value if isinstance(value, str) else f"{value:.1f}"
                 for name, value in attributes.items()}
        ElementTree.SubElement(svg, tag, spelt).text = text

    def x(value: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log2(value) - first) / (last - first)

    title = "MoveNext's time as a multiple of its rival's: left of 1 is faster"
    add("title", title)
    add("rect", width="100%", height="100%", fill="white")
    add("text", title, x=20, y=30, font_size=16, font_weight="bold", fill=INK)
    for place, (toolchain, colour) in enumerate(zip(results.toolchains, COLOURS)):
        add("rect", x=20 + 100 * place, y=46, width=BAR, height=BAR, fill=colour)
        add("text", toolchain.name, x=38 + 100 * place, y=56, fill=INK)
    key = 20 + 100 * len(results.toolchains)
    add("line", x1=key, x2=key, y1=44, y2=60, stroke=TARGET, stroke_width=2)
    add("text", "target (at most). Whiskers are quartiles.", x=key + 8, y=56, fill=INK)

    for power in range(first, last + 1):
        at = x(2.0 ** power)
        add("line", x1=at, x2=at, y1=TOP - GAP / 2, y2=bottom, stroke=GRID if power else INK)
        add("text", str(2 ** power) if power >= 0 else f"1/{2 ** -power}", x=at, y=bottom + 16, fill=FAINT,
            text_anchor="middle")

    for index, (row, found) in enumerate(measured.items()):
        top = TOP + index * (band + GAP)
        add("text", row.title, x=20, y=top + band / 2 - 2, font_size=13, fill=INK)
        add("text", f"against {row.against}", x=20, y=top + band / 2 + 12, font_size=11, fill=FAINT)
        for place, (one, colour) in enumerate(zip(found, COLOURS)):
            if one is None:
                continue
            y = top + (band - BAR * len(found)) / 2 + place * BAR
            add("rect", x=x(min(one.median, 1)), y=y, width=max(abs(x(one.median) - x(1)), 1.5), height=BAR - 2,
                fill=colour)
            add("line", x1=x(one.low), x2=x(one.high), y1=y + BAR / 2 - 1, y2=y + BAR / 2 - 1, stroke=INK)
            add("text", figure(one.median), x=WIDTH - 16, y=y + BAR - 3, font_size=11, fill=INK, text_anchor="end")
        if row.target:
            add("line", x1=x(row.target), x2=x(row.target), y1=top - 3, y2=top + band + 1, stroke=TARGET,
                stroke_width=2)

    ElementTree.indent(svg)
    return ElementTree.tostring(svg, encoding="unicode") + "\n"
