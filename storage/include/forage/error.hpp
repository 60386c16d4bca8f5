#pragma once

#include <boost/describe.hpp>
#include <cstdint>
#include <expected>
#include <string>

namespace forage {

enum class Code : std::uint8_t {
  invalid,       ///< The request or the file is wrong; nothing changed.
  not_found,     ///< No such database, file, graph, collection or specimen.
  too_large,     ///< Past a stated limit.
  busy,          ///< Held by another process, or a queue is full; try again.
  unauthorized,  ///< The daemon wants a token, or another one.
  unavailable,   ///< The daemon cannot be reached, or a deadline passed.
  corrupt,       ///< Stored data failed a checksum or a consistency check.
  io,            ///< The operating system refused a read or a write.
};
BOOST_DESCRIBE_ENUM(Code, invalid, not_found, too_large, busy, unauthorized, unavailable, corrupt,
                    io)

struct Error {
  Code code = Code::invalid;
  std::string message{};  ///< Names the cause and the way out.
};
BOOST_DESCRIBE_STRUCT(Error, (), (code, message))

template <class T>
using Result = std::expected<T, Error>;

}  // namespace forage
