#include "tools/cli/progress_bar.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <utility>

namespace forage::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

}  // namespace

void ProgressBar::show(std::string_view stage, std::optional<double> share) {
  if (Clock::now() < next_) return;
  next_ = Clock::now() + std::chrono::milliseconds{100};
  if (::isatty(STDERR_FILENO) == 0) return;

  std::string line = std::string(erase_line).append(stage);
  if (share) {
    const auto percent = static_cast<std::size_t>(std::clamp(*share, 0.0, 1.0) * 100);
    line += " [" + std::string(percent / 4, '#') + std::string(25 - percent / 4, ' ') + "] " +
            std::to_string(percent) + '%';
  } else {
    line += "...";
  }
  std::fputs(line.c_str(), stderr);
  visible_ = true;
}

void ProgressBar::clear() {
  if (std::exchange(visible_, false)) std::fwrite(erase_line.data(), 1, erase_line.size(), stderr);
}

}  // namespace forage::cli
