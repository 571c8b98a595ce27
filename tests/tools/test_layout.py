"""--layout gives the sizes that the compiler gives."""
import re
from pathlib import Path

from harness import build, lower, run, write

CODE = """
    #include <cstdio>
    #include <string>
    struct Meter {
        auto Read(int& total, std::string text) const {
            char flag = 0;
            short row[3] = {};
            CO_BEGIN(double, this, CO_REF(total), text, flag, row, CO_LOCAL(int, local), CO_SLOT(long long, room))
            CO_USING(std::string, copy, text) { CO_YIELD(scale * total); } CO_END_USING
            CO_END
        }
        double scale = 1;
    };
    template <class T> auto Once(T value) { CO_BEGIN(T, value) CO_YIELD(value); CO_END }
    template <class T> auto Unused(T value) { CO_BEGIN(T, value) CO_YIELD(value); CO_END }
    int main() {
        int total = 0;
        std::printf("%zu %zu %zu %zu", sizeof(Meter().Read(total, "")), sizeof(Once('a')), sizeof(Once(1.0)),
                    sizeof(std::string));
    }
"""


def test_each_field_has_its_type_and_size(tmp_path: Path) -> None:
    source = write(tmp_path / "a.cpp", CODE)
    *sizes, string = run(build(source, tmp_path / "a", "-std=c++14")).split()
    *tables, unused = lower("--layout", source, flags=["-std=c++14"]).split("\n\n")

    assert [table.splitlines()[0] for table in tables] == [
        f"Read, line 8: {sizes[0]} bytes",
        f"Once, line 14, as Once<char>: {sizes[1]} bytes",
        f"Once, line 14, as Once<double>: {sizes[2]} bytes"]
    assert unused == "Unused, line 15: a template, of which this file calls no instance\n"
    *fields, rest, allocated = [re.split(r"  +", row.strip()) for row in tables[0].splitlines()[1:]]
    assert fields == [
        ["state", "int16_t", "2"], ["current", "double", "8"], ["this", "pointer", "8"], ["total", "int&", "8"],
        ["text", "std::string", string], ["flag", "char", "1"], ["row", "short[3]", "6"], ["local", "int", "4"],
        ["room", "long long, and a flag", "16"]]
    assert sum(int(row[-1]) for row in [*fields, rest]) == int(sizes[0])
    assert allocated == ["line 9", "allocated: std::string", string]


def test_the_sizes_are_the_targets(tmp_path: Path) -> None:
    source = write(tmp_path / "a.cpp", """
        movenext::InplaceEnumerator<int, 32> F(int* p) { CO_BEGIN(int, p) CO_YIELD(*p); CO_END }
    """)
    table = lower("--layout", source, flags=["--target=avr", "-mmcu=atmega328p", "-ffreestanding", "-fno-exceptions"])
    assert re.search(r"\n  current +int +2\n  p +int\* +2\n", table)
