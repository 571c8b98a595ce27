# shellcheck shell=bash
# Building firmware, and running it. A board is atmega328p, cortex-m0 or cortex-m3.
# shellcheck source=scripts/lib/toolchains.sh
source "$(dirname "${BASH_SOURCE[0]}")/toolchains.sh"

cortex_m=$root/examples/firmware/cortex_m

# use_board BOARD: installs its tools, and sets what the functions below use.
use_board() {
    board=$1
    out=$builds/firmware/$board
    mkdir -p "$out"
    need libboost-dev
    link_portable_headers
    flags=(-Os -ffunction-sections -fdata-sections -I "$cortex_m")
    cxx_flags=(-std=c++11 -fno-exceptions -fno-rtti -fno-threadsafe-statics -I "$root/include" -isystem "$portable")
    if [[ $board == atmega328p ]]; then
        need_avr
        need simavr
        tools=avr
        flags+=(-mmcu=atmega328p)
        board_source=$root/tests/firmware/avr_board.c
        libraries=()
    else
        need_arm
        need qemu-system-arm
        tools=arm-none-eabi
        flags+=(-mthumb -mcpu="$board" -DCLOCK_HZ=16000000)
        cxx_flags+=(-fno-use-cxa-atexit)
        board_source=$cortex_m/board.c
        libraries=(-nostdlib -T "$cortex_m/memory.ld" -lc_nano -lgcc)
    fi
}

# firmware NAME SOURCE_OR_FLAG...: builds $out/NAME.elf.
firmware() {
    "$tools-gcc" -std=gnu11 "${flags[@]}" -Wall -Wextra -Werror -c "$board_source" -o "$out/board.o"
    "$tools-g++" "${flags[@]}" "${cxx_flags[@]}" "${warnings[@]}" "$out/board.o" "${@:2}" -Wl,--gc-sections \
        "${libraries[@]}" -o "$out/$1.elf"
}

# Builds the Cortex-M example as its users do, with CMake, which leaves the scheduler in $scheduler.
build_cortex_m_example() {
    need cmake ninja-build
    quietly cmake -S "$cortex_m" -B "$out/example" -G Ninja -DCMAKE_TOOLCHAIN_FILE="$cortex_m/toolchain.cmake" \
        -DCPU="$board" -DCMAKE_BUILD_TYPE=MinSizeRel
    quietly cmake --build "$out/example" -j "$jobs"
    # shellcheck disable=SC2034  # for the caller
    scheduler=$out/example/movenext/libmovenext.a
}

# emulate ELF: prints what the program prints, and fails unless it exits with 0.
emulate() {
    if [[ $board == atmega328p ]]; then
        local output
        # simavr colours each line of the UART, and shows its end as dots.
        output=$(timeout 20 simavr -m atmega328p -f 16000000 "$1" 2>&1 >/dev/null | sed 's/\x1b\[[0-9;]*m//g; s/\.*$//')
        grep -v '^exit 0$\|^$' <<<"$output" || true
        grep -qx 'exit 0' <<<"$output"
    else
        local -A machines=([cortex-m0]=microbit [cortex-m3]=mps2-an385)
        # -icount makes the clock follow the instructions, so a busy host changes nothing.
        timeout 60 qemu-system-arm -M "${machines[$board]}" -icount shift=4,sleep=off -display none -serial none \
            -monitor none -nic none -semihosting -kernel "$1" 2>&1 </dev/null | sed '/nic .* has no peer/d'
    fi
}
