#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/format/column.hpp"
#include "storage/format/fingerprint.hpp"
#include "storage/write/edit.hpp"
#include "storage/write/spool.hpp"

namespace forage::storage {

/// Changes to one graph, in order, for a Transaction to apply: one edge, or a whole import.
///
/// Drafting reads nothing stored and so takes no lock. It gives each id a number of its own, and
/// spools the rest; memory grows with the distinct ids and not with the changes.
class Draft {
 public:
  Draft(const Fingerprinter& fingerprinter, const std::filesystem::path& scratch_directory);

  /// Only `remove` leaves unknown ids unknown.
  void edit(Relation relation, std::string_view from, std::string_view to, Edit change);
  /// Removes the edges that the row has so far; with `only_stored`, not those of this draft.
  void clear_row(Relation relation, std::string_view node, bool only_stored);
  void weigh(std::string_view item, double weight);
  void hide(std::string_view item, bool hidden);
  /// If the id comes up again, it is a new node.
  void forget(Kind kind, std::string_view id);
  /// Removes stored edges from before this time, except the undated.
  void expire(Seconds before) { expiry_ = before; }

  /// Stands for the content of edit() calls, in whatever order they came.
  [[nodiscard]] std::uint64_t digest() const { return digest_; }

 private:
  friend class Numbering;
  friend class GraphWriter;

  /// What an entry of `mentions_` asks for. Its place there is its number in the draft.
  enum class Need : std::uint8_t { create, look_up, forget };
  struct Mention {
    Need need;
    std::uint16_t length;  ///< Of the text that follows it.
    NodeId earlier;        ///< For `forget`: the id's number in the draft until now, if any.
  };

  struct Ids {
    Spool mentions;
    NodeId count = 0;
    boost::unordered_flat_map<Fingerprint, NodeId> created{};
  };

  struct Edits {
    Spool spool;
    /// A cleared row's node → how many of this relation's edits came before its clearing.
    boost::unordered_flat_map<NodeId, std::uint64_t> cleared{};

    [[nodiscard]] std::uint64_t size() const { return spool.size() / sizeof(Edit); }
  };

  NodeId number_of(Kind kind, std::string_view id, const Fingerprint& fingerprint, bool create);
  NodeId mention(Kind kind, std::string_view id, Need need, NodeId earlier = none<NodeId>);
  Edits& edits(Relation forward) { return edits_[std::to_underlying(forward) / 2]; }

  Fingerprinter fingerprinter_;
  ByKind<Ids> ids_;
  std::array<Edits, forward_relations.size()> edits_;
  ByColumn<std::vector<Cell>> cells_;
  std::optional<Seconds> expiry_;
  std::uint64_t digest_ = 0;
};

}  // namespace forage::storage
