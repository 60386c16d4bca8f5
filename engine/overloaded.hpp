#pragma once

namespace forage {

/// One visitor made of several lambdas.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

}  // namespace forage
