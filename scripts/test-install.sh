#!/usr/bin/env bash
# build and run the README's example by each way of installing, or by those named
# shellcheck source=scripts/lib/toolchains.sh
source "$(dirname "$0")/lib/toolchains.sh"

need_to_build git pkgconf python3
outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
copy="$outside/a copy"
user=$outside/user
without_json=-DMOVENEXT_JSON_INCLUDE_DIR=$user
unset CXXFLAGS

# The working tree as a repository of its own, so that no route can reach the checkout.
mkdir "$copy"
git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar -C "$root" --null --ignore-failed-read -cf - -T - | tar -C "$copy" -xf -
git -C "$copy" init -q -b main
git -C "$copy" add -A
git -C "$copy" -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm "A copy"

# It reads to the end, or the command that feeds it could die of SIGPIPE.
first_block() { awk -v fence="\`\`\`$1" '$0 == "```" { inside = 0 } inside; $0 == fence && !seen++ { inside = 1 }'; }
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

# install_to PREFIX BUILD CMAKE_OPTION...
install_to() {
    quietly cmake -S "$copy" -B "$outside/$2" -G Ninja -DBUILD_TESTING=OFF -DMOVENEXT_BUILD_EXAMPLES=OFF \
        -DCMAKE_INSTALL_LIBDIR=lib "${@:3}"
    quietly build_user "$2"
    quietly cmake --install "$outside/$2" --prefix "$1"
}

# Installs once, then moves the tree and deletes the build, so that no stored path can serve.
prefix=$outside/moved
install_once() {
    [[ ! -d $prefix ]] || return 0
    install_to "$outside/installed" library
    quietly cpack --config "$outside/library/CPackConfig.cmake" -B "$outside/archive"
    mv "$outside/installed" "$prefix"
    rm -r "$outside/library"
    if grep -rIl -- "$outside" "$prefix"; then die "an installed file names the folder where it was built"; fi
}

route_package() {
    install_once
    local found=(-DROUTE=package -DCMAKE_PREFIX_PATH="$prefix")
    user_project package "${found[@]}" "$without_json"
    quietly build_user package --target header_only
    "$outside/package/header_only"
    refuses 'requested version "0.99"' configure_user package -DWANTED=0.99
    quietly configure_user package -DWANTED=0.2 -Umovenext_DIR
    refuses "need nlohmann/json" configure_user package -DCOMPONENTS=save
    refuses "no component 'load'" configure_user package -DCOMPONENTS=load
    quietly configure_user package -DCOMPONENTS="save;trace" -UMOVENEXT_JSON_INCLUDE_DIR
    quietly build_user package --target uses_trace
    quietly build_user package --target saving
    "$outside/package/saving"
    refuses "needs Boost.Preprocessor" configure_user package -DCOMPONENTS= -DMOVENEXT_BOOST_INCLUDE_DIR="$user"
    passed "cmake --install, then find_package"
}

route_subdirectory() {
    user_project subdirectory -DROUTE=subdirectory -DFROM="$copy" "$without_json" -DCMAKE_UNITY_BUILD=ON
    quietly cmake --install "$outside/subdirectory" --prefix "$outside/users-own"
    [[ ! -e $outside/users-own ]] || die "a user's install includes our files"
    passed add_subdirectory
}

route_fetch() {
    user_project fetch -DROUTE=fetch -DFROM="file://${copy// /%20}"
    if find "$outside/fetch" -path '*/movenext_save.dir/*.o' | grep .; then die "a user who does not save compiles the saves"; fi
    passed FetchContent
}

route_pkg_config() {
    install_once
    local flags
    read -ra flags <<<"$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs movenext)"
    [[ ${flags[*]} != *\ -W* ]] || die "a user inherits warning flags: ${flags[*]}"
    g++ -std=c++11 "$user/example.cpp" "${flags[@]}" -o "$outside/by-pkg-config"
    prints_what_the_readme_says "$outside/by-pkg-config"
    g++ -std=c++11 "$user/saving.cpp" "${flags[@]}" -o "$outside/by-pkg-config"
    "$outside/by-pkg-config"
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
    "${compile[@]}" -c "$outside/single/implementation.cpp" -o "$outside/single/implementation.o"
    "${compile[@]}" "$outside"/single/{implementation,example}.o -o "$outside/single/example"
    prints_what_the_readme_says "$outside/single/example"
    "${compile[@]}" "$user/ticking.cpp" "$outside/single/implementation.o" -o "$outside/single/ticking"
    "$outside/single/ticking"
    refuses "needs nlohmann/json" "$copy/dev" single-header "$header" --with trace.hpp
    "$copy/dev" single-header "$header" --with inspect.hpp --with future.hpp >/dev/null
    "${compile[@]}" -fsyntax-only -x c++ - <<<"#include <movenext/movenext.hpp>
        using movenext::TraceRecorder;"
    passed "the single header"
}

