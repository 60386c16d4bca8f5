#include "engine/knn/geometry.hpp"

#include <algorithm>
#include <cmath>

#include "engine/knn/procrustes.hpp"
#include "engine/knn/sum.hpp"
#include "storage/failure.hpp"

namespace forage::knn {
namespace {

/// Scales `values` to length 1, and returns the length they had.
double normalise(std::span<double> values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  if (largest == 0) return 0;
  for (double& value : values) value /= largest;  // So that no square underflows.
  const double length =
      std::sqrt(sum(values.size(), [&](std::size_t i) { return square(values[i]); }));
  for (double& value : values) value /= length;
  return largest * length;
}

/// The centred shape at size 1, axis by axis, and then its centroid size.
void prepare_shape(const Form& form, std::span<const double> landmarks,
                   std::vector<double>& prepared) {
  for (std::size_t axis = 0; axis < form.axes; ++axis) {
    const auto coordinate = [&](std::size_t i) { return landmarks[i * form.axes + axis]; };
    const double centre = sum(form.count, coordinate) / form.count;
    for (std::size_t i = 0; i < form.count; ++i) prepared.push_back(coordinate(i) - centre);
  }
  prepared.push_back(normalise(std::span(prepared).last(landmarks.size())));
}

double shape_distance(Metric metric, std::size_t axes, std::span<const double> a,
                      std::span<const double> b) {
  if (std::ranges::lexicographical_compare(b, a)) std::swap(a, b);  // Both ways round alike.
  double partial = distance_after_rotation(a.first(a.size() - 1), b.first(b.size() - 1), axes);
  if (partial < rounding) partial = 0;

  if (metric == Metric::partial) return partial;
  if (metric == Metric::riemannian) return 2 * std::asin(partial / 2);
  if (metric == Metric::procrustes) return partial * std::sqrt(1 - square(partial) / 4);
  const double distance =
      std::sqrt(square(a.back() - b.back()) + a.back() * b.back() * square(partial));
  return distance < rounding * a.back() ? 0 : distance;
}

double vector_distance(Metric metric, std::span<const double> a, std::span<const double> b) {
  if (metric == Metric::manhattan) {
    return sum(a.size(), [&](std::size_t i) { return std::abs(a[i] - b[i]); });
  }
  const double squared = sum(a.size(), [&](std::size_t i) { return square(a[i] - b[i]); });
  if (metric == Metric::euclidean) return std::sqrt(squared);
  // For unit vectors this is 1 - cos, without its cancellation at small angles.
  return squared < square(rounding) ? 0 : squared / 2;
}

}  // namespace

Geometry::Geometry(const Form& form, std::optional<Metric> metric) : form_(form), metric_(metric) {
  if (form.kind == Kind::distances) {
    if (metric) fail(Code::invalid, "this collection holds distances already; leave out metric");
    return;
  }
  const bool vectors = form.kind == Kind::vectors;
  if (!metric) metric_ = vectors ? Metric::euclidean : Metric::procrustes;
  if (vectors != (metric_ < Metric::procrustes)) {
    fail(Code::invalid, "this collection holds {}",
         vectors
             ? "vectors, so metric must be euclidean, manhattan or cosine"
             : "landmarks, so metric must be procrustes, partial, riemannian or size-and-shape");
  }
}

void Geometry::prepare(const Specimen& specimen, std::vector<double>& prepared) const {
  if (form_.kind == Kind::landmarks) {
    prepare_shape(form_, specimen.values, prepared);
    return;
  }
  prepared.append_range(specimen.values);
  if (metric_ == Metric::cosine && normalise(std::span(prepared).last(form_.count)) == 0) {
    fail(Code::invalid, "the vector{} is all zeros, so it has no cosine; choose another metric",
         specimen.id.empty() ? "" : " of " + quote(specimen.id));
  }
}

double Geometry::distance(Point a, Point b) const {
  if (form_.kind == Kind::vectors) return vector_distance(*metric_, a.values, b.values);
  if (form_.kind == Kind::landmarks)
    return shape_distance(*metric_, form_.axes, a.values, b.values);
  if (a.slot == b.slot) return 0;
  return a.slot > b.slot ? a.values[b.slot] : b.values[a.slot];
}

}  // namespace forage::knn
