#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <map>
#include <set>

#include "tools/plot/chart.hpp"
#include "tools/plot/plots.hpp"

namespace forage::plot {
namespace {

constexpr Style grey{.colour = "#A0A0A0", .shape = Shape::circle};
constexpr Style link{.colour = "#555555", .line_width = 0.9};
constexpr Style star{.shape = Shape::star, .radius = 6.5};

Point point_of(const Place& place) { return {place.x, place.y}; }

/// Both axes have one scale, so that distances on the page compare.
Chart chart_around(const Layout& layout, std::string title) {
  std::vector<Point> points;
  points.reserve(layout.unknowns.size() + layout.specimens.size());
  for (const Place& place : layout.unknowns) points.push_back(point_of(place));
  for (const Place& place : layout.specimens) points.push_back(point_of(place));
  const auto [left, right] = std::ranges::minmax(points, {}, &Point::x);
  const auto [bottom, top] = std::ranges::minmax(points, {}, &Point::y);
  const Point middle{(left.x + right.x) / 2, (bottom.y + top.y) / 2};

  double per_pixel =
      1.12 * std::max({(right.x - left.x) / Chart::panel.x, (top.y - bottom.y) / Chart::panel.y});
  if (per_pixel < 1e-300) per_pixel = 1 / Chart::panel.y;
  per_pixel = std::max(per_pixel, 1e-16 * std::hypot(middle.x, middle.y));
  const Point half{per_pixel * Chart::panel.x / 2, per_pixel * Chart::panel.y / 2};
  const std::string axis = layout.explained ? "Principal coordinate " : "Coordinate ";
  return {std::move(title),
          {axis + "1", middle.x - half.x, middle.x + half.x},
          {axis + "2", middle.y - half.y, middle.y + half.y}};
}

/// The labels that get a style of their own, commonest among the neighbours first. The rest do too,
/// if there are colours enough for all.
std::vector<std::string> styled_labels(const Layout& layout,
                                       const std::set<std::string>& neighbors) {
  constexpr std::size_t colours = 6;
  constexpr std::size_t longest_legend = 16;
  std::map<std::string, std::size_t> counts;
  for (const Place& place : layout.specimens) {
    if (place.label) counts[*place.label] += neighbors.count(place.id);
  }
  std::vector<std::string> labels;
  for (const auto& [label, count] : counts) {
    if (count > 0 || counts.size() <= colours) labels.push_back(label);
  }
  std::ranges::stable_sort(labels, std::greater{},
                           [&](const auto& label) { return counts[label]; });
  labels.resize(std::min(labels.size(), longest_legend));
  return labels;
}

void draw_links(Chart& chart, const Layout& layout, std::span<const UnknownNeighbors> found) {
  std::map<std::string, Point> points;
  for (const Place& place : layout.specimens) points[place.id] = point_of(place);
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const Neighbor& neighbor : found[i].neighbors) {
      chart.line(std::array{point_of(layout.unknowns.at(i)), points.at(neighbor.id)}, link);
    }
  }
}

void draw_specimens(Chart& chart, const Layout& layout, std::span<const UnknownNeighbors> found) {
  std::set<std::string> neighbors;
  for (const auto& unknown : found) {
    for (const Neighbor& neighbor : unknown.neighbors) neighbors.insert(neighbor.id);
  }
  const auto labels = styled_labels(layout, neighbors);
  const auto style_of = [&](const Place& place) {
    const auto label = std::ranges::find(labels, place.label.value_or(""));
    return label == labels.end() ? grey : series_style(label - labels.begin());
  };

  for (const Place& place : layout.specimens) {
    if (neighbors.contains(place.id)) continue;
    Style faint = style_of(place);
    faint.radius = 3.2;
    faint.opacity = 0.55;
    chart.marker(point_of(place), faint);
  }
  draw_links(chart, layout, found);
  for (const Place& place : layout.specimens) {
    if (!neighbors.contains(place.id)) continue;
    Style bold = style_of(place);
    bold.radius = 5;
    chart.marker(point_of(place), bold);
  }

  for (std::size_t i = 0; i < labels.size(); ++i)
    chart.legend(shortened(labels[i]), series_style(i));
  const auto is_grey = [&](const Place& place) { return style_of(place).colour == grey.colour; };
  if (std::ranges::any_of(layout.specimens, is_grey)) chart.legend("other specimens", grey);
}

}  // namespace

std::string neighbor_plot(const Layout& layout, std::span<const UnknownNeighbors> found) {
  const std::string& id = layout.unknowns.at(0).id;
  const bool alone = layout.unknowns.size() == 1;
  const std::string one = id.empty() ? "the unknown" : shortened(id);
  const std::string subject = alone ? one : "the unknowns";

  Chart chart = chart_around(layout, "Nearest neighbours of " + subject);
  chart.legend(subject, star);
  chart.legend("link to a neighbour", link);
  draw_specimens(chart, layout, found);
  for (const Place& unknown : layout.unknowns) {
    chart.marker(point_of(unknown), star);
    if (!alone) chart.caption(point_of(unknown), shortened(unknown.id));
  }
  if (layout.explained) {
    chart.note(
        std::format("Classical scaling of the distances among {} specimens; this plane shows "
                    "{:.0f}% of their scatter.",
                    layout.specimens.size(), 100 * *layout.explained));
    chart.note("Neighbours are chosen by the true distances, so they need not look nearest here.");
  }
  return std::move(chart).document();
}

}  // namespace forage::plot
