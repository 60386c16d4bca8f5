#include "engine/collections/stored_collection.hpp"

#include <algorithm>

#include "engine/fields.hpp"

namespace forage::collections {
namespace {

using knn::Kind;

[[noreturn]] void fail_as_damaged(std::string_view what) {
  fail(Code::corrupt, "a collection is damaged: {}; restore a backup", what);
}

/// `ids` has every earlier slot's id, if the form is distances.
void measure(Put& put, const Specimen& specimen, const knn::Form& form,
             std::span<const std::string> ids) {
  if (form.kind == Kind::vectors) {
    put.vector = specimen.values;
  } else if (form.kind == Kind::landmarks) {
    for (auto value = specimen.values.begin(); value != specimen.values.end(); value += form.axes) {
      put.landmarks.emplace_back(value, value + form.axes);
    }
  } else {
    put.distances[specimen.id] = 0;
    for (Slot slot = 0; slot < specimen.values.size(); ++slot) {
      if (!ids[slot].empty()) put.distances[ids[slot]] = specimen.values[slot];
    }
  }
}

std::vector<std::string> ids_by_slot(const knn::Space& space) {
  std::vector<std::string> ids(space.collection->slots());
  for (std::size_t number = 0; number < space.collection->pages(); ++number) {
    const auto page = space.page(number);
    for (const auto& row : page->rows()) ids[row.slot] = row.id;
  }
  return ids;
}

}  // namespace

RowKind row_kind_of(const knn::Form& form) {
  if (form.kind == Kind::vectors) return RowKind::vectors;
  return form.kind == Kind::landmarks ? RowKind::landmarks : RowKind::distances;
}

std::optional<Slot> StoredCollection::find(std::string_view id) const {
  return read_slot(*snapshot_, state_, fingerprinter_(id));
}

Specimen StoredCollection::specimen(Slot slot) const {
  auto specimen = read_specimen(*snapshot_, state_, slot);
  if (!specimen) fail_as_damaged("an id has no specimen");
  return *std::move(specimen);
}

std::shared_ptr<const knn::Page> StoredCollection::page(std::size_t number,
                                                        const knn::Geometry& geometry) const {
  const PageCache::Key key{state_.number, geometry.metric(), static_cast<std::uint32_t>(number)};
  PageCache::Entry entry = cache_->find(key);
  if (entry.page && entry.changed <= state_.revision && state_.revision <= entry.confirmed) {
    return entry.page;
  }
  if (const std::uint64_t changed = revision_of(key.page);
      !entry.page || changed != entry.changed) {
    entry = {.page = load(key.page, geometry), .changed = changed};
    entry.bytes = entry.page->bytes();
  }
  entry.confirmed = state_.revision;
  cache_->offer(key, entry);
  return entry.page;
}

std::uint64_t StoredCollection::revision_of(std::uint32_t page) const {
  const auto stored =
      snapshot_->get(storage::Family::specimens, key_of(state_, Section::pages, page));
  if (!stored) fail_as_damaged("a page has no revision");
  return storage::Decoder(*stored).varint();
}

std::shared_ptr<const knn::Page> StoredCollection::load(std::uint32_t number,
                                                        const knn::Geometry& geometry) const {
  const Slot size = knn::Page::slots(state_.form);
  auto page = std::make_shared<knn::Page>();
  scan_specimens(*snapshot_, state_, number * size, [&](Slot slot, const Specimen& specimen) {
    if (slot / size != number) return false;
    const knn::Form& form = state_.form;
    if (specimen.values.size() != (form.kind == Kind::distances ? slot : form.count * form.axes)) {
      fail_as_damaged("a specimen has the wrong number of values");
    }
    page->add(slot, specimen, geometry);
    return true;
  });
  page->seal(geometry);
  return page;
}

Exported StoredCollection::export_rows(RowKind as, std::uint64_t cursor) const {
  if (const RowKind held = row_kind_of(state_.form); as != held && as != RowKind::labels) {
    fail(Code::invalid, "this collection holds {0}; export it with --as {0}", enum_name(held));
  }
  std::vector<std::string> ids;
  if (as == RowKind::distances) ids = ids_by_slot(knn::Space(*this, std::nullopt, 1));

  constexpr std::size_t page_bytes = 1U << 20U;
  Exported page;
  std::size_t bytes = 0;
  const auto first = static_cast<Slot>(std::min<std::uint64_t>(cursor, state_.slots));
  scan_specimens(*snapshot_, state_, first, [&](Slot slot, const Specimen& specimen) {
    if (bytes >= page_bytes) {
      page.next = slot;
      return false;
    }
    if (as == RowKind::labels && specimen.label.empty()) return true;
    Put put{.id = specimen.id};
    if (!specimen.label.empty()) put.label = specimen.label;
    if (as != RowKind::labels) measure(put, specimen, state_.form, ids);
    page.rows.emplace_back(std::move(put));
    bytes += sizeof(Change) + specimen.id.size() + specimen.label.size() +
             std::span(specimen.values).size_bytes();
    return true;
  });
  return page;
}

void StoredCollection::check() const {
  const knn::Geometry geometry(state_.form, std::nullopt);
  std::uint32_t specimens = 0;
  for (std::uint32_t number = 0; number < pages(); ++number) {
    if (revision_of(number) > state_.revision) fail_as_damaged("a page is newer than the whole");
    const auto page = load(number, geometry);
    for (const auto& row : page->rows()) {
      if (find(row.id) != row.slot) fail_as_damaged("a specimen is not found by its id");
      ++specimens;
    }
  }
  std::uint32_t ids = 0;
  scan_ids(*snapshot_, state_, [&](Slot) { ++ids; });
  if (specimens != state_.specimens || ids != specimens) fail_as_damaged("its counts disagree");
}

}  // namespace forage::collections
