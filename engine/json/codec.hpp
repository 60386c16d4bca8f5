#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "forage/service.hpp"

// The JSON form of every operation. The templates that derive it from the structs are compiled
// once, behind these functions.
namespace forage::json {

/// Where requests go that do not say.
struct Scope {
  std::optional<std::string> graph{};
  std::optional<std::string> collection{};
};

/// Reads `{"op":…}`, where a change's name means a write of that one change. Given `op`, the text
/// need not name it and may not name another. Checks names and types; the engine checks values.
[[nodiscard]] Result<Request> read_request(std::string_view text, std::string_view op = {},
                                           const Scope& scope = {});

/// Reads a saved answer to `validate`.
[[nodiscard]] Result<Validation> read_validation(std::string_view text);

// Each is one line, with no line break at its end.
[[nodiscard]] std::string write(const Request& request);
[[nodiscard]] std::string write(const Change& change);
[[nodiscard]] std::string write(const Answer& answer);
[[nodiscard]] std::string write(const Imported& imported);
[[nodiscard]] std::string write(const Error& error);  ///< `{"error":{"code":…,"message":…}}`

/// Appends a change's fields to an open object, without "do" and without a specimen's empty ones.
void append_row(std::string& out, const Change& change);

enum class Kind : std::uint8_t {
  boolean,
  integer,
  number,
  text,
  choice,
  time,
  duration,
  seed,
  other,  ///< A struct, a map or a list of lists.
};

struct Field {
  std::string name{};
  Kind kind = Kind::other;
  bool list = false;  ///< Of `kind`.
  std::vector<std::string> choices{};
  std::string default_value{};  ///< As JSON; empty if there is none.
};

struct Operation {
  std::string name{};
  std::vector<Field> fields{};
  bool is_change = false;  ///< Its fields end with those of the batch around it.
};

/// Every `op` that read_request() knows: the requests, then the changes.
[[nodiscard]] std::span<const Operation> operations();

}  // namespace forage::json
