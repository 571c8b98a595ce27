#!/usr/bin/env bash
# write the library, with Boost.Preprocessor, as one header
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

need libboost-dev python3
python3 "$root/scripts/lib/single_header.py" "$@"
