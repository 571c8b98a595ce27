# movenext::iterators is the headers. movenext::movenext adds the compiled scheduler, and movenext::save the saves.
add_library(movenext_iterators INTERFACE)
add_library(movenext::iterators ALIAS movenext_iterators)
set_target_properties(movenext_iterators PROPERTIES EXPORT_NAME iterators)
target_compile_features(movenext_iterators INTERFACE cxx_std_11)
target_include_directories(movenext_iterators INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

include(${CMAKE_CURRENT_LIST_DIR}/package/Dependencies.cmake)
movenext_use_boost_preprocessor(movenext_iterators movenext_problem)
if(movenext_problem)
    message(FATAL_ERROR "${movenext_problem}")
endif()

include(${CMAKE_CURRENT_LIST_DIR}/package/Permissive.cmake)
movenext_report_permissive(movenext_iterators)

option(MOVENEXT_INSTALL "Add MoveNext's install rules" ${movenext_is_top_level})

set(movenext_archives "")  # the compiled libraries
function(movenext_add_archive target)
    add_library(${target} STATIC ${ARGN})
    set(movenext_archives ${movenext_archives} ${target} PARENT_SCOPE)
    # Even in a project that joins its sources: a program would then link parts that it does not use, and their needs.
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
    if(NOT MSVC)
        # So that a link with --gc-sections keeps only the functions in use.
        target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections)
    endif()
    get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
    if(has_shared_libraries)
        # So that a plugin can link it. Without the two flags g++ would not inline its functions, nor let it be unloaded.
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition -fno-gnu-unique>)
    endif()
    if(NOT MOVENEXT_INSTALL AND NOT movenext_is_top_level)
        # Built only if something links it: saves are slow to compile, and AVR could not compile the scheduler.
        set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endfunction()

file(GLOB_RECURSE movenext_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.cpp)
file(GLOB movenext_save_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/save/*.cpp)
list(REMOVE_ITEM movenext_sources ${movenext_save_sources})
movenext_add_archive(movenext ${movenext_sources})
add_library(movenext::movenext ALIAS movenext)
target_link_libraries(movenext PUBLIC movenext_iterators)

# For trace.hpp and save.hpp. Only a program that includes one of them needs nlohmann/json to be there.
add_library(movenext_trace INTERFACE)
target_link_libraries(movenext_trace INTERFACE movenext)
movenext_use_json(movenext_trace movenext_problem)

if(movenext_problem)
    set(movenext_has_saves OFF)
    add_library(movenext_save INTERFACE)
    target_link_libraries(movenext_save INTERFACE movenext)
else()
    set(movenext_has_saves ON)
    movenext_add_archive(movenext_save ${movenext_save_sources})
    target_link_libraries(movenext_save PUBLIC movenext)
    movenext_use_json(movenext_save movenext_problem)
    if(TARGET nlohmann_json::nlohmann_json)
        set(movenext_json_folder $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)
    else()
        get_property(movenext_json_folder TARGET movenext_save PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
    endif()
    target_include_directories(movenext_save SYSTEM PRIVATE ${movenext_json_folder})
endif()

foreach(component save trace)
    add_library(movenext::${component} ALIAS movenext_${component})
    set_target_properties(movenext_${component} PROPERTIES EXPORT_NAME ${component})
endforeach()

if(MOVENEXT_INSTALL)
    include(${CMAKE_CURRENT_LIST_DIR}/Install.cmake)
endif()
