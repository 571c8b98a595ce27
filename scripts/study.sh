#!/usr/bin/env bash
# make pages that step through the Fibonacci and guard examples, as source, as a class and as a graph
# shellcheck source=scripts/lib/lower.sh
source "$(dirname "$0")/lib/lower.sh"

build tools movenext
pages=${1:-$builds/study}
mkdir -p "$pages"

# study EXAMPLE FILE: records a run of the example, and makes the page for the file that holds its coroutines.
study() {
    local program=$builds/tools/recorded_$1
    "${CXX:-c++}" -std=c++11 -I"$root/include" -include movenext/record_all.hpp "$root/examples/$1.cpp" \
        "$builds/tools/libmovenext.a" -pthread -o "$program"
    MOVENEXT_TRACE=$pages/$1.trace "$program" >/dev/null
    "$MOVENEXT_LOWER" --html --trace "$pages/$1.trace" -o "$pages/$1.html" "$root/examples/$2" -- -std=c++11
    echo "open $pages/$1.html"
}

study fibonacci fibonacci.cpp
study guard guard.hpp
