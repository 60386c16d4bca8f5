#pragma once

#include <cstdint>

#include "storage/format/block.hpp"

namespace forage::storage {

/// One change to one edge of a row.
struct Edit {
  enum class Action : std::uint8_t {
    add,     ///< To the weight. The later time stays.
    set,     ///< The weight. The later time stays.
    copy,    ///< Weight and time, as the other direction has them.
    remove,  ///< If it is there.
  };

  NodeId node = 0;
  NodeId neighbor = 0;
  double weight = 1;
  Seconds time : 56 = undated;
  Action action : 8 = Action::set;

  [[nodiscard]] std::uint64_t key() const { return std::uint64_t{node} << 32 | neighbor; }
};

/// How a draft's edits of a user's item meet an edge that is already stored.
enum class Overlap : std::uint8_t {
  accumulate,    ///< They apply on top of it.
  replace,       ///< They apply to nothing, and the result takes its place.
  refuse,        ///< Likewise, but the result must be the same as it.
  refuse_users,  ///< Moreover, a user who has edges must end with exactly those.
};

}  // namespace forage::storage