# The host's other headers would fail these builds.
route_cross() {
    need_arm
    need_avr
    local arm=(-DCMAKE_TOOLCHAIN_FILE="$copy/examples/firmware/cortex_m/toolchain.cmake")
    install_to "$outside/arm-prefix" arm-library "${arm[@]}" -DMOVENEXT_JOIN_SOURCES=ON
    quietly configure_user arm "${arm[@]}" -DROUTE=package -DCMAKE_PREFIX_PATH="$outside/arm-prefix" \
        -DCMAKE_EXE_LINKER_FLAGS=--specs=nosys.specs
    quietly build_user arm --target header_only

    quietly configure_user avr -DCMAKE_SYSTEM_NAME=Generic -DCMAKE_CXX_COMPILER=avr-g++ \
        -DCMAKE_CXX_FLAGS="-mmcu=atmega328p -Os -fno-threadsafe-statics" -DROUTE=subdirectory -DFROM="$copy"
    quietly build_user avr --target movenext/all header_only
    passed "cross builds find Boost.Preprocessor alone"
}

route_pointer_size() {
    need_avr
    install_once
    local avr=(-DCMAKE_SYSTEM_NAME=Generic -DCMAKE_CXX_COMPILER=avr-g++ -DROUTE=package -DCMAKE_PREFIX_PATH="$prefix"
        -DCMAKE_CXX_FLAGS="-mmcu=atmega328p -Os -fno-threadsafe-statics")
    quietly configure_user narrow "${avr[@]}" -DONLY_ITERATORS=ON
    quietly build_user narrow --target header_only
    refuses "This_scheduler_has_[48]_byte_pointers" configure_user narrow -DONLY_ITERATORS=OFF
    passed "the host's package gives AVR the iterators, and refuses it the scheduler"
}

route_conan() (
    need_conda conan conan=2.26.2
    need make
    export CONAN_HOME=$outside/conan
    cd "$outside" || exit  # Conan writes presets beside any CMakeLists.txt in its working folder
    local conan=$toolchains/conan/bin/conan options=(--no-remote -c tools.build:jobs="$jobs")
    quietly "$conan" profile detect
    quietly "$conan" export "$root/tests/install/conan_boost"
    quietly "$conan" create "$copy" "${options[@]}" --build=missing \
        -c "tools.cmake.cmaketoolchain:extra_variables={'MOVENEXT_JOIN_SOURCES': {'value': 'ON', 'cache': True, 'type': 'BOOL'}}"
    quietly "$conan" install --requires='movenext/[*]' "${options[@]}" -g CMakeToolchain -of "$outside/from-conan"
    user_project by-conan -DROUTE=package -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_TOOLCHAIN_FILE="$outside/from-conan/conan_toolchain.cmake"
    grep -q "^MOVENEXT_BOOST_INCLUDE_DIR:PATH=$CONAN_HOME/" "$outside/by-conan/CMakeCache.txt" ||
        die "a user of the Conan package does not get Conan's Boost"
    passed "conan create, then a project that requires the package"
)

route_settings() {
    install_once
    local link=(g++ -std=c++11 -I "$prefix/include" "$user/ticking.cpp" -L "$prefix/lib" -lmovenext -o "$outside/ticking")
    "${link[@]}"
    "$outside/ticking"
    refuses Build_the_library_with_these_settings "${link[@]}" -fno-exceptions
    refuses Build_the_library_with_these_settings "${link[@]}" -DMOVENEXT_FREESTANDING=1
    "${link[@]}" -D_GLIBCXX_DEBUG
    "$outside/ticking"
    printf '%s\n' '#include <movenext/live_list.hpp>' \
        'auto list = [](movenext::Scheduler& it) { return ListCoroutines(it); }; auto* kept = +list;' >"$outside/lists.cpp"
    refuses Build_the_library_with_these_settings "${link[0]}" "$outside/lists.cpp" "${link[@]:1}" -D_GLIBCXX_DEBUG
    passed "a library built with other settings does not link"
    "${link[@]/ticking.cpp/churning.cpp}" -fsanitize=address -Wall -Werror
    "$outside/ticking"
    passed "a program built with ASan runs with a library built without"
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

# The project's own flags could not build the tool. The one that it builds and installs then serves another project.
route_hoist() {
    need libclang-19-dev clang-format-19 libcli11-dev
    first_block cpp <"$root/docs/hoisting.md" >"$user/hoisted.cpp"
    first_block text <"$root/docs/hoisting.md" >"$user/hoisted.txt"
    quietly configure_user hoist -DROUTE=subdirectory -DFROM="$copy" -DHOIST=ON -DMOVENEXT_BUILD_TOOLS=ON \
        -DMOVENEXT_INSTALL=ON -DMOVENEXT_JOIN_SOURCES=ON -DCMAKE_CXX_FLAGS=-fno-exceptions "$without_json"
    quietly build_user hoist --target hoisted movenext
    "$outside/hoist/hoisted" | diff -u "$user/hoisted.txt" -
    quietly cmake --install "$outside/hoist" --prefix "$outside/with the tool"
    rm -r "$outside/hoist"
    quietly configure_user hoist -DROUTE=package -DCMAKE_PREFIX_PATH="$outside/with the tool" -DHOIST=ON
    quietly build_user hoist --target hoisted
    "$outside/hoist/hoisted" | diff -u "$user/hoisted.txt" -
    passed "movenext_hoist, from add_subdirectory and from a package"
}

run_chosen route "package subdirectory fetch pkg-config archive single-header cross pointer-size conan settings permissive hoist" "$@"
