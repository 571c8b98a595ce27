#!/usr/bin/env bash
# test movenext-lower, its page and the gdb printers; --full is long, --growth measures, the rest is for pytest
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

need clang-19 gdb gcc-avr avr-libc graphviz chromium chromium-driver fonts-dejavu-core fonts-wqy-microhei patch make \
    python3-{pytest,pytest-xdist,selenium}
# shellcheck source=scripts/lib/lower.sh
source "$root/scripts/lib/lower.sh"
build tools movenext movenext_save
export MOVENEXT_TOOLS=$builds/tools PYTHONDONTWRITEBYTECODE=1

if [[ ${1:-} == --growth ]]; then
    exec python3 "$root/tests/tools/growth.py"
elif [[ ${1:-} == --full ]]; then
    need doctest-dev gcc-arm-none-eabi libstdc++-arm-none-eabi-newlib libnewlib-arm-none-eabi
    export MOVENEXT_FULL=1
    shift
fi
cd "$root" || exit
exec pytest-3 -q -p no:cacheprovider -n "$jobs" --dist loadgroup --basetemp "$builds/tools/tests" tests/tools "$@"
