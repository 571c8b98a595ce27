#!/usr/bin/env bash
# report what firmware pays in flash, RAM and time, and a parser and a handler in instructions; fail past the limits
# shellcheck source=scripts/lib/sketches.sh
source "$(dirname "$0")/lib/sketches.sh"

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

# at_most WHAT FIGURE LIMIT: a limit of - is none.
at_most() { [[ $3 == - || $2 -le $3 ]] || die "$1 is $2, and its limit is $3"; }

# report_sketch NAME WHICH MOST_FLASH MOST_RAM MOST_LINES
report_sketch() {
    local text data bss lines
    read -r text data bss _ < <(avr-size "$out/$1/$1.ino.elf" | tail -n 1)
    lines=$(wc -l <"$arduino_examples/$1/$1.ino")
    echo "$1 on an Uno, $2: $((text + data)) bytes of flash, $((data + bss)) of RAM, $lines lines"
    at_most "the flash of $1" $((text + data)) "$3"
    at_most "the RAM of $1" $((data + bss)) "$4"
    at_most "the length of $1 in lines" "$lines" "$5"
}

# Shell's flash and idle loop have to beat AceRoutine's.
on_sketch() {
    use_arduino
    run_shell -DMOVENEXT_NO_REPORT
    report_sketch Shell "with no report of errors" 3094 239 55
    run_shell
    report_sketch Shell "with an idle loop of ${idle_ns:?} ns" 3225 239 55
    at_most "the sketch's idle loop in ns" "$idle_ns" 20600
    # shellcheck disable=SC2119  # with no extra flags
    run_logger
    report_sketch Logger "asleep for ${asleep_per_mille:?} per mille of the time" 5162 322 90
    at_most "the time that Logger is awake, per mille," $((1000 - asleep_per_mille)) 20
}

# instructions PROGRAM FUNCTIONS WAY: prints how many those functions run for a hundred units of the program's work.
instructions() {
    local units total
    units=$(timeout 120 valgrind -q --tool=callgrind --toggle-collect="$2" --callgrind-out-file="$out/counts" \
        "$out/$1" "$3") || die "the $3 $1 gave a wrong result"
    total=$(sed -n 's/^totals: //p' "$out/counts")
    [[ $total -gt $units ]] || die "callgrind did not see the $3 $1"
    echo $((100 * total / units))
}

# report_parser PLACE MOST_FOR_FLAT MOST_FOR_CHILD [FLAG]: the limits are percentages of Asio's count.
report_parser() {
    g++ -std=c++11 -O2 "${warnings[@]}" -I "$root/include" "${@:4}" "$programs/parser.cpp" -o "$out/parser"
    local asio flat child
    asio=$(instructions parser '*DecodeIn*' asio)
    flat=$(instructions parser '*DecodeIn*' flat)
    child=$(instructions parser '*DecodeIn*' child)
    echo "Instructions for 100 bytes, with the parser in $1: Asio $asio, Resumable $flat, with a child $child"
    at_most "the parser's percentage of Asio" $(((100 * flat + asio - 1) / asio)) "$2"
    at_most "that percentage with a child" $(((100 * child + asio - 1) / asio)) "$3"
}

on_parser() {
    need g++ libboost-dev valgrind
    out=$builds/firmware/parser
    mkdir -p "$out"
    report_parser "the caller's object" 110 160
    report_parser "a local" 110 - -DIN_LOCAL
}

on_handler() {
    need g++ libboost-dev valgrind
    out=$builds/firmware/handler
    mkdir -p "$out"
    g++ -std=c++11 -O2 "${warnings[@]}" -I "$root/include" "$programs/handler.cpp" -pthread -o "$out/handler"
    local work asio ours
    for work in echo post; do
        asio=$(instructions handler '*RunHandlers*' "asio-$work")
        ours=$(instructions handler '*RunHandlers*' "resumable-$work")
        echo "Instructions for 100 steps of a handler, in the $work loop: Asio $asio, Resumable $ours"
        at_most "the handler's percentage of Asio" $(((100 * ours + asio - 1) / asio)) 110
    done
}

# start_table LABEL FLAG...: measures the empty program, with flags that hold until the next use_board.
start_table() {
    if [[ -z ${label:-} ]]; then
        echo "Bytes above an empty program, at -Os:"
        line board program flash RAM limits
    fi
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
    at_most "the flash of $1 on the $board" "$flash" "$2"
    at_most "the RAM of $1 on the $board" "$ram" "$3"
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

run_chosen on "sketch parser handler atmega328p cortex-m0 cortex-m3" "$@"
