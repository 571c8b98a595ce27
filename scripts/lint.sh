#!/usr/bin/env bash
# check formatting and run the linters, on the given files or on all; --fix reformats first
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

need_to_build doctest-dev git clang-19 clang-format-19 clang-tidy-22 shellcheck flake8 mypy \
    libclang-19-dev libcli11-dev libbenchmark-dev libboost-context-dev libsdl2-dev python3-pytest python3-selenium
cd "$root" || exit

format=(--dry-run --Werror)
if [[ ${1:-} == --fix ]]; then
    format=(-i)
    shift
fi
chosen=("$@")

# on PATTERN COMMAND...: runs the command on the chosen files whose paths match, and do not match $skip.
# A failure is kept for the end, so that one run shows every finding.
status=0
on() {
    git ls-files --cached --others --exclude-standard -- "${chosen[@]}" | { grep -E "$1" | grep -vE "${skip:-^$}" || true; } |
        xargs --no-run-if-empty -d '\n' "${@:2}" || status=1
}

on '\.(cpp|hpp)$' clang-format-19 "${format[@]}"
on '\.sh$|^dev$|^\.ci/run$' shellcheck -x
on '\.py$' flake8
on '\.py$' -n 1 mypy --strict --no-error-summary --cache-dir "$builds/mypy"

# When all is linted, the sources of each large target are read as one file, so that the headers are read once.
joined=OFF
[[ ${#chosen[@]} -gt 0 ]] || joined=ON
find "$builds/lint" -name Unity -prune -exec rm -r {} + 2>/dev/null || true
configure lint -DCMAKE_CXX_COMPILER=clang++-19 -DMOVENEXT_BUILD_TOOLS=ON -DMOVENEXT_BUILD_BENCHMARKS=ON \
    -DMOVENEXT_JOIN_SOURCES=$joined -DMOVENEXT_BATCH_TOOLS=$joined -DMOVENEXT_BUILD_WINDOW=ON -DMOVENEXT_BUILD_SERVER=ON
in_units=$(find "$builds/lint" -path '*/Unity/*.cxx' -exec sed -n "s,^#include \"$root/\(.*\)\",|^\1\$,p" {} + | tr -d '\n')

# Version 22 is the first in Debian to skip system headers, which makes it three times as fast.
tidy=(clang-tidy-22 --quiet)
{
    find "$builds/lint" -path '*/Unity/*.cxx' -print0 | xargs --no-run-if-empty -0 -n 1 -P "$jobs" "${tidy[@]}" \
        -p "$builds/lint" --config-file .clang-tidy --checks=-bugprone-suspicious-include || status=1
    skip=^examples/keep$in_units on '\.cpp$' -n 1 -P "$jobs" "${tidy[@]}" -p "$builds/lint"
} 2> >(grep -v 'warnings\? generated' >&2)

# Lich Keep compiles only once it is hoisted.
if [[ -n $(on ^examples/keep echo) ]]; then
    # shellcheck source=scripts/lib/lower.sh
    source "$root/scripts/lib/lower.sh"
    on '^examples/keep.*\.cpp$' -P "$jobs" -I {} "$MOVENEXT_LOWER" --hoist -o "$builds/lint/hoisted" -- "${tidy[@]}" \
        {} -- -std=c++11 -isystem include -isystem /usr/include/SDL2 \
        2> >(grep -v 'warnings\? generated' >&2)
fi
exit $status
