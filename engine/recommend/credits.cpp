#include "engine/recommend/credits.hpp"

namespace forage {

Credits::Credits(std::span<const Pick<ItemId>> items)
    : items_(items), latest_arrivals_(items.size()) {
  constexpr std::size_t usual_count = 2048;
  shares_.reserve(usual_count);
  arrivals_.reserve(usual_count);
  arrivals_.emplace_back();
}

std::vector<Reasons> Credits::strongest(Tally<ItemId>& sums, NodeId capacity) {
  std::vector<Reasons> because;
  because.reserve(items_.size());
  for (const Pick<ItemId>& item : items_) {
    sums.reset(capacity);
    for (std::uint32_t at = latest_arrivals_[item.id]; at != 0; at = arrivals_[at].earlier) {
      for (std::uint32_t i = arrivals_[at].first_share; i < arrivals_[at].end_share; ++i) {
        sums.add(shares_[i].seed, shares_[i].amount);
      }
    }
    constexpr Pick<ItemId> vacant{none<ItemId>, 0};
    std::array podium{vacant, vacant, vacant};
    for (const ItemId id : sums.ids()) {
      Pick<ItemId> seed{id, sums[id]};
      if (!seed.beats(podium.back())) continue;
      for (Pick<ItemId>& place : podium) {
        if (seed.beats(place)) std::swap(seed, place);
      }
    }
    because.push_back({podium[0].id, podium[1].id, podium[2].id});
  }
  return because;
}

}  // namespace forage
