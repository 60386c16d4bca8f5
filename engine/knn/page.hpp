#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "engine/knn/geometry.hpp"
#include "engine/knn/screen.hpp"

namespace forage::knn {

/// The specimens in a run of slots, prepared for one metric. It is what search reads and what the
/// cache keeps, and it never changes once sealed.
class Page {
 public:
  /// Page n has the slots from n times this on.
  [[nodiscard]] static Slot slots(const Form& form);

  /// In the order of their slots.
  void add(Slot slot, const Specimen& specimen, const Geometry& geometry);
  void seal(const Geometry& geometry);

  struct Row {
    Slot slot;
    std::string id;
    std::string label;
    std::size_t begin;  ///< Of its values.
    std::size_t size;
  };

  [[nodiscard]] std::span<const Row> rows() const { return rows_; }
  [[nodiscard]] Point point(const Row& row) const {
    return {.slot = row.slot, .values = std::span(values_).subspan(row.begin, row.size)};
  }
  /// Only vectors have one.
  [[nodiscard]] const std::optional<Screen>& screen() const { return screen_; }
  [[nodiscard]] std::size_t bytes() const;

 private:
  std::vector<Row> rows_;
  std::vector<double> values_;
  std::optional<Screen> screen_;
};

}  // namespace forage::knn
