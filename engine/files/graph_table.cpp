#include <algorithm>
#include <array>
#include <ranges>

#include "engine/files/graph_roles.hpp"
#include "engine/files/number_cells.hpp"
#include "engine/files/row_reader.hpp"
#include "engine/files/time_cells.hpp"
#include "engine/text/numbers.hpp"
#include "engine/validation.hpp"

namespace forage::files {
namespace {

constexpr std::array edge_roles{roles::user, roles::item, roles::weight, roles::time,
                                roles::dislike};
constexpr std::array item_weight_roles{roles::described_item, roles::weight, roles::hidden};
constexpr std::array friend_roles{roles::user, roles::friend_, roles::weight};
constexpr std::array item_tag_roles{roles::described_item, roles::tags};
constexpr std::array user_tag_roles{roles::described_user, roles::tags};

/// What all rows of a graph have: an owner in the first role, and often a weight.
class GraphReader : public TableReader {
 public:
  GraphReader(Lines lines, const FileOptions& options, std::span<const Role> roles)
      : TableReader(std::move(lines), options, roles),
        owner_(*table().column(roles.front().name)),
        prefix_(roles.front().name == "user" ? options.user_prefix : ""),
        weight_(table().column("weight")),
        numbers_(table(), {weight_.value_or(0)}) {}

 protected:
  /// Counts the row as skipped if it lacks its owner or `other`.
  bool skips(std::optional<std::size_t> other = {}) {
    const std::size_t column = table().cell(owner_).empty() ? owner_ : other.value_or(owner_);
    if (!table().cell(column).empty()) return false;
    if (const auto value = table().value(column); value && value->is_container()) {
      table().reject(column, "an id must be text or a whole number");
    }
    count_skipped();
    return true;
  }

  [[nodiscard]] std::string owner() const { return prefixed(owner_); }
  [[nodiscard]] std::string prefixed(std::size_t column) const {
    std::string id(table().id(column));
    if (!prefix_.empty()) id.insert(0, prefix_);
    return id;
  }

  [[nodiscard]] std::optional<std::size_t> weight_column() const { return weight_; }

  /// Absent if the table has no such column, or a JSON object no such key.
  std::optional<double> weight() {
    if (!weight_ || (table().is_json() && !table().value(*weight_))) return std::nullopt;
    const double weight = numbers_.read(*weight_);
    table().blame(*weight_, [&] { validate_weight("the weight", weight); });
    return weight;
  }

  [[nodiscard]] bool is_set(std::optional<std::size_t> column) const {
    if (!column || table().cell(*column).empty()) return false;
    const std::string_view text = table().cell(*column);
    if (std::ranges::contains(std::array{"true", "TRUE", "True", "yes", "1"}, text)) return true;
    if (std::ranges::contains(std::array{"false", "FALSE", "False", "no", "0"}, text)) return false;
    table().reject(*column, quote(text) + " is neither true nor false");
  }

  /// Appends a change whose ids are checked, so that any fault left lies in `column`.
  void admit(Change change, std::optional<std::size_t> column, std::vector<Change>& changes) const {
    table().blame(column.value_or(owner_), [&] { validate(change); });
    changes.push_back(std::move(change));
  }

 private:
  std::size_t owner_;
  std::string prefix_;
  std::optional<std::size_t> weight_;
  NumberCells numbers_;
};

class EdgeReader final : public GraphReader {
 public:
  EdgeReader(Lines lines, const FileOptions& options)
      : GraphReader(std::move(lines), options, edge_roles) {
    if (const auto column = table().column("time")) times_.emplace(table(), *column);
    if (options.like_from && !table().summary().contains("weight")) {
      fail(Code::invalid, "{}: --like-from needs ratings; give --columns weight=NAME",
           this->lines().name());
    }
    if (!times_ && weight_column() && options.columns.empty() && table().names()[0].empty()) {
      refuse_times_as_weights(*weight_column());
    }
  }

 private:
  void convert(std::vector<Change>& changes) override {
    if (skips(item_)) return;
    changes.emplace_back(Add{.user = owner(),
                             .item = std::string(table().id(item_)),
                             .weight = liking(),
                             .time = times_ ? times_->read() : std::nullopt});
  }

