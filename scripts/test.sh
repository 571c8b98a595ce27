#!/usr/bin/env bash
# build and run the library's tests; --all adds the examples, the manual and the compile errors; --debug is for gdb
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

need_to_build doctest-dev gdb python3
need_quick_linker

# Joined sources with no debug information are the quickest to build from nothing. Separate ones are the quickest
# to rebuild after an edit, and have a folder of their own so that neither build undoes the other.
folder="test"
style=(-DCMAKE_BUILD_TYPE=None -DMOVENEXT_JOIN_SOURCES=ON -DMOVENEXT_PRECOMPILE=ON)
all=OFF
while [[ ${1:-} == --debug || ${1:-} == --all ]]; do
    if [[ $1 == --debug ]]; then
        folder=debug
        style=(-DCMAKE_BUILD_TYPE=Debug -DMOVENEXT_JOIN_SOURCES=OFF)
    else
        need libsdl2-dev
        all=ON
    fi
    shift
done

configure "$folder" "${style[@]}" "$quick_linker" -DMOVENEXT_WARNINGS_AS_ERRORS=ON \
    -DMOVENEXT_{TEST_ALL,BUILD_EXAMPLES,BUILD_WINDOW,BUILD_SERVER}=$all
build "$folder"
run_tests "$folder" "$@"
