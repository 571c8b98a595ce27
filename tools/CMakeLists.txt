# movenext-lower. Unlike the library it is C++17, and needs a POSIX system.
set(llvm_prefixes /usr/lib/llvm-19 /opt/homebrew/opt/llvm /usr/local/opt/llvm)
find_path(MOVENEXT_LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${llvm_prefixes} PATH_SUFFIXES include)
find_library(MOVENEXT_LIBCLANG NAMES clang HINTS ${llvm_prefixes} PATH_SUFFIXES lib)
find_program(MOVENEXT_CLANG_FORMAT NAMES clang-format-19 clang-format HINTS ${llvm_prefixes} PATH_SUFFIXES bin)
if(NOT MOVENEXT_LIBCLANG_INCLUDE_DIR OR NOT MOVENEXT_LIBCLANG OR NOT MOVENEXT_CLANG_FORMAT)
    message(FATAL_ERROR "movenext-lower needs libclang and clang-format 19 (Debian: libclang-19-dev clang-format-19).")
endif()
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# The page is compiled in as one string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS study/page/page.html study/page/page.css)
file(READ study/page/page.css style)
set(script "")
foreach(part base listings graph story family stepper start)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS study/page/${part}.js)
    file(READ study/page/${part}.js text)
    string(APPEND script "${text}\n")
endforeach()
file(READ study/page/page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/page.new "R\"page(${page})page\"\n")
configure_file(${CMAKE_CURRENT_BINARY_DIR}/page.new page.inc COPYONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp common/*.cpp lower/*.cpp check/*.cpp fix/*.cpp study/*.cpp)
# A fixed source is replaced as a save is.
set(file_source ${PROJECT_SOURCE_DIR}/src/save/file.cpp)
set_source_files_properties(${file_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_executable(movenext-lower ${sources} ${file_source})
movenext_strict(movenext-lower)
# Compiling the files in batches takes less than half the time.
option(MOVENEXT_BATCH_TOOLS "Compile movenext-lower's files in batches" ON)
set_target_properties(movenext-lower PROPERTIES UNITY_BUILD ${MOVENEXT_BATCH_TOOLS} UNITY_BUILD_BATCH_SIZE 13)
target_compile_options(movenext-lower PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
set_target_properties(movenext-lower PROPERTIES CXX_STANDARD 17 RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>
                                                INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(movenext-lower SYSTEM PRIVATE ${MOVENEXT_LIBCLANG_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(movenext-lower PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(movenext-lower PRIVATE movenext::iterators ${MOVENEXT_LIBCLANG} CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(movenext-lower PRIVATE
    MOVENEXT_CLANG_FORMAT="${MOVENEXT_CLANG_FORMAT}"
    MOVENEXT_INCLUDE_DIR="${PROJECT_SOURCE_DIR}/include"
    MOVENEXT_INSTALLED_INCLUDE_DIR="${CMAKE_INSTALL_PREFIX}/include"
    MOVENEXT_BOOST_INCLUDE_DIR="${MOVENEXT_BOOST_INCLUDE_DIR}")
install(TARGETS movenext-lower)

# ./dev study builds the lessons. This gives the linter their flags.
file(GLOB lessons CONFIGURE_DEPENDS study/lessons/*.cpp)
add_library(study_lessons OBJECT EXCLUDE_FROM_ALL ${lessons})
target_link_libraries(study_lessons PRIVATE movenext::movenext)
movenext_strict(study_lessons)
