# cmake -B build -DCMAKE_TOOLCHAIN_FILE=toolchain.cmake -DCPU=cortex-m0 -DCMAKE_BUILD_TYPE=MinSizeRel
cmake_minimum_required(VERSION 3.16)
project(crossing C CXX)

add_subdirectory(../../.. movenext)  # in a copy of this folder, put the path of MoveNext here

add_executable(crossing.elf crossing.cpp board.c)
target_compile_definitions(crossing.elf PRIVATE CLOCK_HZ=16000000)
target_link_options(crossing.elf PRIVATE -T ${PROJECT_SOURCE_DIR}/memory.ld)
target_link_libraries(crossing.elf PRIVATE movenext::movenext c_nano gcc)
