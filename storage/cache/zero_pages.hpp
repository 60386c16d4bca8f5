#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

namespace forage::storage {

struct ReleasePages {
  std::size_t bytes = 0;
  void operator()(void* pages) const;
};
[[nodiscard]] std::unique_ptr<void, ReleasePages> zero_pages(std::size_t bytes);

/// A table with an element for each node. It starts as zeros, and takes memory only where written.
template <class T>
  requires std::is_trivially_copyable_v<T>
class ZeroPages {
 public:
  explicit ZeroPages(std::size_t size = 0) : pages_(zero_pages(size * sizeof(T))), size_(size) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] T* data() const { return static_cast<T*>(pages_.get()); }
  T& operator[](std::size_t index) const { return std::span(data(), size_)[index]; }

 private:
  std::unique_ptr<void, ReleasePages> pages_;
  std::size_t size_;
};

}  // namespace forage::storage
