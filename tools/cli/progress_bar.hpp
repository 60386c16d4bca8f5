#pragma once

#include <chrono>
#include <optional>
#include <string_view>

namespace forage::cli {

/// One line on standard error, if that is a terminal and the work takes long enough to notice.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  void show(std::string_view stage, std::optional<double> share);
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point next_ = Clock::now() + std::chrono::milliseconds{300};
  bool visible_ = false;
};

}  // namespace forage::cli
