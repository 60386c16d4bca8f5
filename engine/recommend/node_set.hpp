#pragma once

#include <cstdint>
#include <vector>

#include "storage/cache/zero_pages.hpp"
#include "storage/ids.hpp"

namespace forage {

/// A bit for each node. Clearing costs only what was used.
template <class Id>
class NodeSet {
 public:
  /// Empties it, for nodes numbered below `capacity`.
  NodeSet& reset(NodeId capacity) {
    for (const NodeId word : used_words_) words_[word] = 0;
    used_words_.clear();
    if (words_.size() <= capacity / 64)
      words_ = storage::ZeroPages<std::uint64_t>(capacity / 64 + 1);
    return *this;
  }

  void insert(Id id) {
    std::uint64_t& word = words_[number(id) / 64];
    if (word == 0) used_words_.push_back(number(id) / 64);
    word |= std::uint64_t{1} << (number(id) % 64);
  }
  void insert_range(const auto& ids) {
    for (const Id id : ids) insert(id);
  }

  [[nodiscard]] bool contains(Id id) const {
    return (words_[number(id) / 64] >> (number(id) % 64) & 1) != 0;
  }

 private:
  storage::ZeroPages<std::uint64_t> words_;
  std::vector<NodeId> used_words_;
};

}  // namespace forage
