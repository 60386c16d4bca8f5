#pragma once

#include <cstdint>
#include <vector>

#include "forage/service.hpp"

namespace forage::test {

/// One of each operation's requests, or answers, with every field drawn at random. Their types are
/// right; their values mean nothing.
[[nodiscard]] std::vector<Request> sample_requests(std::uint64_t seed);
[[nodiscard]] std::vector<Answer> sample_answers(std::uint64_t seed);

}  // namespace forage::test
