file(GLOB sources CONFIGURE_DEPENDS *.cpp)
movenext_add_suite(iterators ${sources})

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
