file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
movenext_add_suite(embedding ${sources})

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
add_test(NAME traditional_preprocessor
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/traditional_preprocessor.py)
