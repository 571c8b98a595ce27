movenext_add_suite(guard guard_test.cpp)
target_include_directories(guard_tests PRIVATE ${PROJECT_SOURCE_DIR}/examples)

if(TARGET guard_window)
    find_package(SDL2 REQUIRED)
    movenext_add_suite(window window_test.cpp)
    target_include_directories(window_tests PRIVATE ${PROJECT_SOURCE_DIR}/examples)
    target_link_libraries(window_tests PRIVATE SDL2::SDL2)
    set_tests_properties(window PROPERTIES ENVIRONMENT "SDL_VIDEODRIVER=dummy;SDL_RENDER_DRIVER=software")
endif()

if(TARGET line_server)
    movenext_add_suite(server server_test.cpp echo_test.cpp)
    target_include_directories(server_tests PRIVATE ${PROJECT_SOURCE_DIR}/examples)
endif()

set(emulator "-DEMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}")

function(movenext_test_output name target expected)
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${target}> -DEXPECTED=${expected}
                                  "${emulator}" -P ${CMAKE_CURRENT_SOURCE_DIR}/CompareOutput.cmake)
endfunction()

# Builds a program from a page of the manual, and tests that it prints what the page says.
function(movenext_test_program name code output)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
    file(GENERATE OUTPUT ${stem}.cpp CONTENT "${code}")
    file(GENERATE OUTPUT ${stem}.txt CONTENT "${output}")
    add_executable(page_${name} ${stem}.cpp)
    target_link_libraries(page_${name} PRIVATE movenext::save)
    movenext_strict(page_${name})
    set_property(GLOBAL APPEND PROPERTY movenext_programs page_${name})
    movenext_test_output(page_${name} page_${name} ${stem}.txt)
endfunction()

file(GLOB outputs CONFIGURE_DEPENDS expected/*.txt)
foreach(expected IN LISTS outputs)
    get_filename_component(name ${expected} NAME_WE)
    if(TARGET ${name} AND NOT (name STREQUAL "people" AND CMAKE_CXX_FLAGS MATCHES "-fno-exceptions"))
        movenext_test_output(example_${name} ${name} ${expected})
    endif()
endforeach()

if(TARGET guard_save)
    add_test(NAME example_guard_save COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:guard_save>
                                             "${emulator}" -P ${CMAKE_CURRENT_SOURCE_DIR}/TwoProcesses.cmake)
    add_test(NAME example_tower_defence COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:tower_defence>
                                             -DPATCHED=$<TARGET_FILE:tower_defence_patched>
                                             "${emulator}" -P ${CMAKE_CURRENT_SOURCE_DIR}/TowerDefence.cmake)
endif()

# In these pages, the first C++ block with a main() is a program, and the text block after it is what it prints.
set(pages README.md CONTRIBUTING.md docs/resumables.md docs/sharing-and-sleep.md
          docs/scheduler.md docs/owners.md docs/waits.md docs/calls.md docs/queries.md docs/snapshots.md)
if(TARGET guard_save)
    list(APPEND pages docs/saving.md docs/patching.md)
endif()
foreach(page IN LISTS pages)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${page})
    file(READ ${PROJECT_SOURCE_DIR}/${page} text)
    get_filename_component(name ${page} NAME_WE)
    if(NOT text MATCHES "```cpp\n([^`]*int main[^`]*)```[^`]*```text\n([^`]*)```")
        message(FATAL_ERROR "${page} has no example with its output")
    endif()
    movenext_test_program(${name} "${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}")
endforeach()

# In the tutorial, every C++ block is such a program.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/tutorial.md)
file(READ ${PROJECT_SOURCE_DIR}/docs/tutorial.md text)
string(REGEX MATCHALL "```cpp" blocks "${text}")
list(LENGTH blocks count)
foreach(step RANGE 1 ${count})
    if(NOT text MATCHES "```cpp\n([^`]*)```\n```text\n([^`]*)```(.*)")
        message(FATAL_ERROR "Each C++ block of docs/tutorial.md needs a text block of its output directly below it")
    endif()
    set(text "${CMAKE_MATCH_3}")
    movenext_test_program(tutorial_${step} "${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}")
endforeach()

# In these, every C++ block goes into one file, which docs_test.cpp includes and runs.
movenext_add_suite(docs docs_test.cpp)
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
target_include_directories(docs_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
