#pragma once

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>

namespace forage::storage {

class Snapshot;

/// Something that the cache holds. Readers use it without locks, so its content never changes.
class Cached {
 public:
  Cached() = default;
  Cached(const Cached&) = delete;
  Cached& operator=(const Cached&) = delete;
  virtual ~Cached() = default;

  /// It is no longer what the cache holds for its node, though queries may still be using it.
  /// `snapshot` is one that agrees with it.
  virtual void detach(const std::shared_ptr<const Snapshot>& /*snapshot*/) {}

  /// Makes a T that is followed by `trailing_bytes` of its own: one allocation, one cache miss.
  template <class T>
  static std::unique_ptr<T> make(std::size_t trailing_bytes, auto&&... arguments) {
    constexpr std::size_t bookkeeping_bytes = 24;  // The allocator's, and a place in the clock.
    void* memory = Cached::operator new(sizeof(T) + trailing_bytes);
    std::unique_ptr<T> made(::new (memory) T(std::forward<decltype(arguments)>(arguments)...));
    made->bytes += sizeof(T) + trailing_bytes + bookkeeping_bytes;
    return made;
  }
  // Unsized, since the size is not the type's.
  static void* operator new(std::size_t size);
  static void operator delete(void* memory) { ::operator delete(memory); }

  std::uint64_t bytes = 0;  ///< What it costs the budget. Guarded by the cache's mutex.

 protected:
  /// The bytes after `self`, as an array.
  template <class Element, class Self>
  static auto* trailing(Self* self) {
    using Qualified = std::conditional_t<std::is_const_v<Self>, const Element, Element>;
    return reinterpret_cast<Qualified*>(self + 1);
  }
};

/// A pointer to something Cached, with enough beside it that a walk can choose an element without
/// first reading the object's header: a count in the top 16 bits, and flags in the bottom three.
class Handle {
 public:
  Handle() = default;
  explicit Handle(std::uint64_t bits) : bits_(bits) {}
  Handle(const Cached* object, std::uint16_t count, bool is_tower = false)
      : bits_(std::bit_cast<std::uint64_t>(object) | std::uint64_t{count} << count_shift |
              (is_tower ? tower_flag : 0)) {}

  explicit operator bool() const { return (bits_ & address_mask) != 0; }
  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(std::bit_cast<Cached*>(bits_ & address_mask));
  }
  [[nodiscard]] std::uint32_t count() const { return bits_ >> count_shift; }
  [[nodiscard]] bool is_tower() const { return (bits_ & tower_flag) != 0; }
  [[nodiscard]] std::uint64_t bits() const { return bits_; }

 private:
  static constexpr unsigned count_shift = 48;
  static constexpr std::uint64_t tower_flag = 4;
  static constexpr std::uint64_t address_mask = (std::uint64_t{1} << count_shift) - 8;

  std::uint64_t bits_ = 0;
};

/// A node's place in one of the cache's tables; all zeros is empty. Only use() may be called
/// without the cache's mutex.
class Slot {
 public:
  /// What is here, if anything. Writes only when eviction has cleared the mark of use.
  Handle use() {
    const Handle handle(word().load(std::memory_order_acquire));
    if ((handle.bits() & used_flag) == 0 && handle) [[unlikely]] {
      word().fetch_or(used_flag, std::memory_order_relaxed);
    }
    return handle;
  }

  Handle peek() { return Handle(word().load(std::memory_order_relaxed)); }

  /// Whether the eviction clock has this slot; it stays there even if emptied.
  bool is_listed() { return (peek().bits() & listed_flag) != 0; }

  /// Puts `handle` in a listed slot.
  void fill(Handle handle) { word().store(handle.bits() | listed_flag, std::memory_order_release); }
  void unlist() { word().store(0, std::memory_order_relaxed); }

  /// Whether it was used since the last call.
  bool take_mark() {
    return (word().fetch_and(~used_flag, std::memory_order_relaxed) & used_flag) != 0;
  }

 private:
  static constexpr std::uint64_t used_flag = 1;
  static constexpr std::uint64_t listed_flag = 2;

  std::atomic_ref<std::uint64_t> word() { return std::atomic_ref(bits_); }

  std::uint64_t bits_;
};

}  // namespace forage::storage
