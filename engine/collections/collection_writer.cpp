#include "engine/collections/collection_writer.hpp"

#include <algorithm>
#include <set>

#include "engine/collections/triangle.hpp"
#include "engine/knn/page.hpp"
#include "engine/validation.hpp"
#include "forage/limits.hpp"

namespace forage::collections {
namespace {

using storage::Encoder;
using storage::Family;
using storage::Fingerprint;

constexpr Slot forgotten = knn::unstored;

/// One change of a draft, once its specimen has a slot.
struct Touch {
  Slot slot;
  SpecimenDraft::Entry entry;
};

class CollectionWriter {
 public:
  CollectionWriter(const storage::Store& store, storage::Transaction& transaction,
                   const SpecimenDraft& draft, const State& state)
      : store_(&store), transaction_(&transaction), draft_(&draft), before_(state), state_(state) {
    ++state_.revision;
  }

  /// In the order of the keys, as a commit needs them.
  State write() && {
    draft_->replay(
        [&](SpecimenDraft::Entry entry, const Specimen& change) { touch(entry, change); });
    std::ranges::stable_sort(touches_, {}, &Touch::slot);
    write_ids();

    std::optional<Triangle> triangle;
    if (!draft_->columns().empty()) triangle.emplace(fold_distances());
    for (Slot slot = next_changed(0); slot < state_.slots; slot = next_changed(slot + 1)) {
      const auto key = key_of(state_, Section::specimens, slot);
      if (auto specimen = changed_specimen(slot)) {
        if (triangle) triangle->complete(slot, specimen->values);
        transaction_->keys().put(Family::specimens, key, encode(*specimen).bytes());
      } else {
        transaction_->keys().erase(Family::specimens, key);
      }
      pages_.insert(pages_.end(), slot / knn::Page::slots(state_.form));
    }
    for (const std::uint32_t page : pages_) {
      transaction_->keys().put(Family::specimens, key_of(state_, Section::pages, page),
                               Encoder().varint(state_.revision).bytes());
    }
    return state_;
  }

 private:
  [[nodiscard]] bool holds_distances() const { return state_.form.kind == knn::Kind::distances; }

  /// As of the changes so far; absent if neither they nor the collection know the id.
  [[nodiscard]] std::optional<Slot> slot_of(const Fingerprint& id) const {
    if (const auto changed = ids_.find(id); changed != ids_.end()) return changed->second;
    return before_.slots == 0 ? std::nullopt : read_slot(transaction_->snapshot(), before_, id);
  }

  void touch(SpecimenDraft::Entry entry, const Specimen& change) {
    const Fingerprint id = store_->fingerprinter()(change.id);
    Slot slot = slot_of(id).value_or(forgotten);
    if (entry.forgets) {
      if (slot == forgotten) return;
      ids_[id] = forgotten;
      --state_.specimens;
    } else if (slot == forgotten) {
      // In a table of distances, the others' rows may be all that measures it.
      if (change.values.empty() && draft_->columns().empty()) {
        fail(Code::invalid, "there is no specimen {} to label; store its measurements first",
             quote(change.id));
      }
      validate_at_most("the number of specimens that the collection has ever held",
                       state_.slots + 1UZ,
                       holds_distances() ? limits::dimensions : limits::specimens);
      slot = ids_[id] = state_.slots++;
      ++state_.specimens;
    }
    if (holds_distances() && !change.values.empty()) rewrite_from_ = std::min(rewrite_from_, slot);
    touches_.emplace_back(slot, entry);
  }

  void write_ids() {
    std::vector<std::pair<Fingerprint, Slot>> sorted(ids_.begin(), ids_.end());
    std::ranges::sort(sorted);
    for (const auto& [id, slot] : sorted) {
      if (slot == forgotten) {
        transaction_->keys().erase(Family::specimens, key_of(state_, id));
      } else {
        transaction_->keys().put(Family::specimens, key_of(state_, id),
                                 Encoder().varint(slot).bytes());
      }
    }
  }

  [[nodiscard]] std::span<const Touch> touches_of(Slot slot) const {
    return std::ranges::equal_range(touches_, slot, {}, &Touch::slot);
  }

