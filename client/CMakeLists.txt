add_library(forage_client caller.cpp client.cpp link.cpp)
add_library(Forage::client ALIAS forage_client)

target_sources(forage_client PUBLIC FILE_SET HEADERS BASE_DIRS include FILES include/forage/client.hpp)
target_link_libraries(forage_client PUBLIC forage_engine PRIVATE forage_wire)
