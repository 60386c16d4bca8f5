#pragma once

#include <string>

#include "forage/specimens.hpp"

namespace forage::cli {

/// The label; or "(tie)", or "(tie: red | blue)" if the verdict lists them.
[[nodiscard]] inline std::string verdict_text(const Verdict& verdict) {
  if (verdict.label) return *verdict.label;
  std::string text = "(tie";
  for (const std::string& label : verdict.tied) {
    (text += &label == verdict.tied.data() ? ": " : " | ") += label;
  }
  return text + ')';
}

}  // namespace forage::cli
