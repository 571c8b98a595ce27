#!/usr/bin/env bash
# run the tests on every compiler, standard and mode, or on the rows named
# shellcheck source=scripts/lib/header_checks.sh
source "$(dirname "$0")/lib/header_checks.sh"

need_to_build doctest-dev gdb python3
link_portable_headers

# configure_row NAME COMPILER CMAKE_OPTION...
configure_row() {
    configure "matrix/$1" -DCMAKE_CXX_COMPILER="$2" -DMOVENEXT_WARNINGS_AS_ERRORS=ON \
        -DMOVENEXT_JOIN_SOURCES=ON -DMOVENEXT_PRECOMPILE=ON -DMOVENEXT_DOCTEST_INCLUDE_DIR="$portable" "${@:3}"
}

build_row() {
    configure_row "$@"
    quietly cmake --build "$builds/matrix/$1" -j "$jobs" -- --quiet -k 0
}

suite() {
    build_row "$@"
    quietly run_tests "matrix/$1"
    passed "$1"
}

row_gcc7() { need_gcc7 && suite gcc7 "$gcc7"; }
row_gcc12() { need g++-12 && suite gcc12 g++-12 -DCMAKE_CXX_FLAGS=-O2; }
# The part of gcc12 that depends most on the optimiser, for CI.
row_optimised() {
    need g++-12
    local suites=(machine regions resumable sequences scheduler)
    configure_row gcc12 g++-12 -DCMAKE_CXX_FLAGS=-O2
    quietly build matrix/gcc12 "${suites[@]/%/_tests}"
    quietly run_tests matrix/gcc12 -R "^($(IFS='|' && echo "${suites[*]}"))$"
    passed optimised
}
# It cannot read the system's standard library, so it takes that of g++ 7. The flags go in a wrapper, since some tests
# run the compiler themselves.
row_clang5() {
    need_clang5
    need_gcc7
    local triple=x86_64-conda_cos6-linux-gnu wrapper=$builds/clang5++
    local library=$toolchains/gcc7/$triple
    local command=("$clang5" -Qunused-arguments --target="$triple" --gcc-toolchain="$toolchains/gcc7"
        --sysroot="$toolchains/clang5/x86_64-conda-linux-gnu/sysroot" -L "$library/lib"
        -isystem "$library/include/c++/7.3.0" -isystem "$library/include/c++/7.3.0/$triple")
    printf '#!/usr/bin/env bash\nexec %s "$@"\n' "${command[*]@Q}" >"$wrapper"
    chmod +x "$wrapper"
    suite clang5 "$wrapper"
}
row_clang8() { need_clang8 && suite clang8 "$clang8"; }
row_clang19() { need clang-19 && suite clang19 clang++-19 -DCMAKE_CXX_FLAGS=-O2; }
# Its standard library warns of a header that doctest includes.
row_clang23() {
    need_clang23
    suite clang23 "$clang23" -DCMAKE_BUILD_RPATH="$toolchains/clang23/lib" -DCMAKE_CXX_FLAGS=-Wno-cpp
}
row_m32() { need g++-multilib && suite m32 g++ -DCMAKE_CXX_FLAGS=-m32; }
row_no_exceptions() { suite no-exceptions g++ -DCMAKE_CXX_FLAGS="-fno-exceptions -fno-rtti"; }
# Only extensions can quiet the warnings that the macros draw, hence -w.
row_portable() {
    suite portable g++ -DMOVENEXT_PRECOMPILE=OFF -DCMAKE_CXX_FLAGS="-w -include $root/tests/embedding/unknown_compiler.hpp"
}

# Its standard library is newer than the system's.
on_gcc16() { need_gcc16 && suite "$1" "$gcc16" -DMOVENEXT_STANDARD="$2" -DCMAKE_BUILD_RPATH="$toolchains/gcc16/lib"; }
row_gcc16() { on_gcc16 gcc16 11; }
row_cxx14() { on_gcc16 cxx14 14; }
row_cxx17() { on_gcc16 cxx17 17; }
row_cxx20() { on_gcc16 cxx20 20; }
row_cxx23() { on_gcc16 cxx23 23; }

on_clang19() { need clang-19 && suite "clang19-cxx$1" clang++-19 -DMOVENEXT_STANDARD="$1"; }
row_clang19_cxx14() { on_clang19 14; }
row_clang19_cxx17() { on_clang19 17; }
row_clang19_cxx20() { on_clang19 20; }
row_clang19_cxx23() { on_clang19 23; }

# Linked statically, since Wine does not know where MinGW's DLLs are.
# Not joined: MinGW's linker takes minutes over an object with that many sections.
row_mingw() {
    need_mingw
    need wine wine64
    export WINEPREFIX=$builds/matrix/wine WINEDEBUG=-all
    build_row mingw "$mingw" -DMOVENEXT_JOIN_SOURCES=OFF -DCMAKE_CXX_FLAGS=-Wa,-mbig-obj -DCMAKE_SYSTEM_NAME=Windows \
        -DCMAKE_EXE_LINKER_FLAGS=-static -DCMAKE_CROSSCOMPILING_EMULATOR=wine
    quietly wineboot --init
    quietly run_tests matrix/mingw --timeout 300
    passed "mingw, under Wine"
}

rows="headers windows-h foreign-headers msvc-mode freestanding hwasan gcc7 gcc12 gcc16 clang5 clang8 clang19 clang23"
rows+=" cxx14 cxx17 cxx20 cxx23 clang19-cxx14 clang19-cxx17 clang19-cxx20 clang19-cxx23"
rows+=" m32 no-exceptions optimised portable mingw"
if [[ $# -eq 1 ]]; then
    run_chosen row "$rows" "$1"
    exit
fi

# A process for each row, so that a long run goes on after a failure.
failed=()
read -ra chosen <<<"${*:-$rows}"
for row in "${chosen[@]}"; do bash "$0" "$row" || failed+=("$row"); done
[[ ${#failed[@]} -eq 0 ]] || die "these rows failed: ${failed[*]}"
