# Defines Forage::engine, and Forage::client where Cap'n Proto and OpenSSL are installed. The
# libraries are static, so their dependencies are found again under the names they were linked by.
include(CMakeFindDependencyMacro)
find_dependency(Boost 1.81 CONFIG)
find_dependency(PkgConfig)
find_dependency(RocksDB 7.8 CONFIG)
find_dependency(Threads)
find_dependency(ZLIB)

block()
  pkg_check_modules(highway QUIET IMPORTED_TARGET libhwy)
  pkg_check_modules(sodium QUIET IMPORTED_TARGET libsodium)
  pkg_check_modules(zstd QUIET IMPORTED_TARGET libzstd)
  # Cap'n Proto's own package would make every user enable the C language.
  pkg_check_modules(capnp QUIET IMPORTED_TARGET capnp)
  find_package(OpenSSL QUIET)
endblock()

foreach(_forage_needs IN ITEMS highway sodium zstd)
  if(NOT TARGET PkgConfig::${_forage_needs})
    set(Forage_FOUND FALSE)
    set(Forage_NOT_FOUND_MESSAGE "pkg-config cannot find the ${_forage_needs} library")
    return()
  endif()
endforeach()
include(${CMAKE_CURRENT_LIST_DIR}/ForageEngine.cmake)

if(TARGET PkgConfig::capnp AND TARGET OpenSSL::SSL)
  include(${CMAKE_CURRENT_LIST_DIR}/ForageClient.cmake)
elseif(Forage_FIND_REQUIRED_client)
  set(Forage_FOUND FALSE)
  set(Forage_NOT_FOUND_MESSAGE "Forage::client needs Cap'n Proto and OpenSSL")
endif()
