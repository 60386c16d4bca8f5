#include "tools/plot/svg.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <numbers>
#include <utility>
#include <vector>

namespace forage::plot {
namespace {

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

/// XML has no spelling for control characters, U+FFFE or U+FFFF, so they show as U+FFFD.
std::string escaped(std::string_view text) {
  std::string xml;
  while (!text.empty()) {
    const bool noncharacter = text.starts_with("\uFFFE") || text.starts_with("\uFFFF");
    const char byte = text.front();
    if (noncharacter || static_cast<unsigned char>(byte) < ' ') {
      xml += "\uFFFD";
    } else if (std::string_view("&<>").contains(byte)) {
      xml += std::format("&#{};", int{byte});
    } else {
      xml += byte;
    }
    text.remove_prefix(noncharacter ? 3 : 1);
  }
  return xml;
}

std::string coordinates(std::span<const Point> points) {
  std::string list;
  for (const auto [x, y] : points)
    list += std::format("{}{:.2f},{:.2f}", list.empty() ? "" : " ", x, y);
  return list;
}

/// The corners of any shape but the circle, sized to look as large as the circle of that radius.
std::vector<Point> corners(Point centre, Shape shape, double radius) {
  struct Polygon {
    int corners;
    double first_turn;
    double stretch;
  };
  constexpr std::array<Polygon, 5> polygons{
      {{4, 0.125, 1.25}, {3, 0, 1.4}, {4, 0, 1.3}, {3, 0.5, 1.4}, {10, 0, 1.5}}};
  const auto [count, first_turn, stretch] = polygons.at(std::to_underlying(shape) - 1);
  std::vector<Point> points;
  for (int i = 0; i < count; ++i) {
    const double angle = 2 * std::numbers::pi * (first_turn + static_cast<double>(i) / count);
    const double reach = radius * stretch * (shape == Shape::star && i % 2 == 1 ? 0.45 : 1);
    points.emplace_back(centre.x + reach * std::sin(angle), centre.y - reach * std::cos(angle));
  }
  return points;
}

}  // namespace

Style series_style(std::size_t n) {
  constexpr auto colours = std::to_array<std::string_view>(
      {"#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"});
  return {.colour = colours[n % colours.size()],
          .shape = static_cast<Shape>(n % std::to_underlying(Shape::star))};
}

double text_width(std::string_view text, double font_size) {
  // Scripts from U+3000 on are about twice as wide as Latin.
  const auto wide = [](char byte) { return static_cast<unsigned char>(byte) >= 0xE3U; };
  const auto units =
      std::ranges::count_if(text, starts_character) + std::ranges::count_if(text, wide);
  return 0.58 * font_size * static_cast<double>(units);
}

std::string shortened(std::string_view text) {
  constexpr int longest = 40;
  int characters = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (starts_character(text[i]) && ++characters > longest)
      return std::string(text.substr(0, i)) + "…";
  }
  return std::string(text);
}

void Svg::line(std::span<const Point> points, const Style& style) {
  if (style.line_width == 0) return;
  body_ += std::format(
      R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linejoin="round"{}/>)"
      "\n",
      coordinates(points), style.colour, style.line_width,
      style.dashed ? R"( stroke-dasharray="6 4")" : "");
}

void Svg::area(std::span<const Point> outline, std::string_view colour, double opacity) {
  body_ += std::format("<polygon points=\"{}\" fill=\"{}\" fill-opacity=\"{}\"/>\n",
                       coordinates(outline), colour, opacity);
}

void Svg::marker(Point at, const Style& style) {
  if (style.shape == Shape::none) return;
  body_ += style.shape == Shape::circle
               ? std::format(R"(<circle cx="{:.2f}" cy="{:.2f}" r="{}")", at.x, at.y, style.radius)
               : std::format(R"(<polygon points="{}")",
                             coordinates(corners(at, style.shape, style.radius)));
  body_ +=
      std::format(" fill=\"{}\" stroke=\"{}\" stroke-width=\"{}\" opacity=\"{}\"/>\n",
                  style.hollow ? "#FFFFFF" : style.colour, style.hollow ? style.colour : "#FFFFFF",
                  style.hollow ? 1.5 : 0.6, style.opacity);
}

void Svg::text(Point at, std::string_view text, const Font& font) {
  constexpr std::array anchors{"start", "middle", "end"};
  body_ += std::format(
      "<text transform=\"translate({:.2f} {:.2f}){}\" font-size=\"{}\" "
      "text-anchor=\"{}\"{}>{}</text>\n",
      at.x, at.y, font.upright ? "" : " rotate(-90)", font.size,
      anchors.at(std::to_underlying(font.anchor)), font.bold ? R"( font-weight="bold")" : "",
      escaped(text));
}

std::string Svg::document(Point size, std::string_view title) const {
  return std::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="0 0 {0:.0f} {1:.0f}" font-family="Helvetica, Arial, sans-serif" role="img">
<title>{2}</title>
<rect width="100%" height="100%" fill="#FFFFFF"/>
{3}</svg>
)",
      size.x, size.y, escaped(title), body_);
}

}  // namespace forage::plot
