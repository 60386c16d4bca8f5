# The file readers need the parser, but an embedding program has no use for the codec.
target_sources(forage_engine PRIVATE document.cpp)
target_link_libraries(forage_engine PRIVATE $<BUILD_LOCAL_INTERFACE:nlohmann_json::nlohmann_json>)

add_library(forage_json read.cpp write.cpp)
target_link_libraries(forage_json PUBLIC forage_engine)
