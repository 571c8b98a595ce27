#!/usr/bin/env bash
# compare random iterators with the C# compiler, as macros and after --fix, then break the macros on purpose; --help lists the parts
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

need g++ libboost-dev python3
if [[ $# -eq 0 || $1 == live || $1 == natural || $1 == record || $1 == queries ]]; then
    need_conda dotnet dotnet-sdk=10.0.401
fi
if [[ $# -eq 0 || $1 == natural ]]; then
    # shellcheck source=scripts/lib/lower.sh
    source "$root/scripts/lib/lower.sh"
fi
export DOTNET_ROOT=$toolchains/dotnet/lib/dotnet DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1

compare() { python3 -B "$root/tests/conformance/compare.py" --jobs "$jobs" "$@"; }
if [[ ${1:-} == queries ]]; then
    python3 -B "$root/tests/conformance/queries.py"
elif [[ $# -gt 0 ]]; then
    compare "$@"
else
    compare live
    compare natural
    compare broken
fi
