# Gives `target` Boost.Preprocessor, or sets `problem` to what the user must do.
function(movenext_use_boost_preprocessor target problem)
    set(${problem} "" PARENT_SCOPE)
    set(header boost/preprocessor/cat.hpp)
    set(hints ${Boost_INCLUDE_DIR} ${Boost_ROOT} ${BOOST_ROOT} ENV BOOST_ROOT)
    find_path(MOVENEXT_BOOST_INCLUDE_DIR ${header} HINTS ${hints} PATH_SUFFIXES include
              DOC "The folder that holds boost/preprocessor")
    # It is macros alone, so the host's copy serves any target.
    find_path(MOVENEXT_BOOST_INCLUDE_DIR ${header} HINTS ${hints} PATHS /usr /usr/local /opt/homebrew
              PATH_SUFFIXES include NO_CMAKE_FIND_ROOT_PATH)
    set(folder ${MOVENEXT_BOOST_INCLUDE_DIR})
    if(NOT EXISTS "${folder}/${header}")
        string(CONCAT text "MoveNext needs Boost.Preprocessor (Debian: libboost-dev). "
                           "Install it, or set MOVENEXT_BOOST_INCLUDE_DIR to the folder that holds boost/.")
        set(${problem} "${text}" PARENT_SCOPE)
        return()
    endif()

    # The host's other headers would break a cross compiler, so it gets a copy of these alone.
    if(NOT folder IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
        get_filename_component(source ${folder}/boost/preprocessor REALPATH)
        set(folder ${CMAKE_CURRENT_BINARY_DIR}/movenext-boost)
        file(COPY ${source}/ DESTINATION ${folder}/boost/preprocessor NO_SOURCE_PERMISSIONS)
        set_property(TARGET ${target} APPEND PROPERTY INTERFACE_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${folder}>)
        set_property(TARGET ${target} APPEND PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${folder}>)
    endif()
endfunction()
