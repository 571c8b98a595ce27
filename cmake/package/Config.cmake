# find_package(movenext) gives movenext::movenext and movenext::iterators.
# With COMPONENTS save it also gives movenext::save, which needs nlohmann/json.
cmake_policy(VERSION 3.16)

if(NOT TARGET movenext::movenext)
    include(${CMAKE_CURRENT_LIST_DIR}/movenextTargets.cmake)
    include(${CMAKE_CURRENT_LIST_DIR}/Permissive.cmake)
    movenext_report_permissive(movenext::iterators)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/BoostPreprocessor.cmake)
movenext_use_boost_preprocessor(movenext::iterators movenext_NOT_FOUND_MESSAGE)

foreach(movenext_component IN LISTS movenext_FIND_COMPONENTS)
    set(movenext_${movenext_component}_FOUND FALSE)
    set(movenext_problem "MoveNext has no component '${movenext_component}'. Its one component is 'save'.")
    if(movenext_component STREQUAL "save")
        find_package(nlohmann_json 3 QUIET)
        set(movenext_save_FOUND ${nlohmann_json_FOUND})
        set(movenext_problem "MoveNext's component 'save' needs nlohmann/json (Debian: nlohmann-json3-dev).")
    endif()
    if(movenext_FIND_REQUIRED_${movenext_component} AND NOT movenext_${movenext_component}_FOUND)
        set(movenext_NOT_FOUND_MESSAGE "${movenext_problem}")
    endif()
endforeach()

if(movenext_NOT_FOUND_MESSAGE)
    set(movenext_FOUND FALSE)
elseif(movenext_save_FOUND AND NOT TARGET movenext::save)
    add_library(movenext::save INTERFACE IMPORTED)
    target_link_libraries(movenext::save INTERFACE movenext::movenext nlohmann_json::nlohmann_json)
endif()
