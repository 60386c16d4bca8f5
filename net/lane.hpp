#pragma once

#include <cstdint>

#include "forage/service.hpp"

namespace forage::net {

/// Kinds of work that must not wait for one another.
enum class Lane : std::uint8_t {
  query,   ///< Ends within milliseconds.
  write,   ///< Waits for the disk.
  slow,    ///< May take minutes.
  import,  ///< Lasts as long as its client sends rows.
  rows,    ///< Waits for an import to take rows, or to end.
};

[[nodiscard]] Lane lane_of(const Request& request);

}  // namespace forage::net
