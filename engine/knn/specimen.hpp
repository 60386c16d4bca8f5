#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace forage::knn {

/// A specimen's number: the order in which its collection first saw it. Never used twice.
using Slot = std::uint32_t;

/// The slot of a specimen that is asked about but not stored. It follows every other.
inline constexpr Slot unstored = std::numeric_limits<Slot>::max();

enum class Kind : std::uint8_t { vectors, landmarks, distances };

/// What all the specimens of a collection have in common.
struct Form {
  Kind kind = Kind::distances;
  std::uint32_t count = 0;  ///< Numbers in a vector, or landmarks in a shape.
  std::uint32_t axes = 1;   ///< Coordinates of a landmark.

  friend bool operator==(const Form&, const Form&) = default;
};

/// As a message says it: "105 landmarks in 2D".
[[nodiscard]] std::string describe(const Form& form);

struct Specimen {
  std::string id{};
  std::string label{};  ///< Empty if it has none.
  /// A vector; landmarks, one after another; or the distances to all earlier slots.
  std::vector<double> values{};
};

/// The three ways in which a request can measure a specimen.
struct Measurement {
  std::span<const double> vector;
  std::span<const std::vector<double>> landmarks;
  const std::map<std::string, double>* distances;

  explicit Measurement(const auto& request)
      : vector(request.vector), landmarks(request.landmarks), distances(&request.distances) {}

  /// Absent if none of the three is given. Fails if several are, or if the numbers are unusable.
  [[nodiscard]] std::optional<Form> form() const;

  /// A vector or landmarks as Specimen::values.
  [[nodiscard]] std::vector<double> values() const;
};

}  // namespace forage::knn
