#pragma once

#include <rocksdb/db.h>

#include <vector>

#include "storage/rocks/key_values.hpp"

namespace forage::storage {

struct RocksOptions {
  rocksdb::DBOptions database;
  std::vector<rocksdb::ColumnFamilyDescriptor> families;  ///< In the order of Family.
};

[[nodiscard]] RocksOptions rocksdb_options(const KeyValues::Settings& settings);

}  // namespace forage::storage
