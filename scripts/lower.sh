#!/usr/bin/env bash
# print a file with each coroutine as a class; --help lists --graph, --layout, --check and --html
# shellcheck source=scripts/lib/lower.sh
source "$(dirname "$0")/lib/lower.sh"

exec "$MOVENEXT_LOWER" "$@"
