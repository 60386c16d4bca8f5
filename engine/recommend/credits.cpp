#include "engine/recommend/credits.hpp"

#include <array>

namespace forage {

Credits::Credits(std::span<const Pick<ItemId>> items) : items_(items), amounts_(8 * items.size()) {}

std::vector<std::vector<ItemId>> Credits::strongest() const {
  using Podium = std::array<Pick<ItemId>, 3>;
  boost::unordered_flat_map<ItemId, Podium> podiums(items_.size());
  for (const auto& [pair, amount] : amounts_) {
    Pick<ItemId> seed{static_cast<ItemId>(pair), amount};
    for (Pick<ItemId>& place : podiums[static_cast<ItemId>(pair >> 32)]) {
      if (seed.beats(place)) std::swap(seed, place);
    }
  }

  std::vector<std::vector<ItemId>> because(items_.size());
  for (std::size_t i = 0; i < items_.size(); ++i) {
    because[i].reserve(Podium().size());
    for (const Pick<ItemId>& seed : podiums[items_[i].id]) {
      if (seed.score > 0) because[i].push_back(seed.id);
    }
  }
  return because;
}

}  // namespace forage
