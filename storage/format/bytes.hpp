#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "storage/failure.hpp"

namespace forage::storage {

/// A short key of big-endian numbers, so that RocksDB's byte order is their numeric order.
class Key {
 public:
  explicit Key(auto... parts) { (append(parts), ...); }

  operator std::string_view() const { return {bytes_.data(), size_}; }

  /// The 32-bit number that ends `bytes_from_end` bytes before the end of `key`.
  static std::uint32_t number_in(std::string_view key, std::size_t bytes_from_end = 0) {
    std::uint32_t stored = 0;
    key.copy(reinterpret_cast<char*>(&stored), sizeof stored,
             key.size() - bytes_from_end - sizeof stored);
    return std::byteswap(stored);
  }

 private:
  static_assert(std::endian::native == std::endian::little);

  void append(std::unsigned_integral auto part) {
    const auto stored = std::byteswap(part);
    std::memcpy(bytes_.data() + size_, &stored, sizeof stored);
    size_ += sizeof stored;
  }
  template <class Enum>
    requires std::is_enum_v<Enum>
  void append(Enum part) {
    append(std::to_underlying(part));
  }

  std::array<char, 31> bytes_{};
  std::uint8_t size_ = 0;
};

/// Maps small numbers of either sign to small unsigned ones.
constexpr std::uint64_t zigzag(std::int64_t value) {
  return (static_cast<std::uint64_t>(value) << 1) ^ static_cast<std::uint64_t>(value >> 63);
}
constexpr std::int64_t unzigzag(std::uint64_t value) {
  return static_cast<std::int64_t>((value >> 1) ^ -(value & 1));
}

/// Builds a value.
class Encoder {
 public:
  /// LEB128: seven bits a byte, low bits first.
  Encoder& varint(std::uint64_t value) {
    char* next = room(10);
    for (; value >= 0x80; value >>= 7) *next++ = static_cast<char>(value | 0x80);
    *next++ = static_cast<char>(value);
    size_ = next - buffer_.data();
    return *this;
  }
  void byte(std::uint8_t value) { append(&value, 1); }
  Encoder& real(double value) { return append(&value, sizeof value); }

  /// Its length, then its bytes.
  Encoder& text(std::string_view value) {
    return value.empty() ? varint(0) : varint(value.size()).append(value.data(), value.size());
  }

  void clear() { size_ = 0; }
  [[nodiscard]] std::string_view bytes() const { return {buffer_.data(), size_}; }

 private:
  char* room(std::size_t count) {
    if (buffer_.size() < size_ + count) [[unlikely]]
      buffer_.resize(size_ + std::max(size_, count));
    return buffer_.data() + size_;
  }
  Encoder& append(const void* data, std::size_t count) {
    std::memcpy(room(count), data, count);
    size_ += count;
    return *this;
  }

  std::string buffer_;
  std::size_t size_ = 0;
};

/// Reads what an Encoder built, and fails with `corrupt` rather than run off the end.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  template <class T = std::uint64_t>
  T varint() {
    std::uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const std::uint8_t part = byte();
      value |= std::uint64_t{part & 0x7FU} << (shift & 63);
      if (part < 0x80) return static_cast<T>(value);
    }
  }
  std::uint8_t byte() { return static_cast<std::uint8_t>(*take(1)); }
  double real() {
    double value = 0;
    std::memcpy(&value, take(sizeof value), sizeof value);
    return value;
  }

  std::string_view text() {
    const std::size_t size = varint();
    return {take(size), size};
  }

  [[nodiscard]] bool done() const { return rest_.empty(); }

 private:
  const char* take(std::size_t count) {
    if (rest_.size() < count) fail(Code::corrupt, "a stored value is cut short; restore a backup");
    const char* taken = rest_.begin();
    rest_.remove_prefix(count);
    return taken;
  }

  std::string_view rest_;
};

}  // namespace forage::storage
