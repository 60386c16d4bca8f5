#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <vector>

#include "forage/recommend.hpp"
#include "storage/ids.hpp"

namespace forage {

template <class Id>
struct Pick {
  Id id;
  double score;

  /// The one order of every answer: equal scores go by which id the database saw first.
  [[nodiscard]] bool beats(const Pick& other) const {
    return score > other.score || (score == other.score && id < other.id);
  }
};

/// The seeds that did most for an item, strongest first, and then none<ItemId>.
using Reasons = std::array<ItemId, 3>;

/// An algorithm's answer.
struct Picks {
  std::vector<Pick<ItemId>> items;
  std::vector<Pick<UserId>> users;
  std::vector<Reasons> because;  ///< With `explain`, for each item; or empty if no seed had a part.
  Algorithm algorithm = Algorithm::spread;
};

/// Keeps the best few of many picks with positive scores. Most fail would_keep(), one comparison,
/// so that whatever else is asked of a pick is asked of few.
template <class Id>
class Best {
 public:
  explicit Best(std::size_t count)
      : count_(count), last_{Id{}, count == 0 ? std::numeric_limits<double>::infinity() : 0} {
    kept_.reserve(std::min(2 * count, 256UZ));
  }

  [[nodiscard]] bool would_keep(const Pick<Id>& pick) const { return pick.beats(last_); }

  [[nodiscard]] bool is_full() const { return kept_.size() >= count_; }

  void keep(const Pick<Id>& pick) {
    kept_.push_back(pick);
    if (kept_.size() == 2 * count_) cut();
  }

  /// Best first.
  [[nodiscard]] std::vector<Pick<Id>> sorted() && {
    if (kept_.size() > count_) cut();
    std::ranges::sort(kept_, is_better);
    return std::move(kept_);
  }

 private:
  static constexpr auto is_better = [](const Pick<Id>& a, const Pick<Id>& b) { return a.beats(b); };

  void cut() {
    std::ranges::nth_element(kept_, kept_.begin() + static_cast<std::ptrdiff_t>(count_ - 1),
                             is_better);
    kept_.resize(count_);
    last_ = kept_.back();
  }

  std::size_t count_;
  Pick<Id> last_;  ///< What a pick has to beat.
  std::vector<Pick<Id>> kept_;
};

}  // namespace forage
