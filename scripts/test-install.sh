#!/usr/bin/env bash
# build and run the README's example by each way of installing, or by those named
# shellcheck source=scripts/lib/toolchains.sh
source "$(dirname "$0")/lib/toolchains.sh"

need_to_build git pkgconf python3
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
copy="$outside/a copy"
user=$outside/user
unset CXXFLAGS

# The working tree as a repository of its own, so that no route can reach the checkout.
mkdir "$copy"
git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar -C "$root" --null --ignore-failed-read -cf - -T - | tar -C "$copy" -xf -
git -C "$copy" init -q -b main
git -C "$copy" add -A
git -C "$copy" -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm "A copy"

first_block() { awk -v fence="\`\`\`$1" 'inside && $0 == "```" { exit } inside; $0 == fence { inside = 1 }'; }
cp -r "$root/tests/install/consumer" "$user"
first_block cpp <"$root/README.md" >"$user/example.cpp"
sed -n '/^```cpp$/,$p' "$root/README.md" | first_block text >"$user/expected.txt"
[[ -s $user/example.cpp && -s $user/expected.txt ]] || die "README.md needs a cpp block, then a text block of its output"

prints_what_the_readme_says() { "$1" | diff -u "$user/expected.txt" -; }

configure_user() { cmake -S "$user" -B "$outside/$1" -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:2}"; }
build_user() { cmake --build "$outside/$1" -j "$jobs" "${@:2}"; }

# user_project NAME CMAKE_OPTION...
user_project() {
    quietly configure_user "$@"
    quietly build_user "$1"
    prints_what_the_readme_says "$outside/$1/example"
    if grep -E -- ' -W' "$outside/$1/compile_commands.json"; then die "a user inherits warning flags"; fi
    if grep -i doctest "$outside/$1/CMakeCache.txt"; then die "a user's build looks for doctest"; fi
    ctest --test-dir "$outside/$1" -N | grep -x 'Total Tests: 0' >/dev/null || die "a user inherits our tests"
}

# Installs once, then moves the tree and deletes the build, so that no stored path can serve.
prefix=$outside/moved
install_once() {
    [[ ! -d $prefix ]] || return 0
    local build=$outside/library
    quietly cmake -S "$copy" -B "$build" -G Ninja -DBUILD_TESTING=OFF -DMOVENEXT_BUILD_EXAMPLES=OFF \
        -DCMAKE_INSTALL_LIBDIR=lib
    quietly cmake --build "$build" -j "$jobs"
    quietly cmake --install "$build" --prefix "$outside/installed"
    quietly cpack --config "$build/CPackConfig.cmake" -B "$outside/archive"
    mv "$outside/installed" "$prefix"
    rm -rf "$build"
    if grep -rIl -- "$outside" "$prefix"; then die "an installed file names the folder where it was built"; fi
}

route_package() {
    install_once
    local found=(-DROUTE=package -DCMAKE_PREFIX_PATH="$prefix")
    user_project package "${found[@]}" -DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON
    quietly build_user package --target header_only
    "$outside/package/header_only"
    refuses "needs nlohmann/json" configure_user package -DCOMPONENTS=save
    refuses "no component 'load'" configure_user package -DCOMPONENTS=load
    if [[ -f $prefix/include/movenext/save.hpp ]]; then
        user_project package -DCOMPONENTS=save -DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=OFF
    fi
    refuses "needs Boost.Preprocessor" configure_user package -DCOMPONENTS= -DMOVENEXT_BOOST_INCLUDE_DIR="$user"
    passed "cmake --install, then find_package"
}

route_subdirectory() {
    user_project subdirectory -DROUTE=subdirectory -DFROM="$copy" -DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON
    quietly cmake --install "$outside/subdirectory" --prefix "$outside/users-own"
    [[ ! -e $outside/users-own ]] || die "a user's install includes our files"
    passed add_subdirectory
}

route_fetch() {
    user_project fetch -DROUTE=fetch -DFROM="file://${copy// /%20}"
    passed FetchContent
}

route_pkg_config() {
    install_once
    local flags
    read -ra flags <<<"$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs movenext)"
    [[ ${flags[*]} != *\ -W* ]] || die "a user inherits warning flags: ${flags[*]}"
    g++ -std=c++11 "$user/example.cpp" "${flags[@]}" -o "$outside/by-pkg-config"
    prints_what_the_readme_says "$outside/by-pkg-config"
    passed pkg-config
}

route_archive() {
    install_once
    mkdir "$outside/unpacked"
    tar -C "$outside/unpacked" --strip-components=1 -xf "$outside"/archive/movenext-*.tar.gz
    cmp "$root/LICENSE" "$outside/unpacked/share/doc/movenext/LICENSE"
    user_project by-archive -DROUTE=package -DCMAKE_PREFIX_PATH="$outside/unpacked"
    passed "a CPack archive"
}

# Two source files, so that a definition outside MOVENEXT_IMPLEMENTATION would fail the link.
route_single_header() {
    local header=$outside/single/movenext/movenext.hpp
    "$copy/dev" single-header "$header" >/dev/null
    grep -q 'Boost Software License - Version 1.0' "$header" || die "the single header lacks Boost's licence"
    printf '%s\n' '#include <movenext/movenext.hpp>' '#include <boost/preprocessor.hpp>' \
        '#define MOVENEXT_IMPLEMENTATION' '#include <movenext/movenext.hpp>' >"$outside/single/implementation.cpp"
    local compile=(g++ -std=c++11 "${warnings[@]}" -I "$outside/single")
    "${compile[@]}" -c "$user/example.cpp" -MD -MF "$outside/single/read.txt" -o "$outside/single/example.o"
    if grep boost/ "$outside/single/read.txt"; then die "the single header reads the system's Boost"; fi
    "${compile[@]}" "$outside/single/implementation.cpp" "$outside/single/example.o" -o "$outside/single/example"
    prints_what_the_readme_says "$outside/single/example"
    passed "the single header"
}

# Told to search only the target's root, as a toolchain file usually says. The host's headers would fail the build.
route_cross() {
    need_mingw
    install_once
    local windows=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CXX_COMPILER="$mingw"
        -DCMAKE_FIND_ROOT_PATH=/usr/x86_64-w64-mingw32 -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY)
    quietly configure_user cross "${windows[@]}" -DROUTE=package -DCMAKE_PREFIX_PATH="$prefix"
    quietly build_user cross --target header_only
    passed "a cross build finds Boost.Preprocessor alone"
}

route_permissive() {
    need_gcc7
    install_once
    local old=(-DCMAKE_CXX_COMPILER="$gcc7" -DROUTE=package -DCMAKE_PREFIX_PATH="$prefix")
    quietly configure_user old "${old[@]}" -DCMAKE_CXX_FLAGS="-fpermissive -w"
    refuses "With -fpermissive" build_user old --target header_only
    quietly configure_user old -DCMAKE_CXX_FLAGS= -DHEADER_ONLY_OPTIONS="-fpermissive;-w"
    refuses "With -fpermissive" build_user old --target header_only
    quietly configure_user old -DHEADER_ONLY_OPTIONS=
    quietly build_user old --target header_only
    "$outside/old/header_only"
    passed "-fpermissive stops a CMake build with g++ 7"
}

run_chosen route "package subdirectory fetch pkg-config archive single-header cross permissive" "$@"
