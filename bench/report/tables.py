"""The results as Markdown tables, aligned so that they also read well in a terminal."""
import rows
from results import Ratio, Results, Toolchain, ratio

TIE = 1.05  # a ratio up to this is not called a loss
ABSENT = "-"


def table(head: list[str], body: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(head, *body)]
    lines = [head, ["-" * width for width in widths], *body]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def figure(value: float) -> str:
    return f"{value:.2f}" if value < 10 else f"{value:.1f}" if value < 100 else f"{value:,.0f}"


def verdict(row: rows.Row, measured: Ratio) -> str:
    shown = float(figure(measured.median).replace(",", ""))
    if row.target is not None:
        return "missed" if shown > row.target else ""
    return "slower" if shown > TIE else ""


def cell(row: rows.Row, toolchain: Toolchain) -> str:
    measured = ratio(toolchain.samples, row.ours, row.rivals)
    if measured is None:
        return ABSENT
    quartiles = f"({figure(measured.low)}-{figure(measured.high)})"
    return " ".join(filter(None, [figure(measured.median), quartiles, verdict(row, measured)]))


def names(results: Results) -> list[str]:
    return [toolchain.name for toolchain in results.toolchains]


def ratios(results: Results, chosen: list[rows.Row]) -> str:
    body = []
    for row in chosen:
        cells = [cell(row, toolchain) for toolchain in results.toolchains]
        if set(cells) != {ABSENT}:
            body.append([row.title, row.against, *([f"{row.target:g}"] if row.target else []), *cells])
    return table(["Work", "Against", *(["Target"] if chosen[0].target else []), *names(results)], body)


def sizes(results: Results) -> str:
    def pair(measured: dict[str, float], ours: str, native: str) -> str:
        if ours not in measured:
            return ABSENT
        missed = ours == "sleeper/scheduler" and round(measured[ours]) > rows.SLEEPER_TARGET
        note = " missed" if missed else " more" if measured[ours] > TIE * measured[native] else ""
        return f"{measured[ours]:,.0f} / {measured[native]:,.0f}{note}"

    body = [[title, *(pair(toolchain.sizes, ours, native) for toolchain in results.toolchains)]
            for title, ours, native in rows.SIZES]
    return table(["MoveNext / C++20", *names(results)], body)


def headline(results: Results) -> str:
    def timed(row: rows.Row, toolchain: Toolchain) -> str:
        measured = ratio(toolchain.samples, row.ours, row.rivals)
        return ABSENT if measured is None else figure(measured.median)

    def sized(ours: str, native: str, toolchain: Toolchain) -> str:
        return figure(toolchain.sizes[ours] / toolchain.sizes[native]) if ours in toolchain.sizes else ABSENT

    body = [[row.title, *(timed(row, each) for each in results.toolchains)] for row in rows.HEADLINE]
    body += [[title, *(sized(ours, native, each) for each in results.toolchains)]
             for title, ours, native in rows.HEADLINE_SIZES]
    return table(["MoveNext / C++20", *names(results)], body)


def setting(results: Results) -> str:
    tools = [toolchain.version for toolchain in results.toolchains] + results.runtimes
    return f"Measured on {results.machine}, with {', '.join(tools)}."


def sections(results: Results) -> dict[str, str]:
    """By the names that mark their places in the docs."""
    return {
        "steps": ratios(results, rows.STEPS),
        "queries": ratios(results, rows.QUERIES),
        "iterators": ratios(results, rows.ITERATORS),
        "growth": ratios(results, rows.GROWTH),
        "unoptimised": ratios(results, rows.UNOPTIMISED),
        "sizes": sizes(results),
        "targets": ratios(results, rows.TARGETS),
        "headline": headline(results),
        "setting": setting(results),
    }
