# find_package(movenext) gives movenext::iterators, movenext::movenext, movenext::save and movenext::trace,
# and movenext_hoist(). The last two targets need nlohmann/json: name them as COMPONENTS to require it.
cmake_policy(VERSION 3.16)

if(NOT TARGET movenext::movenext)
    include(${CMAKE_CURRENT_LIST_DIR}/movenextTargets.cmake)
    include(${CMAKE_CURRENT_LIST_DIR}/Permissive.cmake)
    movenext_report_permissive(movenext::iterators)

    # CMake passes an imported folder with -isystem, whose headers a bare-metal g++ before 9 reads as extern "C".
    if(CMAKE_CROSSCOMPILING AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 9)
        get_target_property(movenext_headers movenext::iterators INTERFACE_INCLUDE_DIRECTORIES)
        set_property(TARGET movenext::iterators APPEND PROPERTY INTERFACE_COMPILE_OPTIONS "-I${movenext_headers}")
        set_property(TARGET movenext::iterators movenext::movenext movenext::save movenext::trace
                     PROPERTY INTERFACE_INCLUDE_DIRECTORIES "")
    endif()

    # CMake prints the name of this missing target to whoever links the scheduler, and to nobody else.
    if(CMAKE_SIZEOF_VOID_P AND NOT CMAKE_SIZEOF_VOID_P EQUAL "@CMAKE_SIZEOF_VOID_P@")
        set_property(TARGET movenext::movenext APPEND PROPERTY INTERFACE_LINK_LIBRARIES
            movenext::This_scheduler_has_@CMAKE_SIZEOF_VOID_P@_byte_pointers.Link_iterators_or_install_one_for_your_target)
    endif()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Hoist.cmake)
get_filename_component(movenext_lower ${CMAKE_CURRENT_LIST_DIR}/@movenext_package_to_bin@/movenext-lower ABSOLUTE)
if(EXISTS ${movenext_lower})
    set_property(GLOBAL PROPERTY movenext_lower_program ${movenext_lower})
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
movenext_use_boost_preprocessor(movenext::iterators movenext_NOT_FOUND_MESSAGE)
movenext_use_json(movenext::save movenext_save_problem)
set(movenext_has_saves @movenext_has_saves@)
if(NOT movenext_has_saves AND NOT movenext_save_problem)
    set(movenext_save_problem "This MoveNext was built where there was no nlohmann/json, so it has no saves. Build it again.")
endif()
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
