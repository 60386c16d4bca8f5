#include "engine/knn/page.hpp"

#include <algorithm>
#include <bit>

namespace forage::knn {

Slot Page::slots(const Form& form) {
  constexpr Slot fewest = 32;
  constexpr Slot most = 512;
  constexpr Slot values_in_a_megabyte = 1U << 17U;
  if (form.kind == Kind::distances) return fewest;
  return std::clamp(std::bit_floor(values_in_a_megabyte / (form.count * form.axes)), fewest, most);
}

void Page::add(Slot slot, const Specimen& specimen, const Geometry& geometry) {
  const std::size_t begin = values_.size();
  geometry.prepare(specimen, values_);
  if (rows_.empty()) values_.reserve(values_.size() * slots(geometry.form()));
  rows_.emplace_back(slot, specimen.id, specimen.label, begin, values_.size() - begin);
}

void Page::seal(const Geometry& geometry) {
  rows_.shrink_to_fit();
  values_.shrink_to_fit();
  if (geometry.form().kind == Kind::vectors && !rows_.empty()) {
    screen_.emplace(values_, geometry.form().count, *geometry.metric());
  }
}

std::size_t Page::bytes() const {
  std::size_t total = sizeof(Page) + std::span(values_).size_bytes();
  for (const Row& row : rows_) total += sizeof(Row) + row.id.size() + row.label.size();
  return total + (screen_ ? screen_->bytes() : 0);
}

}  // namespace forage::knn
