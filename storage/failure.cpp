#include "storage/failure.hpp"

#include <cerrno>
#include <new>
#include <system_error>

namespace forage {

void throw_failure(Code code, std::string_view format, std::format_args arguments) {
  throw Failure({.code = code, .message = std::vformat(format, arguments)});
}

void fail_with_errno(std::string_view action) {
  fail(Code::io, "{}: {}", action, std::generic_category().message(errno));
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 80;
  return std::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "…" : "");
}

Error current_error() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure.error();
  } catch (const std::bad_alloc&) {
    return {.code = Code::too_large, .message = "out of memory; lower the memory budget"};
  } catch (const std::exception& exception) {
    return {.code = Code::io, .message = exception.what()};
  }
}

}  // namespace forage
