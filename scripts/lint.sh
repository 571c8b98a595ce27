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

# on PATTERN COMMAND...: runs the command on the chosen files whose paths match, if there are any.
# A failure is kept for the end, so that one run shows every finding.
status=0
on() {
    git ls-files --cached --others --exclude-standard -- "${chosen[@]}" | { grep -E "$1" || true; } |
        xargs --no-run-if-empty -d '\n' "${@:2}" || status=1
}

on '\.(cpp|hpp)$' clang-format-19 "${format[@]}"
on '\.sh$|^dev$|^\.ci/run$' shellcheck -x
on '\.py$' flake8
on '\.py$' -n 1 mypy --strict --no-error-summary --cache-dir "$builds/mypy"

configure lint -DCMAKE_CXX_COMPILER=clang++-19 -DMOVENEXT_BUILD_TOOLS=ON -DMOVENEXT_BUILD_BENCHMARKS=ON \
    -DMOVENEXT_BATCH_TOOLS=OFF -DMOVENEXT_BUILD_WINDOW=ON -DMOVENEXT_BUILD_SERVER=ON
# Version 22 is the first in Debian to skip system headers, which makes it three times as fast.
on '\.cpp$' -n 1 -P "$jobs" clang-tidy-22 -p "$builds/lint" --quiet 2> >(grep -v 'warnings\? generated' >&2)
exit $status
