#!/usr/bin/env bash
# build and run the tests; further arguments go to ctest
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

need_to_build doctest-dev gdb python3
configure test -DCMAKE_BUILD_TYPE=Debug -DMOVENEXT_WARNINGS_AS_ERRORS=ON
build test
run_tests test "$@"
