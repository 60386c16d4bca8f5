#include "tests/support/random_changes.hpp"

#include <algorithm>
#include <array>

namespace forage::test {

Add RandomChanges::edge() {
  constexpr std::array weights{1.0, 1.0, 1.0, 1.0, 1.0, 2.0, 3.5, 0.1, 3e9, 0.0, -1.0};
  return {user(), item(), weights.at(below(weights.size())), time()};
}

std::vector<Change> RandomChanges::edges(unsigned count) {
  std::vector<Change> all(count);
  std::ranges::generate(all, [this] { return edge(); });
  return all;
}

Change RandomChanges::change() {
  // Rarely a hub, or none would live to be one.
  const auto anyone = [&](char kind, unsigned count) {
    return kind + std::to_string(below(count));
  };
  const unsigned dice = below(100);
  if (dice < 45) return edge();
  if (dice < 52) return Set{user(), item(), edge().weight, time()};
  if (dice < 72) return Remove{user(), item()};
  if (dice < 74) return Forget{.user = anyone('u', users_)};
  if (dice < 76) return Forget{.item = anyone('i', items_)};
  if (dice < 78) return Hide{item()};
  if (dice < 81) return Unhide{item()};
  if (dice < 86) return Weigh{item(), below(5) * 0.5};
  if (dice < 92) return Befriend{user(), user(), below(4) * 1.0};
  if (dice < 94) return Unfriend{user(), user()};
  if (dice < 97) return Tag{.user = user(), .tags = tags()};
  return Tag{.item = item(), .tags = tags()};
}

std::vector<Change> RandomChanges::changes(unsigned count) {
  std::vector<Change> all(count);
  std::ranges::generate(all, [this] { return change(); });
  return all;
}

Recommend RandomChanges::query() {
  Recommend query{.user = user(),
                  .algorithm = static_cast<Algorithm>(below(6)),
                  .top_users = below(4),
                  .explain = below(2) == 0,
                  .draws = 200,
                  .depth = 1 + below(2),
                  .rank = static_cast<Rank>(below(3)),
                  .trait_weight = below(2) * 0.5};
  if (below(3) == 0) query.items = {item(), {item(), 2}};
  if (below(4) == 0) query.tags = tags();
  return query;
}

std::vector<std::string> RandomChanges::tags() {
  std::vector<std::string> all(below(4));
  std::ranges::generate(all, [this] { return "t" + std::to_string(below(5)); });
  return all;
}

}  // namespace forage::test
