#include "storage/format/fingerprint.hpp"

#include <sodium.h>

#include <algorithm>
#include <cstring>

#include "storage/failure.hpp"

namespace forage::storage {

std::string Fingerprinter::new_secret() {
  std::string secret(crypto_shorthash_siphashx24_KEYBYTES, '\0');
  if (sodium_init() < 0) fail(Code::io, "the system has no source of random numbers");
  randombytes_buf(secret.data(), secret.size());
  return secret;
}

Fingerprinter::Fingerprinter(std::string_view secret) {
  if (secret.size() != secret_.size()) {
    fail(Code::corrupt, "the key to the database's ids is missing; restore a backup");
  }
  std::ranges::copy(secret, secret_.begin());
}

Fingerprint Fingerprinter::operator()(std::string_view text) const {
  std::array<unsigned char, crypto_shorthash_siphashx24_BYTES> hash{};
  crypto_shorthash_siphashx24(hash.data(), reinterpret_cast<const unsigned char*>(text.data()),
                              text.size(), secret_.data());
  Fingerprint fingerprint;
  std::memcpy(fingerprint.words.data(), hash.data(), sizeof fingerprint.words);
  return fingerprint;
}

}  // namespace forage::storage
