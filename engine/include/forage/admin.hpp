#pragma once

#include <boost/describe.hpp>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "forage/changes.hpp"
#include "forage/transfer.hpp"

namespace forage {

struct ShownEdge {
  std::string id{};
  double weight = 0;
  std::optional<Time> time{};
};
BOOST_DESCRIBE_STRUCT(ShownEdge, (), (id, weight, time))

struct Shown {
  std::vector<ShownEdge> edges{};  ///< In the order that the database first saw their ids.
  std::uint64_t total = 0;         ///< Edges on all pages, dislikes included.
  std::vector<std::string> tags{};
  std::optional<std::vector<ShownEdge>> friends{};  ///< A user's; paged like the edges.
  std::optional<double> weight{};                   ///< An item's.
  std::optional<bool> hidden{};
  std::vector<std::string> unknown{};
};
BOOST_DESCRIBE_STRUCT(Shown, (), (edges, total, tags, friends, weight, hidden, unknown))

/// What is stored about one user or one item.
struct Show {
  static constexpr std::string_view name = "show";
  using Answer = Shown;

  std::optional<std::string> user{};
  std::optional<std::string> item{};
  std::uint64_t top = 1000;
  std::uint64_t offset = 0;
  std::string graph = "default";
  std::optional<std::uint64_t> after{};  ///< As in Recommend.
};
BOOST_DESCRIBE_STRUCT(Show, (), (user, item, top, offset, graph, after))

/// The row cache since the database was opened.
struct CacheStatistics {
  std::uint64_t bytes = 0;
  std::uint64_t capacity_bytes = 0;
  std::uint64_t hits = 0;
  std::uint64_t misses = 0;
  double hit_rate = 0;
};
BOOST_DESCRIBE_STRUCT(CacheStatistics, (), (bytes, capacity_bytes, hits, misses, hit_rate))

/// How far a replica has followed its log.
struct LogStatistics {
  std::uint64_t position = 0;
  std::uint64_t lag = 0;
  std::uint64_t invalid = 0;             ///< Messages stepped over.
  std::optional<std::string> stopped{};  ///< Why it cannot follow, other than an outage.
  bool connected = false;                ///< If not, `lag` may be out of date.
};
BOOST_DESCRIBE_STRUCT(LogStatistics, (), (position, lag, invalid, stopped, connected))

struct Statistics {
  std::uint64_t users = 0;  ///< Nodes count while they have an edge.
  std::uint64_t items = 0;
  std::uint64_t edges = 0;
  std::uint64_t friendships = 0;
  std::uint64_t specimens = 0;
  std::vector<std::string> graphs{};
  std::vector<std::string> collections{};
  std::uint32_t format = 0;
  std::map<std::string, std::uint64_t> disk_bytes{};  ///< By column family.
  CacheStatistics cache{};
  std::optional<LogStatistics> log{};
  std::optional<RowKind> holds{};  ///< What the collection's specimens are, if it exists.
};
BOOST_DESCRIBE_STRUCT(Statistics, (),
                      (users, items, edges, friendships, specimens, graphs, collections, format,
                       disk_bytes, cache, log, holds))

struct Stats {
  static constexpr std::string_view name = "stats";
  using Answer = Statistics;

  std::string graph = "default";
  std::string collection = "default";
  std::optional<std::uint64_t> after{};  ///< As in Recommend.
};
BOOST_DESCRIBE_STRUCT(Stats, (), (graph, collection, after))

struct Checked {
  bool ok = true;
  std::uint64_t edges = 0;
  std::uint64_t specimens = 0;
};
BOOST_DESCRIBE_STRUCT(Checked, (), (ok, edges, specimens))

/// Reads the whole database, and fails with `corrupt` at the first damage.
struct Check {
  static constexpr std::string_view name = "check";
  using Answer = Checked;
};
BOOST_DESCRIBE_STRUCT(Check, (), ())

struct Compacted {
  std::uint64_t bytes_before = 0;
  std::uint64_t bytes_after = 0;
};
BOOST_DESCRIBE_STRUCT(Compacted, (), (bytes_before, bytes_after))

/// Rewrites the files, which erases the bytes of whatever was removed or forgotten.
struct Compact {
  static constexpr std::string_view name = "compact";
  using Answer = Compacted;
};
BOOST_DESCRIBE_STRUCT(Compact, (), ())

struct BackedUp {
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
};
BOOST_DESCRIBE_STRUCT(BackedUp, (), (files, bytes))

/// Copies the database while it serves. A later backup to the same place replaces the earlier one
/// and copies only what is new.
struct Backup {
  static constexpr std::string_view name = "backup";
  using Answer = BackedUp;

  std::string directory{};
};
BOOST_DESCRIBE_STRUCT(Backup, (), (directory))

struct Dropped {
  std::string dropped{};
};
BOOST_DESCRIBE_STRUCT(Dropped, (), (dropped))

/// Deletes one graph or one collection, which must be named.
struct Drop {
  static constexpr std::string_view name = "drop";
  using Answer = Dropped;

  std::optional<std::string> graph{};
  std::optional<std::string> collection{};
};
BOOST_DESCRIBE_STRUCT(Drop, (), (graph, collection))

}  // namespace forage
