target_sources(forage_engine PRIVATE dates.cpp suggestion.cpp)
