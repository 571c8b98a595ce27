file(GLOB sources CONFIGURE_DEPENDS *.cpp)
movenext_add_suite(iterators ${sources})
set_source_files_properties(docs_test.cpp operators_test.cpp two_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set(examples "")
foreach(page macros enumerators porting-csharp limits)
    set(page ${PROJECT_SOURCE_DIR}/docs/${page}.md)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
    file(READ ${page} text)
    while(text MATCHES "```cpp\n([^`]*(`[^`]+)*)```(.*)")
        string(APPEND examples "${CMAKE_MATCH_1}")
        set(text "${CMAKE_MATCH_3}")
    endwhile()
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/docs_examples.new "${examples}")
configure_file(${CMAKE_CURRENT_BINARY_DIR}/docs_examples.new docs_examples.inc COPYONLY)  # only if it changed
target_include_directories(iterators_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# clang before 10 takes the flag, but cannot read a C++20 standard library.
if(cxx_std_20 IN_LIST CMAKE_CXX_COMPILE_FEATURES AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 10)
    movenext_add_suite(ranges programs/ranges_test.cpp)
    set_target_properties(ranges_tests PROPERTIES CXX_STANDARD 20)
endif()

if(NOT MSVC)
    movenext_add_suite(depth programs/depth_test.cpp)
    target_compile_options(depth_tests PRIVATE -O0)
endif()

find_program(MOVENEXT_GDB gdb)
if(MOVENEXT_GDB AND NOT MSVC AND NOT CMAKE_CROSSCOMPILING)
    add_executable(breakpoint programs/breakpoint.cpp)
    target_link_libraries(breakpoint PRIVATE movenext::movenext)
    target_compile_options(breakpoint PRIVATE -O0 -g)
    movenext_strict(breakpoint)
    add_test(NAME breakpoint COMMAND ${MOVENEXT_GDB} -nx -batch -x ${CMAKE_CURRENT_SOURCE_DIR}/programs/breakpoint.gdb
                                     $<TARGET_FILE:breakpoint>)
    set_tests_properties(breakpoint PROPERTIES
        PASS_REGULAR_EXPRESSION "\\[loop 1 0\\]\\[loop 2 1\\]\\[region a\\]\\[finally 100\\]")
endif()
