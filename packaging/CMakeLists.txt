include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The libraries. The client is exported apart, so that embedding needs no network library.
set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/Forage)
foreach(library IN ITEMS storage engine json wire log client)
  set_target_properties(forage_${library} PROPERTIES EXPORT_NAME ${library})
endforeach()
install(TARGETS forage_storage forage_engine EXPORT ForageEngine FILE_SET HEADERS)
install(TARGETS forage_json forage_wire forage_log forage_client EXPORT ForageClient FILE_SET HEADERS)
install(EXPORT ForageEngine NAMESPACE Forage:: DESTINATION ${package_directory})
install(EXPORT ForageClient NAMESPACE Forage:: DESTINATION ${package_directory})
configure_file(ForageConfig.cmake.in ForageConfig.cmake @ONLY)
write_basic_package_version_file(ForageConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ForageConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/ForageConfigVersion.cmake
        DESTINATION ${package_directory})

foreach(program IN ITEMS forage foraged)
  add_custom_command(
    OUTPUT ${program}.1
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual-page $<TARGET_FILE:${program}> > ${program}.1
    DEPENDS ${program} manual-page)
  add_custom_target(${program}_manual ALL DEPENDS ${program}.1)
  install(TARGETS ${program})
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${program}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
          RENAME ${program})
endforeach()

set(doc_directory ${CMAKE_INSTALL_DATADIR}/doc/forage)
install(FILES ../net/forage.capnp ../tools/daemon/foraged.service
        DESTINATION ${CMAKE_INSTALL_DATADIR}/forage)
install(DIRECTORY ../docs ../examples DESTINATION ${doc_directory} PATTERN .* EXCLUDE)
install(FILES ../README.md ../ARCHITECTURE.md DESTINATION ${doc_directory})
install(FILES ../LICENSE DESTINATION ${doc_directory} RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME forage)
set(CPACK_PACKAGE_CONTACT "The Forage authors" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "The command line, the daemon, and the C++ libraries with their headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What ForageConfig.cmake looks for.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS
       pkg-config libboost1.81-dev librocksdb-dev libsodium-dev libcsv-dev libhwy-dev libzstd-dev
       zlib1g-dev libcapnp-dev libssl-dev libnats-dev)
include(CPack)
