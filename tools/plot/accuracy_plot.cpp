#include <algorithm>
#include <format>

#include "storage/failure.hpp"
#include "tools/plot/chart.hpp"
#include "tools/plot/plots.hpp"

namespace forage::plot {
namespace {

/// One vote of one analysis, in percent.
struct Curve {
  std::string name;
  Style style;
  std::vector<Point> means{};
  std::vector<Point> band{};  ///< Along the top, and back along the bottom.
};

Curve curve_of(const Analysis& analysis, Accuracy ValidationStep::* vote, std::string name,
               const Style& style) {
  Curve curve{.name = std::move(name), .style = style};
  std::vector<Point> lows;
  for (const ValidationStep& step : analysis.validation.steps) {
    const auto point = [&](double share) {
      if (share < 0 || share > 1) {
        fail(Code::invalid, "{} has the accuracy {}, which is not from 0 to 1",
             quote(analysis.name), share);
      }
      return Point{static_cast<double>(step.k), 100 * share};
    };
    const Accuracy& accuracy = step.*vote;
    curve.means.push_back(point(accuracy.accuracy));
    if (accuracy.high && accuracy.low) {
      curve.band.push_back(point(*accuracy.high));
      lows.push_back(point(*accuracy.low));
    }
  }
  curve.band.insert(curve.band.end(), lows.rbegin(), lows.rend());
  return curve;
}

/// A lone analysis has a colour for each vote, and several have one each. Dashes and hollow markers
/// tell the votes apart either way, also in grey.
std::vector<Curve> curves_of(std::span<const Analysis> analyses) {
  const bool alone = analyses.size() == 1;
  std::vector<Curve> curves;
  for (std::size_t i = 0; i < analyses.size(); ++i) {
    const Analysis& analysis = analyses[i];
    if (analysis.validation.steps.empty()) {
      fail(Code::invalid, "{} has no steps; save one with validate --json", quote(analysis.name));
    }
    const std::string prefix = alone ? "" : shortened(analysis.name) + ", ";
    Style solid = series_style(i);
    Style dashed = series_style(alone ? 1 : i);
    solid.line_width = dashed.line_width = 2;
    dashed.dashed = dashed.hollow = true;
    dashed.radius = 3.2;
    curves.push_back(
        curve_of(analysis, &ValidationStep::weighted, prefix + "weighted vote", solid));
    curves.push_back(
        curve_of(analysis, &ValidationStep::majority, prefix + "majority vote", dashed));
  }
  return curves;
}

Chart chart_around(std::span<const Curve> curves) {
  std::vector<Point> points;
  for (const Curve& curve : curves) {
    points.append_range(curve.means);
    points.append_range(curve.band);
  }
  const double last = std::max(std::ranges::max(points, {}, &Point::x).x, 1.0);
  const auto [lowest, highest] = std::ranges::minmax(points, {}, &Point::y);
  const double beside = std::max(0.03 * last, 0.3);
  return {
      "Leave-one-out accuracy",
      {"Number of neighbours, k", 1 - beside, last + beside, 1},
      {"Correctly classified (%)", std::max(lowest.y - 5, -1.0), std::min(highest.y + 5, 101.0)}};
}

void explain_bands(Chart& chart, std::span<const Analysis> analyses) {
  for (const auto& [name, validation] : analyses) {
    if (!validation.balanced || !validation.percentiles || validation.percentiles->empty())
      continue;
    chart.note(std::format(
        "{}ean of {} balanced rounds with {} specimens a label; bands span percentiles {} to {}.",
        analyses.size() == 1 ? "M" : shortened(name) + ": m", *validation.balanced,
        validation.sample_size.value_or(0), validation.percentiles->front(),
        validation.percentiles->back()));
  }
}

}  // namespace

std::string accuracy_plot(std::span<const Analysis> analyses) {
  const auto curves = curves_of(analyses);
  Chart chart = chart_around(curves);
  for (const Curve& curve : curves) {
    if (curve.band.size() == 2) {  // A band over a single k has no width.
      chart.line(curve.band, {.colour = curve.style.colour, .line_width = 1});
    } else if (!curve.band.empty()) {
      chart.band(curve.band, curve.style.colour);
    }
  }
  for (const Curve& curve : curves) {
    chart.line(curve.means, curve.style);
    const std::size_t stride = (curve.means.size() + 29) / 30;  // More markers would hide the line.
    for (std::size_t i = 0; i < curve.means.size(); i += stride)
      chart.marker(curve.means[i], curve.style);
    chart.legend(curve.name, curve.style);
  }
  explain_bands(chart, analyses);
  return std::move(chart).document();
}

}  // namespace forage::plot
