# The two libraries that MoveNext reads. Both are headers alone, so the host's copies serve any target.

# Gives `target` the folder that holds `header`. `variable` caches the include folder; further arguments are hints.
function(movenext_use_headers target header variable found)
    get_filename_component(library ${header} DIRECTORY)
    find_path(${variable} ${header} HINTS ${ARGN} PATH_SUFFIXES include DOC "The folder that holds ${library}")
    find_path(${variable} ${header} HINTS ${ARGN} PATHS /usr /usr/local /opt/homebrew PATH_SUFFIXES include
              NO_CMAKE_FIND_ROOT_PATH)
    set(folder ${${variable}})
    if(NOT EXISTS "${folder}/${header}")
        set(${found} FALSE PARENT_SCOPE)
        return()
    endif()
    set(${found} TRUE PARENT_SCOPE)

    # The host's other headers would break a cross compiler, so it gets a copy of these alone.
    if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
        get_filename_component(source ${folder}/${library} REALPATH)
        string(MAKE_C_IDENTIFIER ${library} name)
        set(folder ${CMAKE_CURRENT_BINARY_DIR}/movenext-headers/${name})
        file(COPY ${source}/ DESTINATION ${folder}/${library} NO_SOURCE_PERMISSIONS)
        set_property(TARGET ${target} APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${folder}>)
        set_property(TARGET ${target} APPEND PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${folder}>)
    endif()
endfunction()

# These two set `problem` to what the user must do, or to nothing.

function(movenext_use_boost_preprocessor target problem)
    movenext_use_headers(${target} boost/preprocessor/cat.hpp MOVENEXT_BOOST_INCLUDE_DIR found
                         ${Boost_INCLUDE_DIR} ${Boost_ROOT} ${BOOST_ROOT} ENV BOOST_ROOT)
    set(text "")
    if(NOT found)
        string(CONCAT text "MoveNext needs Boost.Preprocessor (Debian: libboost-dev). "
                           "Install it, or set MOVENEXT_BOOST_INCLUDE_DIR to the folder that holds boost/.")
    endif()
    set(${problem} "${text}" PARENT_SCOPE)
endfunction()

function(movenext_use_json target problem)
    set(found TRUE)
    if(TARGET nlohmann_json::nlohmann_json)  # the user's own, since two versions must not meet in one program
        set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
                     $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
    else()
        movenext_use_headers(${target} nlohmann/json.hpp MOVENEXT_JSON_INCLUDE_DIR found)
    endif()
    set(text "")
    if(NOT found)
        string(CONCAT text "MoveNext's save.hpp and trace.hpp need nlohmann/json (Debian: nlohmann-json3-dev). "
                           "Install it, or set MOVENEXT_JSON_INCLUDE_DIR to the folder that holds nlohmann/.")
    endif()
    set(${problem} "${text}" PARENT_SCOPE)
endfunction()
