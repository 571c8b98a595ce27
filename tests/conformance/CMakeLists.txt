movenext_add_suite(csharp_cases csharp_cases_test.cpp)
movenext_add_suite(linq query_test.cpp)

# Replays the traces that Roslyn gave for a few programs, so it needs no .NET.
find_package(Python3 3.9 COMPONENTS Interpreter)
if(NOT Python3_FOUND OR MSVC)
    return()
endif()
set(here ${CMAKE_CURRENT_SOURCE_DIR})

file(STRINGS recorded.txt seeds REGEX "^[0-9]+ dispose 0:")
list(TRANSFORM seeds REPLACE " .*" "")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS recorded.txt)

add_custom_command(OUTPUT recorded_programs.cpp
    COMMAND Python3::Interpreter -B ${here}/generate.py cpp --output recorded_programs.cpp --seeds ${seeds}
    DEPENDS generate.py programs.py runtime.hpp driver.hpp recorded.txt)
add_executable(recorded_programs recorded_programs.cpp)
target_link_libraries(recorded_programs PRIVATE movenext::movenext)
movenext_strict(recorded_programs)

if(NOT CMAKE_CROSSCOMPILING)
    add_test(NAME conformance COMMAND Python3::Interpreter -B ${here}/compare.py replay $<TARGET_FILE:recorded_programs>)
    add_test(NAME conformance_broken COMMAND Python3::Interpreter -B ${here}/compare.py broken --faults 1 --programs 2)
    set_tests_properties(conformance_broken PROPERTIES
        ENVIRONMENT "CXX='${CMAKE_CXX_COMPILER}';CXXFLAGS=-idirafter '${MOVENEXT_BOOST_INCLUDE_DIR}'")
endif()
