#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "engine/knn/collection.hpp"
#include "engine/knn/vote.hpp"

namespace forage::knn {

/// Numbers labels as it meets them.
class LabelNames {
 public:
  Label number(const std::string& name) {
    const auto [entry, added] = numbers_.try_emplace(name, static_cast<Label>(names_.size()));
    if (added) names_.push_back(name);
    return entry->second;
  }

  [[nodiscard]] std::span<const std::string> names() const { return names_; }

 private:
  std::map<std::string, Label> numbers_;
  std::vector<std::string> names_;
};

/// Who can vote in a whole collection. It takes 20 bytes a specimen.
struct Census {
  /// Fails if one of `without_labels` is not a label here, since that is probably a typing error.
  Census(const Space& space, std::uint64_t seed, std::span<const std::string> without_labels = {});

  LabelNames labels;
  std::vector<Voter> voters;               ///< By slot; `no_label` for those who cannot.
  std::vector<std::vector<Slot>> members;  ///< By label.
  std::size_t size = 0;
};

/// The failure for a collection in which nobody can vote.
[[noreturn]] void fail_without_voters();

}  // namespace forage::knn
