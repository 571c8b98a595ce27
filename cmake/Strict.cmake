# The project's own standard and warnings. They are private, so users inherit none of them.
option(MOVENEXT_WARNINGS_AS_ERRORS "Fail the project's own build on a warning" OFF)
set(MOVENEXT_STANDARD 11 CACHE STRING "The C++ standard for the library, its tests and its examples")

function(movenext_strict target)
    set_target_properties(${target} PROPERTIES CXX_STANDARD ${MOVENEXT_STANDARD} CXX_EXTENSIONS OFF)
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                               $<$<BOOL:${MOVENEXT_WARNINGS_AS_ERRORS}>:-Werror>)
    endif()
endfunction()

if(movenext_is_top_level)
    foreach(archive IN LISTS movenext_archives)
        movenext_strict(${archive})
    endforeach()
endif()
