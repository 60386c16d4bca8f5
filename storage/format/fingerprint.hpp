#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace forage::storage {

/// 96 bits that stand for a text in keys. RocksDB copies keys into its manifest, where erasing
/// cannot reach them; and a fixed size keeps the cost of an id apart from its length.
struct Fingerprint {
  std::array<std::uint32_t, 3> words{};

  friend auto operator<=>(const Fingerprint&, const Fingerprint&) = default;
  friend std::uint64_t hash_value(const Fingerprint& fingerprint) {
    return std::uint64_t{fingerprint.words[0]} << 32 | fingerprint.words[1];
  }
};

/// SipHash under a secret that each database draws for itself, so nobody can choose colliding ids.
/// By chance, a billion ids hold a collision once in 10¹¹ databases.
class Fingerprinter {
 public:
  [[nodiscard]] static std::string new_secret();
  explicit Fingerprinter(std::string_view secret);

  [[nodiscard]] Fingerprint operator()(std::string_view text) const;

 private:
  std::array<unsigned char, 16> secret_{};
};

}  // namespace forage::storage
