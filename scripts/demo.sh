#!/usr/bin/env bash
# build and run the examples, or the named ones; guard_window and keep open a window
# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

examples=("$@")
[[ $# -gt 0 ]] || examples=(counter fibonacci people tick every_wait frame_order custom_waits proximity rollback parser guard)
window=OFF
tool=
for name in "${examples[@]}"; do
    [[ -f $root/examples/$name.cpp ]] || die "no example '$name': see examples/*.cpp"
    [[ $name != guard_window ]] || window=ON
    if [[ $name == keep ]]; then
        window=ON
        # shellcheck source=scripts/lib/lower.sh
        source "$root/scripts/lib/lower.sh"
        tool=$MOVENEXT_LOWER
    fi
done

if [[ $window == ON ]]; then need_to_build libsdl2-dev; else need_to_build; fi
configure demo -DBUILD_TESTING=OFF -DMOVENEXT_BUILD_WINDOW=$window -DMOVENEXT_BUILD_SERVER=ON -DMOVENEXT_LOWER="$tool"
build demo "${examples[@]}"

for name in "${examples[@]}"; do
    printf '\n== %s (examples/%s.cpp)\n' "$name" "$name"
    options=()
    [[ $name != guard || ! -t 1 ]] || options=(--draw)
    "$builds/demo/examples/$name" ${options[@]+"${options[@]}"}  # bash 3.2 takes an empty array for unset
done
