#include "engine/knn/specimen.hpp"

#include <algorithm>
#include <format>

#include "engine/validation.hpp"
#include "forage/limits.hpp"
#include "storage/failure.hpp"

namespace forage::knn {
namespace {

Form vector_form(std::span<const double> vector) {
  validate_at_most("the length of a vector", vector.size(), limits::dimensions);
  for (const double value : vector) validate_weight("each value of a vector", value);
  return {.kind = Kind::vectors, .count = static_cast<std::uint32_t>(vector.size())};
}

Form landmark_form(std::span<const std::vector<double>> landmarks) {
  const std::size_t axes = landmarks.front().size();
  validate_at_most("the number of coordinates", landmarks.size() * axes, limits::dimensions);
  for (const auto& landmark : landmarks) {
    if (landmark.size() != axes || (axes != 2 && axes != 3)) {
      fail(Code::invalid, "landmark {} has {} coordinates; give every landmark two, or all three",
           &landmark - landmarks.data() + 1, landmark.size());
    }
    for (const double value : landmark) validate_weight("each coordinate", value);
  }
  if (std::ranges::adjacent_find(landmarks, std::not_equal_to{}) == landmarks.end()) {
    fail(Code::invalid, "the landmarks all lie on one point, which has no shape");
  }
  return {.kind = Kind::landmarks,
          .count = static_cast<std::uint32_t>(landmarks.size()),
          .axes = static_cast<std::uint32_t>(axes)};
}

Form distance_form(const std::map<std::string, double>& distances) {
  for (const auto& [id, distance] : distances) {
    validate_weight("each distance", distance);
    if (distance < 0) {
      fail(Code::invalid, "the distance to {} is negative ({})", quote(id), distance);
    }
  }
  return {.kind = Kind::distances};
}

}  // namespace

std::string describe(const Form& form) {
  if (form.kind == Kind::vectors) return std::format("a vector of {} numbers", form.count);
  if (form.kind == Kind::distances) return "distances to other specimens";
  return std::format("{} landmarks in {}D", form.count, form.axes);
}

std::optional<Form> Measurement::form() const {
  if (std::ranges::count(std::array{vector.empty(), landmarks.empty(), distances->empty()}, false) >
      1) {
    fail(Code::invalid, "give only one of vector, landmarks and distances");
  }
  if (!vector.empty()) return vector_form(vector);
  if (!landmarks.empty()) return landmark_form(landmarks);
  if (!distances->empty()) return distance_form(*distances);
  return std::nullopt;
}

std::vector<double> Measurement::values() const {
  std::vector<double> values(vector.begin(), vector.end());
  for (const auto& landmark : landmarks) values.append_range(landmark);
  return values;
}

}  // namespace forage::knn
