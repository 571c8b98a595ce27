#!/usr/bin/env bash
# run the tests on clang under ASan and UBSan, and those that use threads under TSan
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

need_to_build doctest-dev gdb python3 clang-19 libclang-rt-19-dev
need_quick_linker
on_clang=("$quick_linker" -DCMAKE_CXX_COMPILER=clang++-19 -DMOVENEXT_BUILD_SERVER=ON -DMOVENEXT_WARNINGS_AS_ERRORS=ON
    -DMOVENEXT_JOIN_SOURCES=ON -DMOVENEXT_PRECOMPILE=ON)

configure asan "${on_clang[@]}" -DCMAKE_CXX_FLAGS="-gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all"
build asan
run_tests asan "$@"

configure tsan "${on_clang[@]}" -DCMAKE_CXX_FLAGS="-gline-tables-only -fsanitize=thread"
build tsan threads_tests server_tests
run_tests tsan -R '^(threads|server)$'
