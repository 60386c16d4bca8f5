#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "storage/descriptor.hpp"

namespace forage::storage {

/// Bytes that are written once and read back: in memory while they are few, and then in a file
/// that has no name, so that no crash leaves it behind.
class Spool {
 public:
  /// `directory` must outlive the spool.
  explicit Spool(const std::filesystem::path& directory) : directory_(&directory) {}

  void append(std::string_view bytes) {
    tail_ += bytes;
    if (tail_.size() >= buffer_bytes) spill();
  }
  template <class T>
    requires std::is_trivially_copyable_v<T>
  void push(const T& value) {
    append({reinterpret_cast<const char*>(&value), sizeof value});
  }

  [[nodiscard]] std::uint64_t size() const { return file_bytes_ + tail_.size(); }

  /// Reads a stretch of a spool that is no longer being written.
  class Reader {
   public:
    explicit Reader(const Spool& spool) : Reader(spool, 0, spool.size(), buffer_bytes) {}
    Reader(const Spool& spool, std::uint64_t begin, std::uint64_t end, std::size_t stride)
        : spool_(&spool), next_(begin), end_(end), stride_(stride) {}

    [[nodiscard]] bool done() const { return next_ == end_ && taken_ == buffer_.size(); }

    /// Valid until the next call.
    std::string_view take(std::size_t count) {
      if (buffer_.size() - taken_ < count) refill(count);
      return {buffer_.data() + std::exchange(taken_, taken_ + count), count};
    }
    template <class T>
    T pop() {
      T value;
      const std::string_view bytes = take(sizeof value);
      std::memcpy(&value, bytes.data(), bytes.size());
      return value;
    }

   private:
    void refill(std::size_t count);

    const Spool* spool_;
    std::uint64_t next_;
    std::uint64_t end_;
    std::size_t stride_;
    std::string buffer_;
    std::size_t taken_ = 0;
  };

 private:
  static constexpr std::size_t buffer_bytes = 256 << 10;

  void spill();
  void read(std::uint64_t offset, std::span<char> out) const;

  const std::filesystem::path* directory_;
  std::unique_ptr<Descriptor> file_;
  std::uint64_t file_bytes_ = 0;
  std::string tail_;
};

}  // namespace forage::storage