  double liking() {
    const std::optional<double> given = weight();
    if (is_set(dislike_)) return std::min(given.value_or(0), 0.0);
    if (!given) return 1;
    const FileOptions& options = table().options();
    if (*given == 0 && options.zero) return options.zero == Zero::like ? 1 : 0;
    if (options.like_from && *given < *options.like_from) return std::min(*given, 0.0);
    if (options.like_from) return *given > 0 ? *given : 1;
    if (*given == 0) {
      fail(Code::invalid,
           "{}: a weight of 0 means interest in some files and dislike in others; "
           "give --zero like or --zero dislike",
           table().place(*weight_column()));
    }
    return *given;
  }

  void refuse_times_as_weights(std::size_t column) {
    std::size_t rows = 0;
    bool timelike = false;
    table().look_ahead([&](const Table& row) {
      timelike = parse_number<double>(row.cell(column)) > 6e8;  // Since 1989.
      return timelike && ++rows < 100;
    });
    if (!timelike) return;
    fail(Code::invalid,
         "{0}: column {1} could hold times or weights; give --columns time={1} or "
         "--columns weight={1}",
         lines().name(), column + 1);
  }

  std::size_t item_ = *table().column("item");
  std::optional<std::size_t> dislike_ = table().column("dislike");
  std::optional<TimeCells> times_;
};

class ItemWeightReader final : public GraphReader {
 public:
  ItemWeightReader(Lines lines, const FileOptions& options)
      : GraphReader(std::move(lines), options, item_weight_roles) {
    if (!weight_column() && !hidden_) {
      fail(Code::invalid, "{}: which column is the weight? Give --columns weight=NAME",
           this->lines().name());
    }
  }

 private:
  void convert(std::vector<Change>& changes) override {
    if (skips()) return;
    const bool hidden = is_set(hidden_);
    const bool weighed = weight_column() && !(hidden && table().cell(*weight_column()).empty());
    if (weighed) admit(Weigh{.item = owner(), .weight = weight()}, weight_column(), changes);
    if (hidden) changes.emplace_back(Hide{owner()});
  }

  std::optional<std::size_t> hidden_ = table().column("hidden");
};

class FriendReader final : public GraphReader {
 public:
  FriendReader(Lines lines, const FileOptions& options)
      : GraphReader(std::move(lines), options, friend_roles) {}

 private:
  void convert(std::vector<Change>& changes) override {
    if (skips(friend_)) return;
    Befriend friendship{.user = owner(), .friend_ = prefixed(friend_)};
    friendship.weight = weight().value_or(friendship.weight);
    admit(std::move(friendship), weight_column(), changes);
  }

  std::size_t friend_ = *table().column("friend");
};

class TagReader final : public GraphReader {
 public:
  TagReader(Lines lines, const FileOptions& options, bool of_users)
      : GraphReader(std::move(lines), options, of_users ? user_tag_roles : item_tag_roles),
        of_users_(of_users) {}

 private:
  void convert(std::vector<Change>& changes) override {
    if (skips()) return;
    Tag tag;
    (of_users_ ? tag.user : tag.item) = owner();
    if (const auto list = table().value(tags_); list && list->is_container()) {
      for (const json::Value element : *list) tag.tags.emplace_back(element.text());
    } else {
      for (const auto part : std::views::split(table().cell(tags_), '|')) {
        const std::string_view text = trimmed(std::string_view(part));
        if (text.empty()) continue;
        table().blame(tags_, [&] { validate_text("the tag", text); });
        tag.tags.emplace_back(text);
      }
    }
    admit(std::move(tag), tags_, changes);
  }

  bool of_users_;
  std::size_t tags_ = *table().column("tags");
};

}  // namespace

std::unique_ptr<RowReader> read_graph_table(Lines lines, RowKind as, const FileOptions& options) {
  switch (as) {
    case RowKind::edges:
      return std::make_unique<EdgeReader>(std::move(lines), options);
    case RowKind::item_weights:
      return std::make_unique<ItemWeightReader>(std::move(lines), options);
    case RowKind::friends:
      return std::make_unique<FriendReader>(std::move(lines), options);
    default:
      return std::make_unique<TagReader>(std::move(lines), options, as == RowKind::user_tags);
  }
}

}  // namespace forage::files
