#!/usr/bin/env bash
# make a tour of six lessons and two examples, to step through in a browser
# shellcheck source=scripts/lib/lower.sh
source "$(dirname "$0")/lib/lower.sh"

need python3
build tools movenext
pages=${1:-$builds/study}
mkdir -p "$pages"
pages=$(cd "$pages" && pwd)
cd "$root" || exit  # so that the traces have relative paths

# study PROGRAM: records a run of the program, and makes its page.
study() {
    local name program
    name=$(basename "$1" .cpp)
    program=$builds/tools/recorded_$name
    "${CXX:-c++}" -std=c++11 -Iinclude -include movenext/record_all.hpp "$1" "$builds/tools/libmovenext.a" \
        -pthread -o "$program"
    MOVENEXT_TRACE=$pages/$name.trace "$program" >/dev/null
    "$MOVENEXT_LOWER" --html --trace "$pages/$name.trace" -o "$pages/$name.html" "$1" -- -std=c++11
}

for lesson in tools/study/lessons/*.cpp; do study "$lesson"; done
study "examples/fibonacci.cpp"
study "examples/guard.cpp"
python3 -B "$root/tools/study/tour.py" "$pages"
echo "open $pages/index.html"
