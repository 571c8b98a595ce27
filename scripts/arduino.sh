#!/usr/bin/env bash
# write the Arduino library as DIR/MoveNext, and as a ZIP beside it
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

need g++ libboost-dev python3
python3 "$root/scripts/lib/arduino_library.py" "$@"
