#include "engine/collections/triangle.hpp"

#include <algorithm>
#include <cmath>

namespace forage::collections {
namespace {

/// Tables are often computed in single precision, and each half on its own.
constexpr double tolerance = 1e-6;

}  // namespace

Triangle::Triangle(std::vector<bool> present, std::function<std::string(Slot)> name,
                   const std::filesystem::path& scratch_directory, std::uint64_t memory_bytes)
    : present_(std::move(present)),
      name_(std::move(name)),
      memory_bytes_(std::min<std::uint64_t>(memory_bytes, 16U << 20U)),
      rows_(scratch_directory) {}

void Triangle::give(Slot slot, std::span<const double> row) {
  const double largest =
      std::ranges::fold_left(row, 0.0, [](double a, double b) { return b > a ? b : a; });
  if (row[slot] > tolerance * largest) {
    fail(Code::invalid,
         "the distance from {} to itself is {}, not 0; similarities must be turned into distances",
         quote(name_(slot)), row[slot]);
  }
  given_.push_back(slot);
  rows_.append({reinterpret_cast<const char*>(row.data()), row.size_bytes()});
}

void Triangle::read(std::size_t nth, Slot first, std::size_t count,
                    std::vector<double>& out) const {
  if (count == 0) return;
  const std::uint64_t begin = (nth * present_.size() + first) * sizeof(double);
  const std::size_t bytes = count * sizeof(double);
  out.resize(out.size() + count);
  storage::Spool::Reader(rows_, begin, begin + bytes, bytes)
      .take(bytes)
      .copy(reinterpret_cast<char*>(&out[out.size() - count]), bytes);
}

void Triangle::load_strip(Slot first) {
  strip_first_ = first;
  strip_width_ = std::clamp<std::size_t>(memory_bytes_ / sizeof(double) / (given_.size() + 1), 1,
                                         present_.size() - first);
  strip_.clear();
  strip_.reserve(given_.size() * strip_width_);
  for (std::size_t nth = 0; nth < given_.size(); ++nth) read(nth, first, strip_width_, strip_);
}

double Triangle::agreed(Slot row, Slot column, double forth, double back) const {
  if (std::isnan(forth)) return back;
  if (std::isnan(back)) return forth;
  if (std::abs(forth - back) > tolerance * std::max(forth, back)) {
    fail(Code::invalid, "the distances are not symmetric: {0} to {1} is {2}, but {1} to {0} is {3}",
         quote(name_(row)), quote(name_(column)), forth, back);
  }
  return (forth + back) / 2;
}

void Triangle::complete(Slot slot, std::vector<double>& stored) {
  if (slot >= strip_first_ + strip_width_) load_strip(slot);
  const auto earlier =
      static_cast<std::size_t>(std::ranges::lower_bound(given_, slot) - given_.begin());
  std::vector<double> row;
  if (earlier < given_.size() && given_[earlier] == slot) read(earlier, 0, slot, row);
  row.resize(slot, missing);
  for (std::size_t nth = 0; nth < earlier; ++nth) {
    const Slot column = given_[nth];
    row[column] =
        agreed(slot, column, row[column], strip_[nth * strip_width_ + slot - strip_first_]);
  }

  stored.resize(slot, missing);
  for (Slot column = 0; column < slot; ++column) {
    if (!std::isnan(row[column])) stored[column] = row[column];
    if (!present_[column]) stored[column] = 0;
    if (std::isnan(stored[column])) {
      fail(Code::invalid, "the distance between {} and {} is missing", quote(name_(slot)),
           quote(name_(column)));
    }
  }
}

}  // namespace forage::collections
