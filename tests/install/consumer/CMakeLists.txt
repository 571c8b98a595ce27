# A user's project. ./dev test-install copies it out of the checkout, beside the README's example.
cmake_minimum_required(VERSION 3.16)
project(consumer CXX)
include(CTest)  # our own tests must not come along with the user's

if(ROUTE STREQUAL "package")
    set(WANTED 0.1 CACHE STRING "The version to ask for; every release must answer for the first")
    find_package(movenext ${WANTED} REQUIRED ${COMPONENTS})
    find_package(movenext REQUIRED)  # as a second dependency of the user's would
elseif(ROUTE STREQUAL "subdirectory")
    add_subdirectory(${FROM} movenext)
elseif(ROUTE STREQUAL "fetch")
    include(FetchContent)
    FetchContent_Declare(movenext GIT_REPOSITORY ${FROM} GIT_TAG main)
    FetchContent_MakeAvailable(movenext)
endif()

add_executable(header_only EXCLUDE_FROM_ALL header_only.cpp)
target_link_libraries(header_only PRIVATE movenext::iterators)
target_compile_options(header_only PRIVATE ${HEADER_ONLY_OPTIONS})
if(ONLY_ITERATORS)
    return()
endif()

add_executable(example example.cpp)
target_link_libraries(example PRIVATE movenext::movenext)

add_executable(saving EXCLUDE_FROM_ALL saving.cpp)
target_link_libraries(saving PRIVATE movenext::save)

file(WRITE ${CMAKE_BINARY_DIR}/trace.cpp "#include <movenext/trace.hpp>\n")
add_library(uses_trace OBJECT EXCLUDE_FROM_ALL ${CMAKE_BINARY_DIR}/trace.cpp)
target_link_libraries(uses_trace PRIVATE movenext::trace)

if(HOIST)
    add_executable(hoisted hoisted.cpp)
    target_link_libraries(hoisted PRIVATE movenext::iterators)
    movenext_hoist(hoisted)
endif()
