#include "storage/write/draft.hpp"

#include <bit>

#include "storage/mix.hpp"

namespace forage::storage {

Draft::Draft(const Fingerprinter& fingerprinter, const std::filesystem::path& scratch_directory)
    : fingerprinter_(fingerprinter),
      ids_{Ids{Spool(scratch_directory)}, Ids{Spool(scratch_directory)},
           Ids{Spool(scratch_directory)}},
      edits_{Edits{Spool(scratch_directory)}, Edits{Spool(scratch_directory)},
             Edits{Spool(scratch_directory)}, Edits{Spool(scratch_directory)}} {}

void Draft::edit(Relation relation, std::string_view from, std::string_view to, Edit change) {
  const Fingerprint from_print = fingerprinter_(from);
  const Fingerprint to_print = fingerprinter_(to);
  const bool create = change.action != Edit::Action::remove;
  change.node = number_of(owner(relation), from, from_print, create);
  change.neighbor = number_of(owner(reverse(relation)), to, to_print, create);
  edits(relation).spool.push(change);
  digest_ +=
      mix(hash_value(from_print), hash_value(to_print), std::bit_cast<std::uint64_t>(change.weight),
          static_cast<std::uint64_t>(change.time));
}

void Draft::clear_row(Relation relation, std::string_view node, bool only_stored) {
  Edits& all = edits(relation);
  all.cleared[number_of(owner(relation), node, fingerprinter_(node), true)] =
      only_stored ? 0 : all.size();
}

void Draft::weigh(std::string_view item, double weight) {
  cells_[Column::item_weights].push_back(
      {number_of(Kind::item, item, fingerprinter_(item), true), weight_to_bits(weight)});
}

void Draft::hide(std::string_view item, bool hidden) {
  cells_[Column::hidden_items].push_back(
      {number_of(Kind::item, item, fingerprinter_(item), hidden), hidden ? 1U : 0U});
}

void Draft::forget(Kind kind, std::string_view id) {
  auto& created = ids_[kind].created;
  const auto earlier = created.find(fingerprinter_(id));
  mention(kind, id, Need::forget, earlier == created.end() ? none<NodeId> : earlier->second);
  if (earlier != created.end()) created.erase(earlier);
}

NodeId Draft::number_of(Kind kind, std::string_view id, const Fingerprint& fingerprint,
                        bool create) {
  auto& created = ids_[kind].created;
  if (const auto found = created.find(fingerprint); found != created.end()) return found->second;
  // A look-up is not remembered, so that a node is numbered where it is first created.
  const NodeId node = mention(kind, id, create ? Need::create : Need::look_up);
  if (create) created.emplace(fingerprint, node);
  return node;
}

NodeId Draft::mention(Kind kind, std::string_view id, Need need, NodeId earlier) {
  Ids& ids = ids_[kind];
  if (ids.count == none<NodeId>) fail(Code::too_large, "an import may hold up to 2³² − 1 ids");
  ids.mentions.push(Mention{need, static_cast<std::uint16_t>(id.size()), earlier});
  ids.mentions.append(id);
  return ids.count++;
}

}  // namespace forage::storage
