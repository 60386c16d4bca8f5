#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "engine/knn/page.hpp"

namespace forage::knn {

/// One collection at one moment, as the algorithms see it. Safe to share between threads.
class Collection {
 public:
  virtual ~Collection() = default;

  [[nodiscard]] virtual Form form() const = 0;

  /// Every slot is below this. Those of forgotten specimens are empty.
  [[nodiscard]] virtual Slot slots() const = 0;

  [[nodiscard]] virtual std::optional<Slot> find(std::string_view id) const = 0;
  [[nodiscard]] virtual Specimen specimen(Slot slot) const = 0;

  /// May be read anew on each call, so hold few at a time: the whole need not fit in memory.
  [[nodiscard]] virtual std::shared_ptr<const Page> page(std::size_t number,
                                                         const Geometry& geometry) const = 0;

  [[nodiscard]] std::size_t pages() const {
    return (std::size_t{slots()} + Page::slots(form()) - 1) / Page::slots(form());
  }
};

/// A collection under one metric, and the threads that may work on it.
struct Space {
  Space(const Collection& specimens, std::optional<Metric> metric, unsigned thread_limit)
      : collection(&specimens), geometry(specimens.form(), metric), threads(thread_limit) {}

  [[nodiscard]] std::shared_ptr<const Page> page(std::size_t number) const {
    return collection->page(number, geometry);
  }

  const Collection* collection;
  Geometry geometry;
  unsigned threads;
};

}  // namespace forage::knn
