# Builds movenext-lower, which must run on this machine and is C++17.
set(movenext_lower ${PROJECT_BINARY_DIR}/movenext-lower)
set_property(GLOBAL PROPERTY movenext_lower_program ${movenext_lower})

if(movenext_is_top_level AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(tools)
    set_property(GLOBAL PROPERTY movenext_lower_target movenext-lower)
    return()
endif()

# Another project's compiler and flags may be old or for another target, so the tool gets a build of its own.
set(MOVENEXT_TOOLS_OPTIONS "" CACHE STRING "CMake options for the build of movenext-lower, such as its compiler")
set(movenext_host ${PROJECT_BINARY_DIR}/host)
set(movenext_host_cmake ${CMAKE_COMMAND} -E env --unset=CXX --unset=CXXFLAGS --unset=LDFLAGS
    --unset=CMAKE_TOOLCHAIN_FILE ${CMAKE_COMMAND})
string(REPLACE " Multi-Config" "" movenext_host_generator "${CMAKE_GENERATOR}")
file(GLOB_RECURSE movenext_tool_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/*)
add_custom_command(OUTPUT ${movenext_lower} DEPENDS ${movenext_tool_sources} COMMENT "Building movenext-lower"
    COMMAND ${movenext_host_cmake} -S ${PROJECT_SOURCE_DIR} -B ${movenext_host} -G ${movenext_host_generator}
            -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} -DCMAKE_INSTALL_PREFIX=${CMAKE_INSTALL_PREFIX}
            -DCMAKE_BUILD_TYPE=None -DMOVENEXT_BUILD_TOOLS=ON -DMOVENEXT_BUILD_EXAMPLES=OFF -DBUILD_TESTING=OFF
            ${MOVENEXT_TOOLS_OPTIONS}
    COMMAND ${movenext_host_cmake} --build ${movenext_host} --target movenext-lower
    COMMAND ${CMAKE_COMMAND} -E copy ${movenext_host}/movenext-lower ${movenext_lower}
    VERBATIM USES_TERMINAL)
add_custom_target(movenext_build_lower ALL DEPENDS ${movenext_lower})
set_property(GLOBAL PROPERTY movenext_lower_target movenext_build_lower)
if(MOVENEXT_INSTALL)
    install(PROGRAMS ${movenext_lower} TYPE BIN)
endif()
