# shellcheck shell=bash
# The rows of the matrix that only compile: they try the headers in surroundings that the tests do not have.
# shellcheck source=scripts/lib/toolchains.sh
source "$(dirname "${BASH_SOURCE[0]}")/toolchains.sh"

mapfile -t public_headers < <(cd "$root/include" && printf '%s\n' movenext/*.hpp)
mapfile -t sources < <(find "$root/src" -name '*.cpp' -not -path "$root/src/save/*" | sort)
every_macro=$root/tests/embedding/every_macro.hpp
every_wait=$root/tests/embedding/every_wait.hpp
only_compile=(-fsyntax-only -I "$root/include" -isystem "$portable" -x c++)

including() { printf '#include <%s>\n' "$@"; }

row_headers() {
    printf '%s\n' "${public_headers[@]}" |
        xargs -P "$jobs" -I HEADER g++ -std=c++11 "${warnings[@]}" "${only_compile[@]}" -include HEADER /dev/null
    passed "each of ${#public_headers[@]} public headers compiles alone"
}

# <windows.h> comes first and last, and on each side of yield.hpp, the one header that removes a macro of its.
row_windows_h() {
    need_mingw
    local first
    for first in cstddef thread movenext/iterators.hpp movenext/scheduler/yield.hpp "${public_headers[*]}"; do
        {
            # shellcheck disable=SC2086  # the last is a list
            including $first
            # MinGW's C++ library turns min and max off. MSVC's leaves them on, and its own headers survive them.
            including bits/stdc++.h windows.h
            printf '#define %s(a, b) a\n' min max
            including thread "${public_headers[@]}" "$every_macro" "$every_wait"
        } | "$mingw" -std=c++11 "${warnings[@]}" "${only_compile[@]}" - || die "<windows.h> cannot follow $first"
    done
    passed "<windows.h> and <thread> go before, among or after the headers"
}

# beside HEADERS COMPILER...: the library and its macros compile with those headers before them, and after them.
beside() {
    local theirs uses=("$every_macro" "$every_wait" "$root/tests/embedding/clashing_names.hpp")
    read -ra theirs <<<"$1"
    including "${theirs[@]}" "${public_headers[@]}" "${uses[@]}" | "${@:2}" - || die "the library cannot follow $1"
    including "${public_headers[@]}" "${theirs[@]}" "${uses[@]}" | "${@:2}" - || die "$1 cannot follow the library"
}

row_foreign_headers() {
    need libx11-dev qtbase5-dev arduino-core-avr
    need_avr
    local host=(g++ -std=c++11 "${warnings[@]}" "${only_compile[@]}")
    beside "X11/Xlib.h X11/Xutil.h X11/Xatom.h termios.h" "${host[@]}"
    beside QtWidgets/QtWidgets "${host[@]}" -fPIC -isystem "/usr/include/$(g++ -print-multiarch)/qt5"

    local arduino=/usr/share/arduino/hardware/arduino/avr
    local avr=(avr-g++ -mmcu=atmega328p -std=gnu++11 -Os -DF_CPU=16000000L -I "$arduino/cores/arduino"
        -I "$arduino/variants/standard" "${only_compile[@]}")
    including Arduino.h "$every_macro" | "${avr[@]}" -
    including movenext/iterators.hpp Arduino.h "$every_macro" | "${avr[@]}" -
    # AVR has no scheduler, so that meets Arduino's macros as it would on a Cortex-M board.
    grep -h '^#define [A-Za-z].*[^\\]$' "$arduino"/cores/arduino/{Arduino,binary,Print}.h >"$builds/arduino_macros.h"
    including bits/stdc++.h "$builds/arduino_macros.h" movenext/movenext.hpp "$every_macro" "$every_wait" |
        "${host[@]}" -w -DMOVENEXT_FREESTANDING=1 -fno-exceptions -
    passed "X11, Qt, Arduino and <termios.h> go before or after the headers"
}

row_msvc_mode() {
    need clang-19
    need_mingw
    local as_msvc=(clang++-19 -std=gnu++14 -Wall -Wextra -Werror -fms-extensions -fms-compatibility
        -fms-compatibility-version=19.29 -fdelayed-template-parsing)
    # Microsoft's standard library is not here. MinGW's stands in, and under Microsoft's ABI there is none.
    including "${public_headers[@]}" "$every_macro" "$every_wait" "${sources[@]}" |
        "${as_msvc[@]}" --target=x86_64-w64-mingw32 -fgnuc-version=4.2.1 "${only_compile[@]}" -
    as_msvc+=(--target=x86_64-pc-windows-msvc -ffreestanding -fno-exceptions -DMOVENEXT_NO_STD=1 "${only_compile[@]}")
    "${as_msvc[@]}" "$every_macro"
    # The branches for MSVC itself, with a __LINE__ that is no constant, as under its /ZI.
    { echo 'extern long line;' && including "$every_macro"; } |
        "${as_msvc[@]}" -U__clang__ -fno-delayed-template-parsing -D_MSVC_TRADITIONAL=0 -D__LINE__=line -w -
    passed "clang's MSVC mode (compiled, not run)"
}

row_hwasan() {
    need clang-19 lld-19 libstdc++-12-dev-arm64-cross
    mkdir -p "$builds/matrix"
    including movenext/support/runtime.hpp |
        clang++-19 --target=aarch64-linux-gnu -fsanitize=hwaddress -fPIC -I "$root/include" -c -x c++ - \
            -o "$builds/matrix/hwasan.o"
    ld.lld-19 -shared "$builds/matrix/hwasan.o" -o "$builds/matrix/hwasan.so"
    passed "the shared state links under HWASan (not run)"
}

# From g++ 13 on, -ffreestanding hides much of the standard library.
row_freestanding() {
    need_gcc16
    including movenext/movenext.hpp "$every_macro" "$every_wait" "${sources[@]}" |
        "$gcc16" -std=c++11 -ffreestanding -fno-exceptions -fno-rtti "${warnings[@]}" "${only_compile[@]}" -
    passed "g++ 16 with -ffreestanding (compiled, not run)"
}
