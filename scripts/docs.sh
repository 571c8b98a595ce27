#!/usr/bin/env bash
# make the reference from the headers' comments, and fail if a public name has none
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

need doxygen python3
export MOVENEXT_REFERENCE=$builds/reference
rm -rf "$MOVENEXT_REFERENCE"
mkdir -p "$MOVENEXT_REFERENCE"
cd "$root" || exit
doxygen docs/Doxyfile
python3 -B scripts/lib/uncommented.py "$MOVENEXT_REFERENCE/xml"
echo "open $MOVENEXT_REFERENCE/html/annotated.html"
