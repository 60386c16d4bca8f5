#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace forage::plot {

struct Point {
  double x = 0;
  double y = 0;
};

enum class Shape : std::uint8_t { circle, square, triangle, diamond, wedge, star, none };

/// How a series is drawn, in the chart and in the legend.
struct Style {
  std::string_view colour = "#000000";
  Shape shape = Shape::none;
  double radius = 4;
  bool hollow = false;
  double line_width = 0;  ///< 0: no line.
  bool dashed = false;
  double opacity = 1;
};

/// The nth of 35 pairs of a shape and a colour from Okabe and Ito's palette, which readers with any
/// common colour blindness can tell apart.
[[nodiscard]] Style series_style(std::size_t n);

enum class Anchor : std::uint8_t { start, middle, end };

struct Font {
  double size = 13;
  Anchor anchor = Anchor::start;
  bool bold = false;
  bool upright = true;  ///< False: reads upwards.
};

/// An estimate, since the reader's own fonts decide.
[[nodiscard]] double text_width(std::string_view text, double font_size = Font{}.size);

/// Users' text, cut to a length that a plot has room for.
[[nodiscard]] std::string shortened(std::string_view text);

/// A drawing in pixels, with y downwards. Any text is escaped.
class Svg {
 public:
  void line(std::span<const Point> points, const Style& style);
  void area(std::span<const Point> outline, std::string_view colour, double opacity);
  void marker(Point at, const Style& style);
  void text(Point at, std::string_view text, const Font& font = {});

  [[nodiscard]] std::string document(Point size, std::string_view title) const;

 private:
  std::string body_;
};

}  // namespace forage::plot
