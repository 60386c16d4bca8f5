add_library(forage_engine validation.cpp)
add_library(Forage::engine ALIAS forage_engine)

file(GLOB public_headers CONFIGURE_DEPENDS include/forage/*.hpp)
target_sources(forage_engine PUBLIC FILE_SET HEADERS BASE_DIRS include FILES ${public_headers})
target_link_libraries(forage_engine PUBLIC forage_storage PRIVATE Threads::Threads)

add_subdirectory(files)
add_subdirectory(json)
add_subdirectory(knn)
add_subdirectory(text)
