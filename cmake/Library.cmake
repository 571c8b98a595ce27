# movenext::movenext: the headers, and the compiled scheduler.
find_path(MOVENEXT_BOOST_INCLUDE_DIR boost/preprocessor/cat.hpp)
if(NOT MOVENEXT_BOOST_INCLUDE_DIR)
    message(FATAL_ERROR "MoveNext needs Boost.Preprocessor (Debian: libboost-dev). "
                        "Install it, or set MOVENEXT_BOOST_INCLUDE_DIR to the folder that holds boost/.")
endif()

file(GLOB movenext_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.cpp)
add_library(movenext STATIC ${movenext_sources})
add_library(movenext::movenext ALIAS movenext)
target_compile_features(movenext PUBLIC cxx_std_11)
target_include_directories(movenext PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(movenext SYSTEM PUBLIC $<BUILD_INTERFACE:${MOVENEXT_BOOST_INCLUDE_DIR}>)
