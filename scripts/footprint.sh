#!/usr/bin/env bash
# report the flash and RAM that firmware pays, and fail past the limits
# shellcheck source=scripts/lib/boards.sh
source "$(dirname "$0")/lib/boards.sh"

programs=$root/tests/firmware/footprint
declare -A led_changes=([machine]=4 [inplace]=4 [scheduler]=5) # in two seconds

# measure PROGRAM [LIBRARY]: sets $flash and $ram, in bytes.
measure() {
    local text data bss
    firmware "footprint-$1" "$programs/$1.cpp" "${@:2}"
    read -r text data bss _ < <("$tools-size" "$out/footprint-$1.elf" | tail -n 1)
    flash=$((text + data))
    ram=$((data + bss))
}

line() { printf '%-18s %-10s %6s %5s  %s\n' "$@"; }

# start_table LABEL FLAG...: measures the empty program, with flags that hold until the next use_board.
start_table() {
    label=$1
    flags+=("${@:2}")
    measure empty
    empty_flash=$flash
    empty_ram=$ram
}

# report PROGRAM MOST_FLASH MOST_RAM [LIBRARY]: a limit of - is none.
report() {
    firmware footprint-run "$programs/$1.cpp" -DCHANGES="${led_changes[$1]}" "${@:4}"
    emulate "$out/footprint-run.elf" || die "$1 does not blink as it should on the $board"
    measure "$1" "${@:4}"
    flash=$((flash - empty_flash))
    ram=$((ram - empty_ram))
    line "$label" "$1" "$flash" "$ram" "$2 / $3"
    if [[ $2 != - && $flash -gt $2 || $3 != - && $ram -gt $3 ]]; then die "$1 is past its limit on the $board"; fi
}

# The limits for a machine are one byte under what AceRoutine publishes for one coroutine.
on_atmega328p() {
    use_board atmega328p
    start_table atmega328p
    report machine 187 25
    report inplace - -
    start_table "atmega328p, -flto" -flto  # as Arduino builds
    report machine 187 25
    report inplace - -
}

# on_cortex BOARD MACHINE_FLASH MACHINE_RAM SCHEDULER_FLASH
on_cortex() {
    use_board "$1"
    start_table "$1"
    report machine "$2" "$3"
    report inplace - -
    build_cortex_m_example
    report scheduler "$4" - "$scheduler"
}
on_cortex_m0() { on_cortex cortex-m0 - - 4096; }
on_cortex_m3() { on_cortex cortex-m3 131 31 -; }

echo "Bytes above an empty program, at -Os:"
line board program flash RAM limits
run_chosen on "atmega328p cortex-m0 cortex-m3" "$@"
