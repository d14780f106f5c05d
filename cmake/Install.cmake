# Installs the program, and as wcoreset::wcoreset the libraries that selection needs.
include(CMakePackageConfigHelpers)

set(exported core transport geometry metric coreset)
foreach(module ${exported})
  set_target_properties(wcoreset_${module} PROPERTIES EXPORT_NAME ${module})
  install(TARGETS wcoreset_${module} EXPORT wcoreset)
  install(DIRECTORY include/wcoreset/${module} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/wcoreset)
endforeach()
add_library(wcoreset_library INTERFACE)
target_link_libraries(wcoreset_library INTERFACE wcoreset::coreset)
set_target_properties(wcoreset_library PROPERTIES EXPORT_NAME wcoreset)
install(TARGETS wcoreset_library EXPORT wcoreset)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wcoreset)
install(EXPORT wcoreset NAMESPACE wcoreset:: FILE wcoreset-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(wcoreset-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/wcoreset-config.cmake ${PROJECT_BINARY_DIR}/wcoreset-config-version.cmake
        DESTINATION ${package_folder})

set_target_properties(wcoreset PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS wcoreset)
install(DIRECTORY slurm DESTINATION ${CMAKE_INSTALL_DATADIR}/wcoreset)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md LICENSE TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The wcoreset authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libfmt-dev, libhwy-dev")
include(CPack)
