#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "net/buffer.hpp"
#include "net/wire/messages.hpp"

// A frame is one message in Cap'n Proto's standard stream form: a segment table, then the segments.
namespace forage::net {

inline constexpr std::size_t call_bytes = 64 << 20;
inline constexpr std::size_t reply_bytes = 256 << 20;

/// Consumes the first frame if all of it has arrived. Fails as soon as its table shows that it is
/// malformed or longer than `limit`.
[[nodiscard]] std::optional<std::string_view> take_frame(Buffer& input, std::size_t limit);

/// Both fail with `invalid` or `too_large`, and leave the id in the message if they got that far.
void decode(std::string_view frame, Call& call);
void decode(std::string_view frame, Reply& reply);

/// Both append a whole frame, or fail and append nothing.
void encode(const Call& call, Buffer& output);
void encode(const Reply& reply, Buffer& output);

}  // namespace forage::net
