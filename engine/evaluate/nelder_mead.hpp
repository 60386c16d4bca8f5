#pragma once

#include <functional>
#include <valarray>

namespace forage {

using Point = std::valarray<double>;

/// Searches the unit cube for the highest `score` by the Nelder–Mead method, which moves along all
/// axes at once and needs no gradient. It ends when `may_go_on` says so, or when it has converged.
[[nodiscard]] Point climb(const Point& start, const std::function<double(const Point&)>& score,
                          const std::function<bool()>& may_go_on);

}  // namespace forage
