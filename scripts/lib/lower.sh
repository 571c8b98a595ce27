# shellcheck shell=bash
# Builds movenext-lower, for the commands that use it.
# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

need_to_build libclang-19-dev clang-format-19 libcli11-dev diffutils
configure tools -DMOVENEXT_BUILD_TOOLS=ON -DBUILD_TESTING=OFF -DMOVENEXT_BUILD_EXAMPLES=OFF -DMOVENEXT_JOIN_SOURCES=ON
build tools movenext-lower
export MOVENEXT_LOWER=$builds/tools/movenext-lower
