#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tools/plot/svg.hpp"

namespace forage::plot {

struct Axis {
  std::string title{};
  double low = 0;
  double high = 1;        ///< Above `low`.
  double least_step = 0;  ///< Between ticks.
};

/// Two axes around a panel, with a title above, a legend beside and notes below. It draws in the
/// axes' units.
class Chart {
 public:
  static constexpr Point panel{520, 380};

  Chart(std::string title, Axis x, Axis y);

  void line(std::span<const Point> points, const Style& style);
  void band(std::span<const Point> outline, std::string_view colour);
  void marker(Point at, const Style& style);
  void caption(Point beside, std::string_view text);

  void legend(std::string text, const Style& style) {
    legend_.emplace_back(std::move(text), style);
  }
  void note(std::string text) { notes_.push_back(std::move(text)); }

  [[nodiscard]] std::string document() &&;

 private:
  [[nodiscard]] Point pixel(Point point) const;
  [[nodiscard]] std::vector<Point> pixels(std::span<const Point> points) const;
  void draw_axes();

  std::string title_;
  Axis x_;
  Axis y_;
  Point corner_;  ///< The panel's top left.
  Svg svg_;
  std::vector<std::pair<std::string, Style>> legend_;
  std::vector<std::string> notes_;
};

}  // namespace forage::plot
