#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

#include "storage/failure.hpp"

namespace forage::net {

/// The one word in a token file. No message shows any of it.
inline std::string read_token(const std::filesystem::path& file) {
  constexpr std::size_t longest = 1024;
  std::ifstream stream(file);
  if (!stream) fail_with_errno("cannot read the token file " + file.string());

  std::string token;
  std::string more;
  stream.width(longest);
  stream >> token;
  stream.width(1);
  stream >> more;
  if (token.starts_with("\xEF\xBB\xBF")) token.erase(0, 3);
  if (token.empty() || !more.empty() ||
      !std::ranges::all_of(token, [](char letter) { return letter > ' ' && letter <= '~'; })) {
    fail(Code::invalid,
         "{} must hold one word of at most {} ASCII characters, such as the output of "
         "`openssl rand -hex 32`",
         file.native(), longest);
  }
  return token;
}

}  // namespace forage::net
