#!/usr/bin/env bash
# build firmware and run it in an emulator, on each board or on those named
# shellcheck source=scripts/lib/sketches.sh
source "$(dirname "$0")/lib/sketches.sh"

tests=$root/tests/firmware

# Patterns for what firmware must not link: the heap, exceptions, RTTI, threads, streams and floating point.
unwanted='alloc(_r)?$| _?free(_r)?$|sbrk|operator (new|delete)|__cxa_|_Unwind|__[a-z]+_unwind|personality|typeinfo|__dynamic_cast'
unwanted+='|pthread|__gthr|_tls_|__aeabi_read_tp|std::.*(stream|ios_base)|printf'
unwanted+='|__aeabi_([df](add|r?sub|mul|div|cmp|2)|u?[il]2[df])|__[a-z]+[sd]f([23]|[sd]i)?$'

# check ELF: it links nothing unwanted, and runs to a status of 0.
check() {
    local symbols
    symbols=$("$tools-nm" -C "$1")
    grep -Eq ' (main|OnReset)$' <<<"$symbols" || die "$1 has no symbols to check"
    if grep -E "$unwanted" <<<"$symbols" >&2; then die "$1 links the symbols above"; fi
    emulate "$1" || die "$1 failed on the $board"
}

test_the_check() {
    local symbols
    "$tools-g++" "${flags[@]}" -c "$tests/unwanted.cpp" -o "$out/unwanted.o"
    symbols=$("$tools-nm" -Cu "$out/unwanted.o" | grep -v 'vtable for')
    if grep -Ev "$unwanted" <<<"$symbols" >&2; then die "the check of symbols would miss those above"; fi
    passed "$board: the check of symbols sees all $(wc -l <<<"$symbols") planted ones"
}

# test_program NAME [LIBRARY]
test_program() {
    firmware "$1" "$tests/$1.cpp" "${@:2}"
    check "$out/$1.elf"
    passed "$board: $1"
}

# The sketch as the Arduino IDE builds it: against the real core, with its flags, from the single header.
test_sketch() {
    need arduino-core-avr
    local arduino=/usr/share/arduino/hardware/arduino/avr
    local core=$arduino/cores/arduino
    local ide=(-mmcu=atmega328p -Os -w -flto -ffunction-sections -fdata-sections -DF_CPU=16000000L -DARDUINO=10807
        -I "$core" -I "$arduino/variants/standard" -I "$cortex_m" -I "$out")
    local ide_cxx=(-std=gnu++11 -fpermissive -fno-exceptions -fno-threadsafe-statics)
    "$root/dev" single-header "$out/movenext.hpp" >/dev/null
    avr-g++ "${ide[@]}" "${ide_cxx[@]}" -include Arduino.h -x c++ -c "$root/examples/firmware/blink/blink.ino" -o "$out/blink.o"
    avr-g++ "${ide[@]}" "${ide_cxx[@]}" -c "$core/main.cpp" -o "$out/main.o"
    avr-gcc "${ide[@]}" "$out"/{blink,main}.o "$core"/{wiring,wiring_digital,hooks}.c "$board_source" \
        "$tests/blink_monitor.c" -Wl,--gc-sections -o "$out/blink.elf"
    check "$out/blink.elf"
    passed "$board: the sketch blinks both LEDs on time"
}

# What the header does by itself on g++ 6 to 8. This avr-g++ is 5.4, which drops labels in the same way.
as_stock_ide=-DMOVENEXT_DETAIL_DROPS_LABELS=1
crossing=$tests/crossing_local.cpp

# test_label_check BUILD RUN: `BUILD FLAG...` builds crossing_local.cpp, and RUN runs that.
test_label_check() {
    local cross
    for cross in 0 8 9; do
        "$1" -DCROSS="$cross"
        "$2" || die "crossing_local.cpp went wrong with CROSS=$cross, built by $1"
    done
    for cross in {1..7}; do refuses A_local_variable_crosses_the_yield_in_line_[0-9] "$1" -DCROSS="$cross"; done
}

build_with_avr() { firmware crossing "$crossing" -std=gnu++11 -fpermissive -w -flto "$as_stock_ide" "$@"; }
run_on_avr() { emulate "$out/crossing.elf"; }
build_with_gcc7() {
    "$gcc7" -std=gnu++11 -fpermissive -w -DARDUINO -fno-exceptions "$optimisation" -I "$root/include" \
        -isystem "$portable" "$crossing" -x c "$tests/host_board.c" -o "$out/crossing" "$@"
}

