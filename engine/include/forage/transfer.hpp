#pragma once

#include <boost/describe.hpp>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "forage/changes.hpp"
#include "forage/error.hpp"

namespace forage {

/// What the rows of an import or an export are, and the changes that carry them.
enum class RowKind : std::uint8_t {
  edges,         ///< Add
  item_weights,  ///< Weigh, and Hide for a hidden item
  friends,       ///< Befriend
  item_tags,     ///< Tag
  user_tags,     ///< Tag
  vectors,       ///< Put, as are the rest
  landmarks,
  distances,
  labels,
};
BOOST_DESCRIBE_ENUM(RowKind, edges, item_weights, friends, item_tags, user_tags, vectors, landmarks,
                    distances, labels)

struct Imported {
  std::uint64_t rows = 0;
  std::uint64_t skipped = 0;
  bool repeated = false;  ///< This content was accumulated before, so nothing changed.
  std::map<std::string, std::string> columns{};  ///< Role → the file's column that played it.
  std::optional<std::uint64_t> position{};       ///< In the replicated log, if the rows went there.
};
BOOST_DESCRIBE_STRUCT(Imported, (), (rows, skipped, repeated, columns, position))

/// Where rows go, and what to do about edges that are already there.
struct Import {
  RowKind as = RowKind::edges;
  bool accumulate = false;      ///< Add to stored weights.
  bool replace = false;         ///< Overwrite them. With neither, a difference stops the import.
  bool numbered_users = false;  ///< Users are line numbers: stop if one has other edges.
  std::string graph = "default";
  std::string collection = "default";
};
BOOST_DESCRIBE_STRUCT(Import, (), (as, accumulate, replace, numbered_users, graph, collection))

/// Rows of any number, handed over a few thousand at a time.
class RowSource {
 public:
  virtual ~RowSource() = default;

  /// Replaces `rows` with the next ones; false when none are left. An error cancels the import.
  virtual Result<bool> read(std::vector<Change>& rows) = 0;

  /// The share read so far, if the source knows its size.
  [[nodiscard]] virtual std::optional<double> progress() const { return std::nullopt; }
};

struct Exported {
  std::vector<Change> rows{};
  std::optional<std::uint64_t> next{};  ///< The cursor of the next page; absent after the last.
};
BOOST_DESCRIBE_STRUCT(Exported, (), (rows, next))

/// One page of the rows that an import of the same kind reads back.
struct Export {
  static constexpr std::string_view name = "export";
  using Answer = Exported;

  RowKind as = RowKind::edges;
  std::uint64_t cursor = 0;
  std::string graph = "default";
  std::string collection = "default";
  std::optional<std::uint64_t> after{};  ///< As in Recommend.
};
BOOST_DESCRIBE_STRUCT(Export, (), (as, cursor, graph, collection, after))

}  // namespace forage
