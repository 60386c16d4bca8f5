#include "engine/validation.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <cmath>

#include "engine/overloaded.hpp"
#include "forage/limits.hpp"
#include "storage/failure.hpp"

namespace forage {
namespace {

template <class T>
const T& required(std::string_view field, const std::optional<T>& value) {
  if (!value) fail(Code::invalid, "{} is required", field);
  return *value;
}

void validate_trust(double weight) {
  validate_weight("weight", weight);
  if (weight < 0) fail(Code::invalid, "weight must be zero or more, not {}", weight);
}

void validate_time(std::string_view field, std::optional<Time> time) {
  using namespace std::chrono;
  if (time && (*time < sys_days{year{0} / 1 / 1} || *time >= sys_days{year{10'000} / 1 / 1})) {
    fail(Code::invalid, "{} {} is outside the years 0 to 9999; give Unix seconds, not milliseconds",
         field, time->time_since_epoch().count());
  }
}

void validate_pair(const auto& edge) {
  validate_id("user", edge.user);
  validate_id("item", edge.item);
}

void validate_friends(const auto& friendship) {
  validate_id("user", friendship.user);
  validate_id("friend", friendship.friend_);
}

void validate_one_of(std::string_view fields, const auto&... ids) {
  if ((int{ids.has_value()} + ...) != 1) fail(Code::invalid, "give exactly one of {}", fields);
  ((ids ? validate_id("the id", *ids) : void()), ...);
}

}  // namespace

bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const char* next = text.begin(); next != text.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(next, text.end()))) return false;
  }
  return true;
}

void validate_id(std::string_view field, std::string_view id) {
  if (id.empty()) fail(Code::invalid, "{} is missing or empty", field);
  if (id.size() > limits::id_bytes) {
    fail(Code::too_large, "{} {} is longer than {} bytes", field, quote(id), limits::id_bytes);
  }
  if (!is_utf8(id)) fail(Code::invalid, "{} {} is not UTF-8", field, quote(id));
}

void validate_weight(std::string_view field, double weight) {
  if (!std::isfinite(weight)) fail(Code::invalid, "{} must be a finite number", field);
  if (std::abs(weight) > limits::weight) {
    fail(Code::too_large, "{} {} is beyond the limit of {}", field, weight, limits::weight);
  }
}

void validate_at_most(std::string_view field, std::size_t value, std::size_t limit) {
  if (value > limit) fail(Code::too_large, "{} is {}; the limit is {}", field, value, limit);
}

void validate(const Change& change) {
  const Overloaded rules{
      [](const Add& add) {
        validate_pair(add);
        validate_weight("weight", add.weight);
        validate_time("time", add.time);
      },
      [](const Set& set) {
        validate_pair(set);
        validate_weight("weight", required("weight", set.weight));
        validate_time("time", set.time);
      },
      [](const Remove& remove) { validate_pair(remove); },
      [](const Forget& forget) {
        validate_one_of("user, item and id", forget.user, forget.item, forget.id);
      },
      [](const Hide& hide) { validate_id("item", hide.item); },
      [](const Unhide& unhide) { validate_id("item", unhide.item); },
      [](const Weigh& weigh) {
        validate_id("item", weigh.item);
        validate_trust(required("weight", weigh.weight));
      },
      [](const Befriend& befriend) {
        validate_friends(befriend);
        validate_trust(befriend.weight);
      },
      [](const Unfriend& unfriend) { validate_friends(unfriend); },
      [](const Tag& tag) {
        validate_one_of("user and item", tag.user, tag.item);
        validate_at_most("the number of tags", tag.tags.size(), limits::list_entries);
        for (const auto& text : tag.tags) validate_id("a tag", text);
      },
      [](const Expire& expire) { validate_time("before", required("before", expire.before)); },
      [](const Put& put) {
        validate_id("id", put.id);
        if (put.label) validate_id("label", *put.label);
      },
  };
  std::visit(rules, change);
}

void validate(const Batch& batch) {
  validate_at_most("the number of changes", batch.changes.size(), limits::batch_changes);
  validate_id("graph", batch.graph);
  validate_id("collection", batch.collection);
  if (batch.source.has_value() != batch.sequence.has_value()) {
    fail(Code::invalid, "source and sequence go together; give both or neither");
  }
  if (batch.source) validate_id("source", *batch.source);

  for (const Change& change : batch.changes) {
    if (const auto valid = attempt([&] { validate(change); }); !valid) {
      if (batch.changes.size() == 1) throw Failure(valid.error());
      const auto number = &change - batch.changes.data() + 1;
      fail(valid.error().code, "change {}: {}", number, valid.error().message);
    }
    if (std::holds_alternative<Expire>(change) && batch.changes.size() > 1) {
      fail(Code::invalid, "expire must be the only change in its batch");
    }
  }
}

}  // namespace forage