test_permissive() {
    local hazard=(-std=gnu++11 -fpermissive -w -fsyntax-only -I "$root/include" -isystem "$portable" "$crossing")
    avr-g++ -mmcu=atmega328p "${hazard[@]}"
    refuses "error: jump to case label" avr-g++ -mmcu=atmega328p "${hazard[@]}" -DCROSS=1
    refuses "error: jump to case label" g++ "${hazard[@]}" -DCROSS=1

    # The IDE has avr-g++ 7.3. The first of these has its assembler and linker, and the second its compiler's version.
    test_label_check build_with_avr run_on_avr
    need_gcc7
    local optimisation
    for optimisation in -O0 -Os; do test_label_check build_with_gcc7 "$out/crossing"; done
    refuses "error: jump to case label" "$gcc7" "${hazard[@]}" -DCROSS=1 -DARDUINO -fno-permissive \
        -DMOVENEXT_NO_PERMISSIVE_CHECK
    passed "$board: a local cannot cross a yield under -fpermissive"
}

on_atmega328p() {
    use_board atmega328p
    test_program iterators
    test_program resumable
    test_program resumable -flto
    test_sketch
    test_permissive
}

# What the Mistakes sketch prints in its first half second.
output_of_mistake() {
    quietly build_sketch "$tests/Mistakes" "$@"
    { "$out/print_driver" "$out/Mistakes/Mistakes.ino.elf" >/dev/null; } 2>&1
}

test_report() {
    build_driver print_driver
    local mistake line
    for mistake in NoResult Running WaitTooLong ChildChanged TwoBodies; do
        line=$(grep -n "// $mistake\$" "$tests/Mistakes/Mistakes.ino" | cut -d: -f1)
        [[ $(output_of_mistake -DMISTAKE="Make$mistake") == *$(printf 'MoveNext line %04d: %s' "$line" "$mistake") ]] ||
            die "the report of $mistake does not name it and line $line"
    done
    [[ $(output_of_mistake -DMISTAKE=MakeNoResult -DMOVENEXT_NO_REPORT) == "" ]] || die "the report cannot be turned off"
    [[ $(output_of_mistake -DMISTAKE=PrintSquares -DSETS_ALLOCATOR) == "1 4 9 16" ]] || die "the iterator went wrong"
    refuses Call_movenext_SetAllocator build_sketch "$tests/Mistakes" -DMISTAKE=PrintSquares
    passed "arduino: a misuse prints its cause and line, and a sketch that needs an allocator does not link without one"
}

