find_path(MOVENEXT_DOCTEST_INCLUDE_DIR doctest/doctest.h)
if(NOT MOVENEXT_DOCTEST_INCLUDE_DIR)
    message(FATAL_ERROR "The tests need doctest (Debian: doctest-dev). Install it, or pass -DBUILD_TESTING=OFF.")
endif()
find_package(Threads REQUIRED)

add_library(test_support OBJECT common/main.cpp common/refusals.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(test_support SYSTEM PUBLIC ${MOVENEXT_DOCTEST_INCLUDE_DIR})
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(test_support PUBLIC movenext::movenext Threads::Threads)
movenext_strict(test_support)

# An archive, so that the linker leaves a sanitizer's own operator new in place unless a suite counts the calls.
add_library(test_heap STATIC common/heap.cpp)
target_link_libraries(test_heap PRIVATE test_support)
movenext_strict(test_heap)

# A doctest program and its ctest test, from the given sources.
function(movenext_add_suite name)
    add_executable(${name}_tests ${ARGN})
    target_link_libraries(${name}_tests PRIVATE test_support test_heap)
    movenext_strict(${name}_tests)
    add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

option(MOVENEXT_TEST_ALL "Also test the examples, the manual's programs, the compile errors and the traces of C#" ON)
file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
if(NOT MOVENEXT_TEST_ALL)
    list(FILTER folders EXCLUDE REGEX "/(examples|compile_fail|conformance)/CMakeLists.txt$")
endif()
foreach(folder IN LISTS folders)
    get_filename_component(folder ${folder} DIRECTORY)
    add_subdirectory(${folder})
endforeach()

foreach(target machine_tests regions_tests resumable_tests sequences_tests scheduler_tests model_tests threads_tests
               save_tests play snapshot_tests inspect_tests)
    movenext_join(${target})
endforeach()

# Suites that need other flags, or that test what happens before an include, are left out.
option(MOVENEXT_PRECOMPILE "Compile the headers that the suites share only once" OFF)
if(MOVENEXT_PRECOMPILE)
    # A target with no code of its own compiles each header, so that the others wait for nothing else.
    function(movenext_precompile name)
        cmake_parse_arguments(PARSE_ARGV 1 the "" "" "HEADERS;LIBRARIES;USERS")
        file(GENERATE OUTPUT ${name}.cpp CONTENT "")
        add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
        target_link_libraries(${name} PRIVATE ${the_LIBRARIES})
        movenext_strict(${name})
        target_precompile_headers(${name} PRIVATE ${the_HEADERS})
        foreach(user IN LISTS the_USERS)
            if(TARGET ${user})
                target_precompile_headers(${user} REUSE_FROM ${name})
            endif()
        endforeach()
    endfunction()

    set(suites clone csharp_cases docs guard inspect linq machine model regions resumable save scheduler sequences
               server snapshot threads)
    list(TRANSFORM suites APPEND _tests)
    movenext_precompile(for_suites HEADERS ${CMAKE_CURRENT_SOURCE_DIR}/common/precompiled.hpp LIBRARIES test_support
                        USERS ${suites})
    get_property(programs GLOBAL PROPERTY movenext_programs)
    movenext_precompile(for_programs HEADERS <iostream> <movenext/movenext.hpp> LIBRARIES movenext::movenext
                        USERS ${programs})
endif()
