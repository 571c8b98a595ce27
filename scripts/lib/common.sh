# shellcheck shell=bash
# What every command shares: installing what is missing, and building.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
builds=${MOVENEXT_BUILD_DIR:-$root/build}
toolchains=${XDG_CACHE_HOME:-$HOME/.cache}/movenext
jobs=${MOVENEXT_JOBS:-$(getconf _NPROCESSORS_ONLN)}

say() { echo "dev: $*" >&2; }
die() {
    say "$*"
    exit 1
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || die "this failed: $*"$'\n'"$output"
}

# Holds a lock until the subshell ends, so that commands which run side by side install in turn.
take_turn() {
    exec 9<"${BASH_SOURCE[0]}"
    if command -v flock >/dev/null; then flock 9; fi
}

# need PACKAGE...: installs the Debian packages that are missing. Elsewhere it names them and goes on.
need() (
    if ! command -v apt-get >/dev/null; then
        say "this needs your system's equivalents of the Debian packages: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    if [[ $(id -u) -ne 0 ]]; then
        command -v sudo >/dev/null || die "install these as root, then try again: ${missing[*]}"
        as_root=(sudo)
    fi
    take_turn
    say "installing with apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        -o Dpkg::Use-Pty=0 "${missing[@]}" >/dev/null
)

need_to_build() { need g++ cmake ninja-build libboost-dev nlohmann-json3-dev "$@"; }

# For the system's g++ and clang: the sixty programs of a build link sooner with mold.
need_quick_linker() {
    need mold
    quick_linker=-DCMAKE_EXE_LINKER_FLAGS=
    if [[ $OSTYPE == linux* ]] && command -v mold >/dev/null; then quick_linker+=-fuse-ld=mold; fi
}

# need_conda NAME PACKAGE: installs a conda-forge package in $toolchains/NAME.
need_conda() (
    take_turn
    compgen -G "$toolchains/$1/conda-meta/${2/=/-}*.json" >/dev/null && return
    command -v micromamba >/dev/null || die "this needs micromamba on the PATH, to install $2 from conda-forge"
    say "installing with micromamba, in $toolchains/$1: $2"
    quietly micromamba create -y -c conda-forge -p "$toolchains/$1" "$2"
)

# configure NAME CMAKE_OPTION...: sets up $builds/NAME.
configure() {
    cmake -S "$root" -B "$builds/$1" -G Ninja --log-level=WARNING -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:2}" >/dev/null
}

# build NAME [TARGET...]
build() { cmake --build "$builds/$1" -j "$jobs" ${2:+--target "${@:2}"} >&2; }

# run_tests NAME [CTEST_OPTION...]
run_tests() { ctest --test-dir "$builds/$1" -j "$jobs" --output-on-failure --no-tests=error "${@:2}"; }
