# movenext_hoist(TARGET...): the targets' sources and headers may have coroutines that are written as in C#.
# Each compile command runs through movenext-lower, which gives the compiler hoisted copies of those files.
set(MOVENEXT_LOWER "" CACHE FILEPATH "A movenext-lower that is built already, for movenext_hoist to use")

function(movenext_hoist)
    get_property(tool GLOBAL PROPERTY movenext_lower_program)
    if(MOVENEXT_LOWER)
        set(tool "${MOVENEXT_LOWER}")
    endif()
    if(NOT ARGN)
        message(FATAL_ERROR "movenext_hoist needs the name of a target.")
    elseif(NOT tool)
        message(FATAL_ERROR "movenext_hoist needs movenext-lower. Build or install MoveNext with "
                            "-DMOVENEXT_BUILD_TOOLS=ON, or set MOVENEXT_LOWER to that program.")
    elseif(MOVENEXT_LOWER AND NOT EXISTS "${tool}")
        message(FATAL_ERROR "MOVENEXT_LOWER is '${tool}', and there is no such file.")
    elseif(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
        message(FATAL_ERROR "movenext_hoist needs a Ninja or Makefile generator, and this is ${CMAKE_GENERATOR}.")
    endif()

    foreach(target IN LISTS ARGN)
        get_target_property(type ${target} TYPE)
        if(type MATCHES "INTERFACE_LIBRARY|UTILITY")
            message(FATAL_ERROR "'${target}' compiles nothing. Call movenext_hoist on each target that includes its headers.")
        endif()
        get_property(launcher TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
        if(NOT "--hoist" IN_LIST launcher)
            # First, so that a launcher such as ccache sees the hoisted files.
            set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER
                         "${tool}" --hoist -o "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/movenext-hoisted" -- ${launcher})
        endif()
        get_property(builder GLOBAL PROPERTY movenext_lower_target)
        if(builder AND NOT MOVENEXT_LOWER)
            add_dependencies(${target} ${builder})
        endif()
    endforeach()
endfunction()
