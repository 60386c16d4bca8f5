#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <type_traits>

#include "storage/cache/zero_pages.hpp"
#include "storage/format/column.hpp"

namespace forage::storage {

/// A Column in memory: counts, or item weights. Queries read it while the writer sets it.
template <class Id, class Value>
class NodeValues {
  using Bits = std::conditional_t<std::is_same_v<Value, double>, std::uint64_t, std::uint32_t>;

 public:
  /// Nodes are grouped by number, and each group has a ceiling.
  static constexpr NodeId group_nodes = 256;

  /// A plain pointer, which a hot loop keeps in a register.
  class Reader {
   public:
    explicit Reader(Bits* values) : values_(values) {}
    Value operator[](Id id) const { return load(values_[number(id)]); }
    void prefetch(Id id) const { __builtin_prefetch(&values_[number(id)]); }

   private:
    Bits* values_;
  };

  explicit NodeValues(NodeId capacity) : values_(capacity), ceilings_(capacity / group_nodes + 1) {}

  [[nodiscard]] Reader reader() const { return Reader(values_.data()); }
  Value operator[](Id id) const { return load(values_[number(id)]); }

  /// No node of the group has a greater value, which lets a search for the greatest skip it.
  [[nodiscard]] Value ceiling(NodeId group) const { return load(ceilings_[group]); }

  /// Whether every node has always had the default.
  [[nodiscard]] bool is_blank() const { return is_blank_.load(std::memory_order_relaxed); }

  /// From one thread at a time.
  void set(std::span<const Cell> cells) {
    for (const Cell& cell : cells) {
      if (cell.node >= values_.size())
        fail(Code::corrupt, "a column is malformed; restore a backup");
      auto bits = static_cast<Bits>(cell.bits);
      if (bits != 0) is_blank_.store(false, std::memory_order_relaxed);
      Bits& ceiling = ceilings_[cell.node / group_nodes];
      if (load(bits) > load(ceiling))
        std::atomic_ref(ceiling).store(bits, std::memory_order_relaxed);
      std::atomic_ref(values_[cell.node]).store(bits, std::memory_order_relaxed);
    }
  }

 private:
  static Value load(Bits& place) {
    const Bits bits = std::atomic_ref(place).load(std::memory_order_relaxed);
    if constexpr (std::is_same_v<Value, double>) {
      return bits_to_weight(bits);
    } else {
      return bits;
    }
  }

  ZeroPages<Bits> values_;
  ZeroPages<Bits> ceilings_;
  std::atomic<bool> is_blank_ = true;
};

}  // namespace forage::storage
