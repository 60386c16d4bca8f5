#pragma once

#include <format>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "forage/error.hpp"

namespace forage {

/// How an Error travels inside Forage. It never crosses the public boundary: see attempt().
class Failure : public std::runtime_error {
 public:
  explicit Failure(const Error& error) : std::runtime_error(error.message), code_(error.code) {}

  [[nodiscard]] Error error() const { return {.code = code_, .message = what()}; }

 private:
  Code code_;
};

[[noreturn]] void throw_failure(Code code, std::string_view format, std::format_args arguments);

template <class... Arguments>
[[noreturn]] void fail(Code code, std::format_string<const Arguments&...> format,
                       const Arguments&... arguments) {
  throw_failure(code, format.get(), std::make_format_args(arguments...));
}

/// Fails with `io`, adding the operating system's words for `errno`.
[[noreturn]] void fail_with_errno(std::string_view action);

/// Users' text as a message shows it: in quotes, on one line, and cut short if it is long.
[[nodiscard]] std::string quote(std::string_view text);

/// The exception being handled, as an Error.
[[nodiscard]] Error current_error();

/// Runs `work` and returns what it throws as a value.
template <class Work>
[[nodiscard]] Result<std::invoke_result_t<Work>> attempt(Work&& work) {
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
      std::forward<Work>(work)();
      return {};
    } else {
      return std::forward<Work>(work)();
    }
  } catch (const std::exception&) {
    return std::unexpected(current_error());
  }
}

/// The reverse of attempt().
template <class Outcome>
auto value_or_fail(Outcome&& result) {
  if (!result) throw Failure(result.error());
  return *std::forward<Outcome>(result);
}

}  // namespace forage
