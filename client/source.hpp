#pragma once

#include <format>
#include <random>
#include <string>

namespace forage::client {

/// A `source` that no other writer uses, under which a write can be sent twice and land once.
inline std::string random_source() {
  std::random_device random;
  return std::format("client/{:08x}{:08x}{:08x}", random(), random(), random());
}

}  // namespace forage::client
