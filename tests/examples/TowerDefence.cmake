# However the game is interrupted, it shows the frames of the unbroken run. Its other lines begin with #.
function(play program)
    execute_process(COMMAND ${EMULATOR} ${program} ${ARGN} OUTPUT_VARIABLE output ERROR_VARIABLE errors
                    RESULT_VARIABLE status)
    if(NOT status EQUAL 0 OR errors MATCHES "MoveNext")
        message(FATAL_ERROR "${program} ${ARGN} ended with ${status}: ${errors}")
    endif()
    string(REGEX REPLACE "#[^\n]*\n" "" frames "${output}")
    set(frames "${frames}" PARENT_SCOPE)
    set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect what expected)
    if(NOT frames STREQUAL expected)
        message(FATAL_ERROR "${what} shows:\n${frames}and the unbroken run:\n${expected}")
    endif()
endfunction()

play(${PROGRAM})
set(whole "${frames}")
if(NOT whole MATCHES "wave 1.*wave 2.*wave 3.*gold [1-9][0-9], lives [1-9], curtain 0 the end\n$")
    message(FATAL_ERROR "the game has no kill, no loss or no end:\n${whole}")
endif()

play(${PROGRAM} rewind)
expect("the rewound run" "${whole}")

play(${PROGRAM} check)
expect("the checked run" "")

file(REMOVE_RECURSE tower_saves)
file(MAKE_DIRECTORY tower_saves)
play(${PROGRAM} save tower_saves/)
expect("the saving run" "${whole}")

# An emulator takes long to start a process.
set(stride 1)
if(EMULATOR)
    set(stride 23)
endif()
foreach(frame RANGE 1 189 ${stride})
    math(EXPR next "${frame} + 1")
    string(FIND "${whole}" "frame ${next} " start)
    string(SUBSTRING "${whole}" ${start} -1 rest)
    play(${PROGRAM} load tower_saves/${frame})
    expect("the run from frame ${frame}" "${rest}")
    play(${PATCHED} load tower_saves/${frame})
    expect("version 1.1 from frame ${frame}" "${rest}")
    # Between these frames a tower of version 1.0 stands, and has shots still to fire.
    if(frame GREATER 10 AND frame LESS 120 AND NOT output MATCHES "is now \"volleys\".*# [1-9][0-9]* flashes")
        message(FATAL_ERROR "the towers of frame ${frame} do not run the new code:\n${output}")
    endif()
endforeach()
file(REMOVE_RECURSE tower_saves)
