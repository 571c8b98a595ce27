# shellcheck shell=bash
# Building sketches as an Arduino user does: with arduino-builder, against the ZIP that `./dev arduino` writes.
# shellcheck source=scripts/lib/boards.sh
source "$(dirname "${BASH_SOURCE[0]}")/boards.sh"

use_arduino() {
    use_board atmega328p
    need arduino-builder arduino-core-avr arduino-ctags libsimavr-dev libelf-dev python3
    out=$builds/firmware/arduino
    rm -rf "$out"
    "$root/dev" arduino "$out/written" >/dev/null
    python3 -m zipfile --extract "$out/written/MoveNext.zip" "$out/libraries"
    diff -r "$out"/{written,libraries}/MoveNext
    arduino_examples=$out/libraries/MoveNext/examples
}

# build_sketch FOLDER [FLAG...]: builds $out/NAME/NAME.ino.elf. Debian's core needs the define.
build_sketch() {
    local name=${1##*/}
    mkdir -p "$out/$name"
    arduino-builder -compile -hardware /usr/share/arduino/hardware -hardware /usr/share/arduino-builder \
        -tools /usr/bin -libraries "$out/libraries" -fqbn arduino:avr:uno -build-path "$out/$name" \
        -prefs="compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__ ${*:2}" "$1/$name.ino"
}

build_driver() { gcc -O2 -Wall -Werror "$root/tests/firmware/$1.c" -lsimavr -lelf -o "$out/$1"; }

# run_shell [FLAG...]: builds the Shell example, checks all that it does, and sets $idle_ns.
run_shell() {
    # The write to PINC lets the driver time the loop.
    mkdir -p "$out/sketches/Shell"
    sed '/^void loop/s/ }$/ PINC = 1; }/' "$arduino_examples/Shell/Shell.ino" >"$out/sketches/Shell/Shell.ino"
    quietly build_sketch "$out/sketches/Shell" "$@"
    build_driver shell_driver
    "$out/shell_driver" "$out/Shell/Shell.ino.elf" >"$out/shell.txt"
    grep ' ms  ' "$out/shell.txt" | diff -u "$root/tests/firmware/shell.txt" - || die "the Shell sketch misbehaves"
    # shellcheck disable=SC2034  # for the caller
    idle_ns=$(sed -n 's/^idle \([0-9]*\) ns$/\1/p' "$out/shell.txt")
}

# run_logger [FLAG...]: builds the Logger example, checks all that it does, and sets $asleep_per_mille.
run_logger() {
    quietly build_sketch "$arduino_examples/Logger" "$@"
    build_driver logger_driver
    "$out/logger_driver" "$out/Logger/Logger.ino.elf" >"$out/logger.txt" || die "$(cat "$out/logger.txt")"
    # The same events, at the same times but for rounding.
    grep ' ms  ' "$out/logger.txt" | paste - "$root/tests/firmware/logger.txt" | awk -F '\t' '
        substr($1, 6) != substr($2, 6) || ($1 - $2) ^ 2 > 20 ^ 2 { print; wrong = 1 } END { exit wrong }' ||
        die "the Logger sketch misbehaves"
    # shellcheck disable=SC2034  # for the caller
    asleep_per_mille=$(sed -n 's/^asleep \([0-9]*\) per mille$/\1/p' "$out/logger.txt")
}
