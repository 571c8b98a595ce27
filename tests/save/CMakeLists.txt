if(CMAKE_CXX_FLAGS MATCHES "-fno-exceptions")
    return()
endif()

add_library(play OBJECT play.cpp market.cpp stage.cpp)
target_link_libraries(play PUBLIC movenext::save)
movenext_strict(play)

movenext_add_suite(save save_test.cpp save_file_test.cpp play_test.cpp patch_test.cpp
                   population_test.cpp market_test.cpp borrower_test.cpp single_change_test.cpp
                   members_test.cpp unlisted_test.cpp routines_test.cpp clean_up_test.cpp all_or_nothing_test.cpp
                   transient_test.cpp calls_test.cpp)
target_link_libraries(save_tests PRIVATE play)
target_compile_definitions(save_tests PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")

movenext_add_suite(save_checks checks_test.cpp)
target_link_libraries(save_checks_tests PRIVATE movenext::save)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    movenext_add_suite(save_options options_test.cpp ${PROJECT_SOURCE_DIR}/src/save/json.cpp)
    # Its json.cpp takes the place of the library's, even if that was joined with the rest.
    target_link_libraries(save_options_tests PRIVATE movenext::save -Wl,--allow-multiple-definition)
    target_compile_options(save_options_tests PRIVATE -O1 -ffast-math)
    target_compile_definitions(save_options_tests PRIVATE JSON_DISABLE_ENUM_SERIALIZATION=1)
endif()

add_executable(outside_main outside_main.cpp)
target_link_libraries(outside_main PRIVATE play)
movenext_strict(outside_main)
add_test(NAME save_outside_main COMMAND outside_main)

option(MOVENEXT_BUILD_FUZZER "Build the loader's fuzzer, which needs clang's libFuzzer" OFF)
add_library(fuzz_target OBJECT fuzz_load.cpp)
target_link_libraries(fuzz_target PUBLIC play)
movenext_strict(fuzz_target)
set_target_properties(fuzz_target PROPERTIES EXCLUDE_FROM_ALL ON)
if(MOVENEXT_BUILD_FUZZER)
    add_executable(fuzz_load)
    target_link_libraries(fuzz_load PRIVATE fuzz_target play -fsanitize=fuzzer)
endif()
