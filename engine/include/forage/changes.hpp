#pragma once

#include <boost/describe.hpp>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace forage {

using Time = std::chrono::sys_seconds;
using Duration = std::chrono::duration<double>;

/// Adds to an edge's weight. An edge whose weight is zero or less is a dislike.
struct Add {
  static constexpr std::string_view name = "add";
  std::string user{};
  std::string item{};
  double weight = 1;
  std::optional<Time> time{};  ///< Absent: now in a write, undated in an import.
};
BOOST_DESCRIBE_STRUCT(Add, (), (user, item, weight, time))

/// Replaces an edge's weight.
struct Set {
  static constexpr std::string_view name = "set";
  std::string user{};
  std::string item{};
  std::optional<double> weight{};  ///< Required.
  std::optional<Time> time{};
};
BOOST_DESCRIBE_STRUCT(Set, (), (user, item, weight, time))

struct Remove {
  static constexpr std::string_view name = "remove";
  std::string user{};
  std::string item{};
};
BOOST_DESCRIBE_STRUCT(Remove, (), (user, item))

/// Removes every trace of one user, one item or one specimen.
struct Forget {
  static constexpr std::string_view name = "forget";
  std::optional<std::string> user{};
  std::optional<std::string> item{};
  std::optional<std::string> id{};
};
BOOST_DESCRIBE_STRUCT(Forget, (), (user, item, id))

/// Keeps an item out of every answer. It is still a seed.
struct Hide {
  static constexpr std::string_view name = "hide";
  std::string item{};
};
BOOST_DESCRIBE_STRUCT(Hide, (), (item))

struct Unhide {
  static constexpr std::string_view name = "unhide";
  std::string item{};
};
BOOST_DESCRIBE_STRUCT(Unhide, (), (item))

struct Weigh {
  static constexpr std::string_view name = "weigh";
  std::string item{};
  std::optional<double> weight{};  ///< Required; zero or more.
};
BOOST_DESCRIBE_STRUCT(Weigh, (), (item, weight))

/// How much `user` trusts `friend_`, one way. A stranger weighs 1 by default.
struct Befriend {
  static constexpr std::string_view name = "befriend";
  std::string user{};
  std::string friend_{};
  double weight = 2;
};
BOOST_DESCRIBE_STRUCT(Befriend, (), (user, friend_, weight))

struct Unfriend {
  static constexpr std::string_view name = "unfriend";
  std::string user{};
  std::string friend_{};
};
BOOST_DESCRIBE_STRUCT(Unfriend, (), (user, friend_))

/// Replaces the tags of one item or one user. Within an import, a node's rows add up.
struct Tag {
  static constexpr std::string_view name = "tag";
  std::optional<std::string> user{};
  std::optional<std::string> item{};
  std::vector<std::string> tags{};
};
BOOST_DESCRIBE_STRUCT(Tag, (), (user, item, tags))

/// Removes the edges last touched before a time, and spares undated ones. Alone in its batch.
struct Expire {
  static constexpr std::string_view name = "expire";
  std::optional<Time> before{};  ///< Required.
};
BOOST_DESCRIBE_STRUCT(Expire, (), (before))

/// Adds or changes a specimen: its label, at most one kind of measurement, or both.
struct Put {
  static constexpr std::string_view name = "put";
  std::string id{};
  std::optional<std::string> label{};
  std::vector<double> vector{};
  std::vector<std::vector<double>> landmarks{};
  std::map<std::string, double> distances{};
};
BOOST_DESCRIBE_STRUCT(Put, (), (id, label, vector, landmarks, distances))

using Change = std::variant<Add, Set, Remove, Forget, Hide, Unhide, Weigh, Befriend, Unfriend, Tag,
                            Expire, Put>;

struct Written {
  std::uint64_t applied = 0;                ///< Changes; 0 if the sequence was already stored.
  std::optional<std::uint64_t> expired{};   ///< Edges that an Expire removed.
  std::optional<std::uint64_t> position{};  ///< In the replicated log, if the write went there.
};
BOOST_DESCRIBE_STRUCT(Written, (), (applied, expired, position))

/// Changes that land in order, and all or none.
struct Batch {
  static constexpr std::string_view name = "write";
  using Answer = Written;

  std::vector<Change> changes{};
  std::string graph = "default";
  std::string collection = "default";
  /// A batch at or below the last sequence stored for its source is acknowledged and ignored.
  std::optional<std::string> source{};
  std::optional<std::uint64_t> sequence{};

  Batch& then(Change change) {
    changes.push_back(std::move(change));
    return *this;
  }
  Batch& add(std::string user, std::string item, double weight = 1, std::optional<Time> time = {}) {
    return then(Add{std::move(user), std::move(item), weight, time});
  }
  Batch& set(std::string user, std::string item, double weight, std::optional<Time> time = {}) {
    return then(Set{std::move(user), std::move(item), weight, time});
  }
  Batch& remove(std::string user, std::string item) {
    return then(Remove{std::move(user), std::move(item)});
  }
};
BOOST_DESCRIBE_STRUCT(Batch, (), (changes, graph, collection, source, sequence))

}  // namespace forage
