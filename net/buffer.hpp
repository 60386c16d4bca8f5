#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace forage::net {

/// The bytes that large buffers may still take between them.
using Allowance = std::atomic<std::ptrdiff_t>;

/// Bytes in transit: added at the back, consumed at the front. The front is aligned to a word for
/// as long as whole words are consumed.
class Buffer {
 public:
  /// Up to this capacity, a buffer takes nothing from its allowance.
  static constexpr std::size_t free_bytes = 64 << 10;

  explicit Buffer(Allowance* allowance = nullptr) : allowance_(allowance) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  [[nodiscard]] std::string_view bytes() const { return {memory_.get() + begin_, size()}; }
  [[nodiscard]] std::size_t size() const { return end_ - begin_; }
  [[nodiscard]] bool empty() const { return begin_ == end_; }
  [[nodiscard]] Allowance* allowance() const { return allowance_; }

  /// Room at the back, to fill and then commit(). Fails with `busy` if the allowance is spent.
  [[nodiscard]] std::span<char> room(std::size_t at_least = 1);
  void commit(std::size_t bytes) { end_ += bytes; }
  void truncate(std::size_t size) { end_ = begin_ + size; }
  void append(std::string_view text);

  /// The consumed bytes stay readable until the next call that is not const.
  void consume(std::size_t bytes) { begin_ += bytes; }

  /// Gives a large buffer's memory back if it holds little.
  void trim();

 private:
  void reallocate(std::size_t capacity);

  Allowance* allowance_;
  std::unique_ptr<char[]> memory_;  // NOLINT(modernize-avoid-c-arrays): left uninitialised
  std::size_t capacity_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace forage::net
