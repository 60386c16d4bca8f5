#include "tools/plot/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

namespace forage::plot {
namespace {

constexpr double margin = 16;
constexpr double line_height = 20;
constexpr double small_font = 12;

struct Tick {
  double value;
  std::string text;
};

/// Multiples of 1, 2 or 5 times a power of ten; `most` of them or fewer.
std::vector<Tick> ticks(const Axis& axis, double most) {
  const double rough = std::max((axis.high - axis.low) / most, axis.least_step);
  const double power = std::pow(10, std::floor(std::log10(rough)));
  constexpr std::array factors{1.0, 2.0, 5.0, 10.0};
  const double step = power * *std::ranges::lower_bound(factors, rough / power - 1e-9);
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));

  std::vector<Tick> all;
  const double first = std::ceil(axis.low / step);
  for (int i = 0; i <= most && (first + i) * step <= axis.high; ++i) {
    const double value = (first + i) * step;
    const bool tiny = std::max(-axis.low, axis.high) < 1e-5;
    all.emplace_back(value,
                     tiny ? std::format("{:.6g}", value) : std::format("{:.{}f}", value, decimals));
  }
  return all;
}

double widest(const std::vector<Tick>& ticks) {
  double width = 0;
  for (const Tick& tick : ticks) width = std::max(width, text_width(tick.text, small_font));
  return width;
}

std::vector<Tick> vertical_ticks(const Axis& axis) { return ticks(axis, 8); }

std::vector<Tick> horizontal_ticks(const Axis& axis) {
  return ticks(axis, std::clamp(Chart::panel.x / (widest(ticks(axis, 12)) + 20), 2.0, 12.0));
}

}  // namespace

Chart::Chart(std::string title, Axis x, Axis y)
    : title_(std::move(title)),
      x_(std::move(x)),
      y_(std::move(y)),
      corner_{margin + 30 + widest(vertical_ticks(y_)), margin + 30} {
  svg_.text({corner_.x, margin + 14}, title_, {.size = 15, .bold = true});
  draw_axes();
}

void Chart::draw_axes() {
  const Style grid{.colour = "#E6E6E6", .line_width = 1};
  const Style ink{.colour = "#333333", .line_width = 1};
  const auto [left, top] = corner_;
  const double right = left + panel.x;
  const double bottom = top + panel.y;

  for (const auto& [value, text] : horizontal_ticks(x_)) {
    const double x = pixel({value, y_.low}).x;
    svg_.line(std::array<Point, 2>{{{x, top}, {x, bottom}}}, grid);
    svg_.line(std::array<Point, 2>{{{x, bottom}, {x, bottom + 5}}}, ink);
    svg_.text({x, bottom + 19}, text, {.size = small_font, .anchor = Anchor::middle});
  }
  for (const auto& [value, text] : vertical_ticks(y_)) {
    const double y = pixel({x_.low, value}).y;
    svg_.line(std::array<Point, 2>{{{left, y}, {right, y}}}, grid);
    svg_.line(std::array<Point, 2>{{{left - 5, y}, {left, y}}}, ink);
    svg_.text({left - 8, y + 4}, text, {.size = small_font, .anchor = Anchor::end});
  }
  svg_.line(std::array<Point, 3>{{{left, top}, {left, bottom}, {right, bottom}}}, ink);
  svg_.text({left + panel.x / 2, bottom + 42}, x_.title, {.anchor = Anchor::middle});
  svg_.text({margin + 10, top + panel.y / 2}, y_.title,
            {.anchor = Anchor::middle, .upright = false});
}

Point Chart::pixel(Point point) const {
  return {corner_.x + panel.x * (point.x - x_.low) / (x_.high - x_.low),
          corner_.y + panel.y * (y_.high - point.y) / (y_.high - y_.low)};
}

std::vector<Point> Chart::pixels(std::span<const Point> points) const {
  std::vector<Point> all;
  for (const Point& point : points) all.push_back(pixel(point));
  return all;
}

void Chart::line(std::span<const Point> points, const Style& style) {
  svg_.line(pixels(points), style);
}

void Chart::band(std::span<const Point> outline, std::string_view colour) {
  svg_.area(pixels(outline), colour, 0.16);
}

void Chart::marker(Point at, const Style& style) { svg_.marker(pixel(at), style); }

void Chart::caption(Point beside, std::string_view text) {
  const auto [x, y] = pixel(beside);
  const bool inwards_is_left = x > corner_.x + panel.x / 2;
  svg_.text(
      {x + (inwards_is_left ? -10 : 10), y - 10}, text,
      {.size = small_font, .anchor = inwards_is_left ? Anchor::end : Anchor::start, .bold = true});
}

std::string Chart::document() && {
  double width = corner_.x + std::max(panel.x, text_width(title_, 16));
  Point at{corner_.x + panel.x + 22, corner_.y + 10};
  for (const auto& [text, style] : legend_) {
    svg_.line(std::array<Point, 2>{{at, {at.x + 32, at.y}}}, style);
    svg_.marker({at.x + 16, at.y}, style);
    svg_.text({at.x + 40, at.y + 4.5}, text);
    width = std::max(width, at.x + 40 + text_width(text));
    at.y += line_height;
  }

  double y = corner_.y + panel.y + 50;
  for (const std::string& note : notes_) {
    y += line_height;
    svg_.text({corner_.x, y}, note, {.size = small_font});
    width = std::max(width, corner_.x + text_width(note, small_font));
  }
  return svg_.document({width + margin, std::max(y, at.y) + margin}, title_);
}

}  // namespace forage::plot
