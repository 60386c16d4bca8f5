#pragma once

#include <cstddef>
#include <string_view>

#include "forage/changes.hpp"

// What makes a request invalid whatever the database holds. Each function fails with a message that
// names `field`, or returns.
namespace forage {

[[nodiscard]] bool is_utf8(std::string_view text);

/// An id, a tag, a label or a name: UTF-8, neither empty nor past the limit.
void validate_id(std::string_view field, std::string_view id);

/// Finite and within the limit.
void validate_weight(std::string_view field, double weight);

void validate_at_most(std::string_view field, std::size_t value, std::size_t limit);

void validate(const Change& change);
void validate(const Batch& batch);

}  // namespace forage
