find_package(CapnProto 0.9 CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
# Linked through pkg-config, since its CMake package would make users of ours enable C.
pkg_check_modules(capnp REQUIRED IMPORTED_TARGET capnp)

# The published schema imports nothing, so that any language can load it as it is.
file(READ forage.capnp schema)
file(CONFIGURE OUTPUT forage.capnp CONTENT [[@schema@
$import "/capnp/c++.capnp".namespace("forage::schema");
]] @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS forage.capnp)
set(CAPNPC_SRC_PREFIX ${CMAKE_CURRENT_BINARY_DIR})
capnp_generate_cpp(schema_sources schema_headers ${CMAKE_CURRENT_BINARY_DIR}/forage.capnp)
set(capnp_sources wire/decode.cpp wire/encode.cpp wire/slots.cpp ${schema_sources})
set_source_files_properties(
  ${capnp_sources} PROPERTIES COMPILE_OPTIONS
                              "-include;${CMAKE_CURRENT_SOURCE_DIR}/wire/kj_comparisons.hpp")

# What both ends of a connection need.
add_library(forage_wire address.cpp buffer.cpp lane.cpp stream.cpp ${capnp_sources})
target_include_directories(forage_wire SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(forage_wire PUBLIC forage_engine PRIVATE PkgConfig::capnp OpenSSL::SSL)

add_library(forage_server server/dispatcher.cpp server/http_session.cpp server/metrics.cpp
                          server/server.cpp server/wire_session.cpp)
target_link_libraries(forage_server PUBLIC forage_wire PRIVATE forage_json OpenSSL::Crypto Threads::Threads)

# Replicas. Without libnats everything still builds, and opening a log says what is missing.
pkg_check_modules(nats IMPORTED_TARGET libnats)
add_library(forage_log log/follower.cpp)
target_link_libraries(forage_log PUBLIC forage_json PRIVATE forage_wire)
if(nats_FOUND)
  target_sources(forage_log PRIVATE log/jetstream.cpp log/nats.cpp)
  target_link_libraries(forage_log PRIVATE PkgConfig::nats)
else()
  target_sources(forage_log PRIVATE log/without_nats.cpp)
endif()
