target_sources(
  forage_engine PRIVATE collection_writer.cpp collections.cpp page_cache.cpp records.cpp
                        specimen_draft.cpp stored_collection.cpp triangle.cpp)
