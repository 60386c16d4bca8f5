#pragma once

#include <cstdint>
#include <span>

#include "storage/graph_view.hpp"

namespace forage::storage {

/// The items that have a tag, as a bitmap that is cached beside the tag's row: a filter asks about
/// thousands of items a query. Valid until the view lets go.
class TagSet {
 public:
  TagSet(GraphView& graph, TagId tag);

  [[nodiscard]] bool contains(ItemId item) const {
    const NodeId word = number(item) / 64;
    return word < words_.size() && (words_[word] >> (number(item) % 64) & 1) != 0;
  }

 private:
  std::span<const std::uint64_t> words_;
};

}  // namespace forage::storage
