add_library(
  forage_engine
  admin.cpp
  database.cpp
  engine.cpp
  validation.cpp
  writer.cpp
  evaluate/evaluate.cpp
  evaluate/exam.cpp
  evaluate/nelder_mead.cpp
  evaluate/tune.cpp
  graph/drafting.cpp
  graph/export.cpp
  graph/import.cpp
  graph/show.cpp
  neighborhood/electorate.cpp
  neighborhood/nearest_within.cpp
  neighborhood/spread.cpp
  neighborhood/tanimoto.cpp
  recommend/credits.cpp
  recommend/popular.cpp
  recommend/query.cpp
  recommend/recommend.cpp
  recommend/selection.cpp
  walk/circle.cpp
  walk/ranks.cpp
  walk/walker.cpp)
add_library(Forage::engine ALIAS forage_engine)

file(GLOB public_headers CONFIGURE_DEPENDS include/forage/*.hpp)
target_sources(forage_engine PUBLIC FILE_SET HEADERS BASE_DIRS include FILES ${public_headers})
target_link_libraries(forage_engine PUBLIC forage_storage PRIVATE Threads::Threads)

add_subdirectory(collections)
add_subdirectory(files)
add_subdirectory(json)
add_subdirectory(knn)
add_subdirectory(text)
