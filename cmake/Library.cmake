# movenext::iterators is the headers. movenext::movenext adds the compiled scheduler.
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

file(GLOB_RECURSE movenext_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.cpp)
file(GLOB movenext_save_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/save/*.cpp)
list(REMOVE_ITEM movenext_sources ${movenext_save_sources})
add_library(movenext STATIC ${movenext_sources})
add_library(movenext::movenext ALIAS movenext)
target_link_libraries(movenext PUBLIC movenext_iterators)
# Even in a project that joins its sources: a program would then link parts that it does not use, and their needs.
set_target_properties(movenext PROPERTIES UNITY_BUILD OFF)
if(NOT MSVC)
    # So that a link with --gc-sections keeps only the functions in use.
    target_compile_options(movenext PRIVATE -ffunction-sections -fdata-sections)
endif()
get_property(movenext_has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(movenext_has_shared_libraries)
    # So that a plugin can link it. Without the two flags g++ would not inline its functions, nor let it be unloaded.
    set_target_properties(movenext PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(movenext PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition -fno-gnu-unique>)
endif()

# For save.hpp and trace.hpp. Only a program that includes one of them needs nlohmann/json to be there.
foreach(component save trace)
    add_library(movenext_${component} INTERFACE)
    add_library(movenext::${component} ALIAS movenext_${component})
    set_target_properties(movenext_${component} PROPERTIES EXPORT_NAME ${component})
    target_link_libraries(movenext_${component} INTERFACE movenext)
    movenext_use_json(movenext_${component} movenext_problem)
endforeach()

# The compiled part of saves is in the same archive, where there is nlohmann/json to compile it with.
set(movenext_has_saves OFF)
if(NOT movenext_problem)
    set(movenext_has_saves ON)
    target_sources(movenext PRIVATE ${movenext_save_sources})
    if(TARGET nlohmann_json::nlohmann_json)
        set(movenext_json_folder $<TARGET_PROPERTY:nlohmann_json::nlohmann_json,INTERFACE_INCLUDE_DIRECTORIES>)
    else()
        get_property(movenext_json_folder TARGET movenext_save PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
    endif()
    target_include_directories(movenext SYSTEM PRIVATE ${movenext_json_folder})
endif()

option(MOVENEXT_INSTALL "Add MoveNext's install rules" ${movenext_is_top_level})
if(MOVENEXT_INSTALL)
    include(${CMAKE_CURRENT_LIST_DIR}/Install.cmake)
elseif(NOT movenext_is_top_level)
    # Built only if something links it: AVR has the iterators, but could not compile this.
    set_target_properties(movenext PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