# compile_for BOARD TOOLS FLAG...: compiles each example against a stand-in for that board's core.
compile_for() {
    local name flash ram needs
    local compile=("$2-g++" -Os -ffunction-sections -fdata-sections -Wall -Werror -DARDUINO=10819 "${@:3}"
        -I "$tests/other_boards" -I "$out/libraries/MoveNext/src" -x c++ -c)
    local every_macro=(-include MoveNext.h -I "$root/include" "$tests/other_boards/every_macro.ino" -o "$out/other.o")
    "${compile[@]}" "${every_macro[@]}"
    "${compile[@]}" "${every_macro[@]}" "$as_stock_ide"
    for name in Logger Shell Blink; do
        "${compile[@]}" "$arduino_examples/$name/$name.ino" -o "$out/other.o"
        needs=$("$2-nm" -Cu "$out/other.o" && "$2-objdump" -h "$out/other.o")
        if grep -E 'printf|abort|tls|\.tbss|\.tdata|alloc|_throw|atexit|operator new' <<<"$needs" >&2; then
            die "$name needs the above on the $1"
        fi
    done
    read -r flash ram < <("$2-size" -A "$out/other.o" | awk '/^\.(text|literal|s?rodata|s?data)/ { flash += $2 }
        /^\.s?(data|bss)/ { ram += $2 } END { print flash, ram }')
    [[ $flash -gt 0 && $flash -le 1000 && $ram -le 72 ]] || die "Blink has $flash bytes of flash and $ram of RAM on the $1"
    passed "$1: the examples compile, and Blink's object has $flash bytes of flash and $ram of RAM"
}

# Debian has no C++ library for the ESP processors. Its headers for ARM serve, since nothing is linked.
on_other_boards() {
    use_arduino
    need_arm
    need gcc-xtensa-lx106 gcc-riscv64-unknown-elf
    local arm=(arm-none-eabi -mthumb -fno-rtti -fno-exceptions -fno-threadsafe-statics)
    local newlib=(/usr/include/newlib/c++/*)
    local headers=(-isystem "${newlib[0]}" -isystem "${newlib[0]}/arm-none-eabi" -isystem /usr/include/newlib)
    compile_for "Zero (SAMD)" "${arm[@]}" -mcpu=cortex-m0plus -std=gnu++11 -DARDUINO_ARCH_SAMD
    compile_for Due "${arm[@]}" -mcpu=cortex-m3 -std=gnu++11 -DARDUINO_ARCH_SAM
    compile_for "Uno R4" "${arm[@]}" -mcpu=cortex-m4 -std=gnu++17 -DARDUINO_ARCH_RENESAS
    compile_for ESP8266 xtensa-lx106-elf "${headers[@]}" -mlongcalls -std=gnu++17 -fno-rtti -fno-exceptions \
        -DARDUINO_ARCH_ESP8266
    compile_for ESP32-C3 riscv64-unknown-elf "${headers[@]}" -march=rv32imc -mabi=ilp32 -std=gnu++11 -fno-rtti \
        -fexceptions -DARDUINO_ARCH_ESP32
}

on_arduino() {
    use_arduino
    run_shell "$as_stock_ide"
    run_shell
    passed "arduino: Shell answers its button and its serial port on time"

    run_logger "$as_stock_ide"
    run_logger
    passed "arduino: Logger keeps its beat, shares its bus, and cuts the modem's power on every path"
    test_report
    local bytes
    bytes=$(cat "$out/libraries/MoveNext/src"/{MoveNext.h,movenext/*} | wc -c)
    [[ $bytes -lt 410000 ]] || die "the Arduino headers have $bytes bytes, and their limit is 410,000"
    passed "arduino: the headers have $bytes bytes"

    # The monitor goes beside the sketch, where the builder compiles it.
    cp "$tests"/{blink_monitor,avr_board}.c "$cortex_m/board.h" "$arduino_examples/Blink"
    quietly build_sketch "$arduino_examples/Blink"
    check "$out/Blink/Blink.ino.elf"
    passed "arduino: Blink blinks both LEDs on time"

    quietly build_sketch "$tests/FlashStrings"
    local elf=$out/FlashStrings/FlashStrings.ino.elf
    [[ $(emulate "$elf") == "lambda member" ]] || die "FlashStrings printed something else"
    avr-objcopy -O binary -j .data "$elf" "$out/ram.bin"
    if grep -aE 'lambda|member' "$out/ram.bin"; then die "F() left its text in RAM"; fi
    passed "arduino: F() works in a lambda and in a member function"

    need_gcc7
    "$gcc7" -std=gnu++11 -fpermissive -DARDUINO "${warnings[@]}" -fsyntax-only -I "$out/libraries/MoveNext/src" \
        -x c++ - <<<'#include <MoveNext.h>'
    passed "arduino: the header builds on g++ 7.3 with -fpermissive"
}

on_wasm32() {
    need libboost-dev clang-19 lld-19 wasi-libc libclang-rt-19-dev-wasm32
    command -v node >/dev/null || need nodejs
    link_portable_headers
    out=$builds/firmware/wasm32
    mkdir -p "$out"
    local name clang=(clang-19 --target=wasm32-wasi -Os)
    "${clang[@]}" -c "$tests/host_board.c" -o "$out/board.o"
    for name in iterators resumable; do
        "${clang[@]}" -std=c++11 -DMOVENEXT_NO_STD=1 -fno-exceptions -fno-rtti -fno-threadsafe-statics "${warnings[@]}" \
            -I "$root/include" -isystem "$portable" "$tests/$name.cpp" "$out/board.o" -o "$out/$name.wasm"
        node --no-warnings --experimental-wasi-unstable-preview1 "$tests/run_wasm.mjs" "$out/$name.wasm" ||
            die "$name failed in WebAssembly"
        passed "wasm32: $name"
    done
}

on_cortex() {
    use_board "$1"
    test_the_check
    test_program iterators
    test_program resumable
    build_cortex_m_example
    check "$out/example/crossing.elf" | sed -E 's/needs [1-9][0-9]* bytes/needs N bytes/' | diff -u "$tests/crossing.txt" -
    passed "$board: the example keeps time across the counter's wrap"
    test_program scheduler "$scheduler"
}
on_cortex_m0() { on_cortex cortex-m0; }
on_cortex_m3() { on_cortex cortex-m3; }

run_chosen on "atmega328p arduino other-boards cortex-m0 cortex-m3 wasm32" "$@"
