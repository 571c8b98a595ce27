# The install rules and the archive. Installed files find each other by relative paths, so the tree can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(movenext_package_source ${CMAKE_CURRENT_LIST_DIR}/package)
set(movenext_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/movenext)

install(TARGETS movenext movenext_iterators movenext_save movenext_trace EXPORT movenextTargets
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/movenext DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_SOURCE_DIR}/tools/gdb/movenext_printers.py DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/movenext)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/movenext)

install(EXPORT movenextTargets NAMESPACE movenext:: DESTINATION ${movenext_package_dir})
# A release keeps what earlier ones offered, before 1.0 too, so it answers a request for any of them.
# The headers serve any target. Config.cmake checks the pointer size for those who link the scheduler.
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/movenextConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
file(RELATIVE_PATH movenext_package_to_bin ${CMAKE_INSTALL_FULL_LIBDIR}/cmake/movenext ${CMAKE_INSTALL_FULL_BINDIR})
configure_file(${movenext_package_source}/Config.cmake ${PROJECT_BINARY_DIR}/package/movenextConfig.cmake @ONLY)
install(FILES ${movenext_package_source}/Dependencies.cmake ${movenext_package_source}/Permissive.cmake
              ${movenext_package_source}/Hoist.cmake
              ${PROJECT_BINARY_DIR}/package/movenextConfig.cmake
              ${PROJECT_BINARY_DIR}/package/movenextConfigVersion.cmake
        DESTINATION ${movenext_package_dir})

file(RELATIVE_PATH movenext_pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(movenext_pc_libraries -lmovenext)
if(movenext_has_saves)
    string(PREPEND movenext_pc_libraries "-lmovenext_save ")
endif()
configure_file(${movenext_package_source}/movenext.pc.in ${PROJECT_BINARY_DIR}/package/movenext.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/movenext.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(movenext_is_top_level)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_SOURCE_GENERATOR TGZ)
    set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build/")
    set(CPACK_VERBATIM_VARIABLES ON)
    include(CPack)
endif()
