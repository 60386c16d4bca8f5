#include "engine/evaluate/nelder_mead.hpp"

#include <algorithm>
#include <limits>
#include <ranges>
#include <vector>

namespace forage {
namespace {

constexpr double first_step = 0.2;
constexpr double last_step = 0.005;

struct Vertex {
  Point point;
  double score;
};

/// The simplex is sorted, best first.
bool has_converged(const std::vector<Vertex>& simplex) {
  return std::ranges::all_of(simplex, [&](const Vertex& vertex) {
    return Point(std::abs(vertex.point - simplex.front().point)).max() < last_step;
  });
}

/// Replaces the worst vertex of a sorted simplex with a better one, or shrinks the simplex.
void improve(std::vector<Vertex>& simplex, const std::function<Vertex(Point)>& try_point) {
  Vertex& worst = simplex.back();
  Point centre(worst.point.size());
  for (const Vertex& vertex : simplex | std::views::take(simplex.size() - 1))
    centre += vertex.point;
  centre /= static_cast<double>(simplex.size() - 1);
  const auto beyond_centre = [&](double by) {
    return try_point(centre + by * (centre - worst.point));
  };

  const Vertex reflected = beyond_centre(1);
  if (reflected.score > simplex.front().score) {
    worst = std::ranges::max(reflected, beyond_centre(2), {}, &Vertex::score);
  } else if (reflected.score > simplex[simplex.size() - 2].score) {
    worst = reflected;
  } else if (Vertex contracted = beyond_centre(reflected.score > worst.score ? 0.5 : -0.5);
             contracted.score > std::max(reflected.score, worst.score)) {
    worst = std::move(contracted);
  } else {
    for (Vertex& vertex : simplex | std::views::drop(1)) {
      vertex = try_point((vertex.point + simplex.front().point) / 2.0);
    }
  }
}

}  // namespace

Point climb(const Point& start, const std::function<double(const Point&)>& score,
            const std::function<bool()>& may_go_on) {
  const auto try_point = [&](Point point) {
    for (double& coordinate : point) coordinate = std::clamp(coordinate, 0.0, 1.0);
    const double value = may_go_on() ? score(point) : -std::numeric_limits<double>::infinity();
    return Vertex{std::move(point), value};
  };

  std::vector<Vertex> simplex{try_point(start)};
  for (std::size_t axis = 0; axis < start.size(); ++axis) {
    Point point = start;
    point[axis] += point[axis] + first_step <= 1 ? first_step : -first_step;
    simplex.push_back(try_point(point));
  }
  while (true) {
    std::ranges::stable_sort(simplex, std::greater{}, &Vertex::score);
    if (!may_go_on() || has_converged(simplex)) return simplex.front().point;
    improve(simplex, try_point);
  }
}

}  // namespace forage
