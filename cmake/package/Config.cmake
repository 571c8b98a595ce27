# find_package(movenext) gives movenext::iterators, movenext::movenext, movenext::save and movenext::trace.
# The last two need nlohmann/json: name them as COMPONENTS to require it.
cmake_policy(VERSION 3.16)

if(NOT TARGET movenext::movenext)
    include(${CMAKE_CURRENT_LIST_DIR}/movenextTargets.cmake)
    include(${CMAKE_CURRENT_LIST_DIR}/Permissive.cmake)
    movenext_report_permissive(movenext::iterators)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
movenext_use_boost_preprocessor(movenext::iterators movenext_NOT_FOUND_MESSAGE)
movenext_use_json(movenext::save movenext_save_problem)
movenext_use_json(movenext::trace movenext_trace_problem)

foreach(movenext_component IN LISTS movenext_FIND_COMPONENTS)
    set(movenext_problem "MoveNext has no component '${movenext_component}', only 'save' and 'trace'.")
    if(movenext_component MATCHES "^(save|trace)$")
        set(movenext_problem "${movenext_${movenext_component}_problem}")
    endif()
    string(COMPARE EQUAL "${movenext_problem}" "" movenext_${movenext_component}_FOUND)
    if(movenext_problem AND movenext_FIND_REQUIRED_${movenext_component})
        set(movenext_NOT_FOUND_MESSAGE "${movenext_problem}")
    endif()
endforeach()

if(movenext_NOT_FOUND_MESSAGE)
    set(movenext_FOUND FALSE)
endif()
