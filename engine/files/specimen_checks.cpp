#include <algorithm>
#include <array>

#include "engine/files/specimen_readers.hpp"

namespace forage::files {
namespace {

/// How digitising programs mark a landmark that could not be placed.
bool marks_missing(const std::vector<double>& landmark) {
  return std::ranges::contains(std::array{9999.0, -9999.0, -999.0}, landmark.front()) &&
         std::ranges::count(landmark, landmark.front()) == std::ssize(landmark);
}

}  // namespace

void SpecimenChecks::admit(const Put& put) {
  const auto form = knn::Measurement(put).form();
  if (form_ && form != form_) {
    fail(Code::invalid, "{} has {}, but those before it have {}", quote(put.id),
         form ? describe(*form) : "no measurements", describe(*form_));
  }
  if (const auto missing = std::ranges::find_if(put.landmarks, marks_missing);
      missing != put.landmarks.end()) {
    fail(Code::invalid, "landmark {} of {} is marked as missing ({}); estimate it first",
         missing - put.landmarks.begin() + 1, quote(put.id), missing->front());
  }
  if (!ids_.insert(put.id).second) fail(Code::invalid, "the id {} is repeated", quote(put.id));
  form_ = form;
}

}  // namespace forage::files
