#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "engine/collections/records.hpp"
#include "storage/write/spool.hpp"

namespace forage::collections {

/// Folds whole rows of distances into the lower triangle that is stored, and checks that they make
/// a table: complete, symmetric, and zero on the diagonal. It transposes a strip at a time, so the
/// table need not fit in memory.
class Triangle {
 public:
  static constexpr double missing = std::numeric_limits<double>::quiet_NaN();

  /// `present` says which slots hold a specimen. `name` gives one's id, for messages.
  Triangle(std::vector<bool> present, std::function<std::string(Slot)> name,
           const std::filesystem::path& scratch_directory, std::uint64_t memory_bytes);

  /// A specimen's distances by slot, some of them `missing`. Give rows in ascending order.
  void give(Slot slot, std::span<const double> row);

  /// Brings a specimen's stored distances up to date. After give(), and in ascending order too.
  void complete(Slot slot, std::vector<double>& stored);

 private:
  /// Appends `count` distances of the nth given row, from slot `first` on.
  void read(std::size_t nth, Slot first, std::size_t count, std::vector<double>& out) const;
  void load_strip(Slot first);
  [[nodiscard]] double agreed(Slot row, Slot column, double forth, double back) const;

  std::vector<bool> present_;
  std::function<std::string(Slot)> name_;
  std::uint64_t memory_bytes_;
  storage::Spool rows_;
  std::vector<Slot> given_;

  // A few columns of the given rows.
  std::vector<double> strip_;
  Slot strip_first_ = 0;
  std::size_t strip_width_ = 0;
};

}  // namespace forage::collections