  [[nodiscard]] Slot next_changed(Slot from) const {
    const auto touch = std::ranges::lower_bound(touches_, from, {}, &Touch::slot);
    return std::min(touch == touches_.end() ? state_.slots : touch->slot,
                    std::max(from, rewrite_from_));
  }

  /// With its distances, if it has any, still as they were. Absent if the slot is now empty.
  [[nodiscard]] std::optional<Specimen> changed_specimen(Slot slot) const {
    auto specimen =
        slot < before_.slots ? read_specimen(transaction_->snapshot(), before_, slot) : Specimen{};
    for (const Touch& touch : touches_of(slot)) {
      if (touch.entry.forgets) return std::nullopt;
      Specimen change = draft_->read(touch.entry);
      specimen.value().id = std::move(change.id);
      if (!change.label.empty()) specimen->label = std::move(change.label);
      if (!change.values.empty() && !holds_distances()) specimen->values = std::move(change.values);
    }
    return specimen;
  }

  [[nodiscard]] std::vector<Slot> column_slots() const {
    std::vector<Slot> slots;
    for (const std::string& id : draft_->columns()) {
      const auto slot = slot_of(store_->fingerprinter()(id));
      if (!slot) {
        fail(Code::invalid,
             "there are distances to {}, which has no row of its own and is not in the collection; "
             "the table must be square",
             quote(id));
      }
      slots.push_back(*slot);
    }
    return slots;
  }

  [[nodiscard]] Triangle fold_distances() const {
    std::vector<bool> present(state_.slots);
    scan_ids(transaction_->snapshot(), before_, [&](Slot slot) { present.at(slot) = true; });
    for (const auto& [slot, entry] : touches_) present[slot] = !entry.forgets;

    Triangle triangle(
        present, [this](Slot slot) { return changed_specimen(slot)->id; }, store_->directory(),
        store_->budget().transaction_bytes() / 2);
    const std::vector<Slot> columns = column_slots();
    std::vector<double> row;
    for (Slot slot = rewrite_from_; slot < state_.slots; ++slot) {
      if (!present[slot] || touches_of(slot).empty()) continue;
      row.assign(state_.slots, Triangle::missing);
      for (const Touch& touch : touches_of(slot)) {
        const std::vector<double> pairs = draft_->read(touch.entry).values;
        for (std::size_t i = 0; i < pairs.size(); i += 2) {
          const Slot column = columns[static_cast<std::size_t>(pairs[i])];
          if (column != forgotten) row[column] = pairs[i + 1];
        }
      }
      triangle.give(slot, row);
    }
    return triangle;
  }

  const storage::Store* store_;
  storage::Transaction* transaction_;
  const SpecimenDraft* draft_;
  State before_;
  State state_;
  boost::unordered_flat_map<Fingerprint, Slot> ids_;  ///< Those that are new or forgotten.
  std::vector<Touch> touches_;
  Slot rewrite_from_ = forgotten;  ///< A specimen's distances are in every later one's record too.
  std::set<std::uint32_t> pages_;
};

std::uint32_t issue_number(storage::Transaction& transaction) {
  const auto last = transaction.snapshot().get(Family::meta, last_collection_key);
  const std::uint32_t number = last ? storage::Decoder(*last).varint<std::uint32_t>() + 1 : 1;
  transaction.keys().put(Family::meta, last_collection_key, Encoder().varint(number).bytes());
  return number;
}

}  // namespace

void write_collection(const storage::Store& store, storage::Transaction& transaction,
                      std::string_view name, const SpecimenDraft& draft) {
  if (draft.empty()) return;
  auto state = read_state(transaction.snapshot(), name);
  if (!state) {
    state = {.number = issue_number(transaction), .form = draft.form().value_or(knn::Form{})};
  } else if (draft.form() && draft.form() != state->form) {
    fail(Code::invalid,
         "specimen {} has {}, but each in the collection {} has {}; name another collection, or "
         "drop this one",
         quote(draft.first_measured()), describe(*draft.form()), quote(name),
         describe(state->form));
  }
  const State written = CollectionWriter(store, transaction, draft, *state).write();
  if (written.slots == 0) return;  // Forgetting makes no collection.
  transaction.keys().put(Family::meta, collection_key(name), encode(written).bytes());
}

}  // namespace forage::collections
