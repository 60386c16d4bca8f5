#include "storage/write/numbering.hpp"

#include <algorithm>
#include <ranges>

#include "storage/write/sorter.hpp"

namespace forage::storage {
namespace {

/// An entry of `ids`; none<NodeId> erases it.
struct IdEntry {
  Fingerprint fingerprint;
  NodeId node = none<NodeId>;

  [[nodiscard]] Fingerprint key() const { return fingerprint; }
};

}  // namespace

/// As many mentions as are looked up together.
struct Numbering::Piece {
  std::vector<Draft::Mention> mentions;
  std::vector<std::string> ids;

  explicit Piece(Spool::Reader& reader) {
    while (!reader.done() && mentions.size() < 1024) {
      mentions.push_back(reader.pop<Draft::Mention>());
      ids.emplace_back(reader.take(mentions.back().length));
    }
  }
};

Numbering::Numbering(Draft& draft, Kind kind, GraphView& stored, NodeId& issued)
    : draft_(draft), kind_(kind), first_new_(issued) {
  Draft::Ids& drafted = draft.ids_[kind];
  drafted.created = decltype(drafted.created)();  // Its memory is better spent on sorting now.
  numbers_.reserve(drafted.count);
  for (Spool::Reader reader(drafted.mentions); !reader.done(); stored.let_go()) {
    const Piece piece(reader);
    const std::vector<std::string_view> ids(std::from_range, piece.ids);
    number(piece,
           first_new_ == 0 ? std::vector(ids.size(), none<NodeId>) : stored.find(Nodes{kind}, ids),
           issued);
  }

  if (forgotten_.empty()) return;
  std::ranges::sort(forgotten_);
  for (NodeId& node : numbers_) {
    if (std::ranges::binary_search(forgotten_, node)) node = none<NodeId>;
  }
  std::erase_if(forgotten_, [&](NodeId node) { return node >= first_new_; });
}

void Numbering::number(const Piece& piece, std::span<const NodeId> stored, NodeId& issued) {
  for (const auto& [mention, id, found] : std::views::zip(piece.mentions, piece.ids, stored)) {
    NodeId node = !forgotten_ids_.empty() && forgotten_ids_.contains(id) ? none<NodeId> : found;
    if (mention.earlier != none<NodeId>) node = numbers_[mention.earlier];

    if (mention.need == Draft::Need::create && node == none<NodeId>) {
      if (issued == none<NodeId>) fail(Code::too_large, "a graph may issue up to 2³² − 1 ids");
      node = issued++;
    } else if (mention.need == Draft::Need::forget && node != none<NodeId>) {
      forgotten_.push_back(node);
      forgotten_ids_.insert(id);
    }
    numbers_.push_back(node);
  }
}

void Numbering::write(GraphId graph, const std::filesystem::path& scratch_directory,
                      std::uint64_t memory_bytes, Commit& commit) const {
  Sorter<IdEntry> entries(scratch_directory, memory_bytes);
  for (const NodeId node : forgotten_) commit.erase(Family::names, name_key(graph, kind_, node));
  for (const std::string& id : forgotten_ids_) entries.push({draft_.fingerprinter_(id)});

  Spool::Reader reader(draft_.ids_[kind_].mentions);
  for (const NodeId node : numbers_) {
    const std::string_view id = reader.take(reader.pop<Draft::Mention>().length);
    if (node < first_new_ || node == none<NodeId>) continue;
    commit.put(Family::names, name_key(graph, kind_, node), id);
    entries.push({draft_.fingerprinter_(id), node});
  }

  // An id that is forgotten and then created again has two entries, and the second counts.
  std::optional<IdEntry> held;
  const auto write_held = [&] {
    const Key key = id_key(graph, kind_, held->fingerprint);
    if (held->node == none<NodeId>) {
      commit.erase(Family::ids, key);
    } else {
      commit.put(Family::ids, key, Encoder().varint(held->node).bytes());
    }
  };
  entries.drain([&](const IdEntry& entry) {
    if (held && held->fingerprint != entry.fingerprint) write_held();
    held = entry;
  });
  if (held) write_held();
}

}  // namespace forage::storage
