add_library(forage_client caller.cpp client.cpp link.cpp publish_rows.cpp publisher.cpp)
add_library(Forage::client ALIAS forage_client)

target_sources(forage_client PUBLIC FILE_SET HEADERS BASE_DIRS include FILES include/forage/client.hpp
                                    include/forage/publisher.hpp)
target_link_libraries(forage_client PUBLIC forage_engine PRIVATE forage_log forage_wire)
