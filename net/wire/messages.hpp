#pragma once

#include <boost/describe.hpp>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "forage/service.hpp"

// The envelopes of forage.capnp.
namespace forage::net {

/// Raise it when a request gains a field, which an older daemon would silently ignore.
inline constexpr std::uint32_t protocol_version = 1;

struct Hello {
  std::uint32_t version = 0;
  std::optional<std::string> token{};
};
BOOST_DESCRIBE_STRUCT(Hello, (), (version, token))

struct ImportRows {
  std::vector<Change> rows{};
};
BOOST_DESCRIBE_STRUCT(ImportRows, (), (rows))

struct ImportEnd {};
BOOST_DESCRIBE_STRUCT(ImportEnd, (), ())

struct Accepted {};
BOOST_DESCRIBE_STRUCT(Accepted, (), ())

struct Call {
  using Body = std::variant<Hello, Request, Import, ImportRows, ImportEnd>;

  std::uint64_t id = 0;
  std::uint32_t timeout_ms = 0;
  Body body{};
};
BOOST_DESCRIBE_STRUCT(Call, (), (id, timeout_ms, body))

struct Reply {
  using Body = std::variant<Error, Hello, Answer, Accepted, Imported>;

  std::uint64_t id = 0;
  Body body{};
};
BOOST_DESCRIBE_STRUCT(Reply, (), (id, body))

}  // namespace forage::net
